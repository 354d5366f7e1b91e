// The microphone, from asking for it to letting it go.

import { beginRecording, endRecording, openContext } from "./sound-device.js";

const CONSTRAINTS = { audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true } };

export class Microphone {
  #context;
  #capture;
  #stream;
  #source;
  #attempt = 0;
  #handlers;

  /** `handlers` has `onAudio({pcm, peak})` and `onLost()`. */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  get rate() {
    return this.#audio().sampleRate;
  }

  /** Resolves to false if it was closed meanwhile, and rejects with the browser's own error. */
  async open() {
    if (!window.isSecureContext) throw new DOMException("No HTTPS", "InsecureContext");
    if (this.#stream) return true;
    const attempt = ++this.#attempt;
    this.#audio().resume(); // Before any waiting, while the visitor's press still counts.
    const capture = await (this.#capture ??= this.#loadCapture());
    beginRecording();
    const stream = await navigator.mediaDevices.getUserMedia(CONSTRAINTS);
    if (attempt !== this.#attempt) {
      stopTracks(stream);
      return false;
    }
    this.#stream = stream;
    stream.getAudioTracks()[0].onended = this.#handlers.onLost;
    this.#source = this.#context.createMediaStreamSource(stream);
    this.#source.connect(capture);
    return true;
  }

  close() {
    this.#attempt++;
    this.#source?.disconnect();
    if (this.#stream) stopTracks(this.#stream);
    this.#stream = this.#source = null;
    this.#context?.suspend();
    endRecording();
  }

  #audio() {
    return (this.#context ??= openContext());
  }

  async #loadCapture() {
    try {
      await this.#context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    } catch {
      this.#capture = null;
      throw new DOMException("The recorder did not load", "unreachable");
    }
    const capture = new AudioWorkletNode(this.#context, "capture");
    capture.port.onmessage = ({ data }) => this.#handlers.onAudio(data);
    capture.connect(this.#context.destination); // It is silent, but Safari runs only what is connected.
    return capture;
  }
}

function stopTracks(stream) {
  for (const track of stream.getTracks()) track.stop();
}
