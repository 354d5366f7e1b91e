// Plays the pieces of a reply back to back.

import { beginPlaying, openContext } from "./sound-device.js";

const HEAD_START_S = 0.04;

export class Speaker {
  /** That of the pieces, which the server names before it sends any. */
  rate;
  #context;
  #queued = new Set();
  #endsAtS = 0;

  /** Browsers allow sound only once this has been called during a press. */
  wake() {
    beginPlaying();
    this.#context ??= openContext();
    this.#context.resume();
  }

  play(pcm) {
    const context = this.#context;
    const samples = Float32Array.from(new Int16Array(pcm), (sample) => sample / 32768);
    const buffer = context.createBuffer(1, samples.length, this.rate);
    buffer.copyToChannel(samples, 0);
    if (this.#endsAtS <= context.currentTime) {
      const startS = context.currentTime + HEAD_START_S;
      this.#endsAtS = Math.ceil(startS * context.sampleRate) / context.sampleRate;
    }
    const piece = new AudioBufferSourceNode(context, { buffer });
    piece.connect(context.destination);
    piece.onended = () => this.#queued.delete(piece);
    piece.start(this.#endsAtS);
    this.#queued.add(piece);
    this.#endsAtS += buffer.duration;
  }

  clear() {
    for (const piece of this.#queued) piece.stop();
    this.#queued.clear();
    this.#endsAtS = 0;
  }
}
