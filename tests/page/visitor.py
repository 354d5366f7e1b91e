"""A person at the page, who finds things by the names that a screen reader would give them."""

import subprocess

import numpy as np
import soundfile
from playwright.sync_api import expect

from tests.live.stage import PATIENCE_S
from tests.server.harness import HOURS
from voicerag.speech.transcript import Transcript

expect.set_options(timeout=PATIENCE_S * 1000)

# Notes what reaches the speaker, the microphone and the server, and changes none of it.
PROBES = """
window.probe = { pieces: [], tracks: [], sentS: 0, queuedAfterClear: [] };
probe.queued = () => probe.pieces.filter((piece) => !piece.isOver && !piece.isDropped).length;
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (at) {
  probe.pieces.push(this);
  this.addEventListener("ended", () => (this.isOver = true));
  start.call(this, at);
};
AudioBufferSourceNode.prototype.stop = function () {
  this.isDropped = true;
  stop.call(this);
};
if (navigator.mediaDevices) {
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    const stream = await open(constraints);
    probe.tracks.push(...stream.getTracks());
    return stream;
  };
}
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) {
  probe.sentS += (data.byteLength ?? 0) / 2 / new URL(this.url).searchParams.get("rate");
  this.watched ??= this.addEventListener("message", ({ data }) => {
    if (data.includes?.('"clear"')) probe.queuedAfterClear.push(probe.queued());
  }) ?? true;
  send.call(this, data);
};
"""
# The browser's own fake microphone plays on while the page stalls, so a busy machine can lose a
# whole question. This one starts when the page listens, and keeps to the page's audio clock.
_PATIENT_MICROPHONE = """(samples, sampleRate) => {
  AudioContext.prototype.createMediaStreamSource = function () {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const microphone = new GainNode(this);
    const silence = new ConstantSourceNode(this, { offset: 0 });
    for (const sound of [silence, new AudioBufferSourceNode(this, { buffer })]) {
      sound.connect(microphone);
      AudioScheduledSourceNode.prototype.start.call(sound); // Unseen by the speaker's probe.
    }
    return microphone;
  };
}"""
PLAYED = "probe.pieces.filter((piece) => piece.isOver && !piece.isDropped)"


class LoudnessDetector:
    frame_samples = 512

    def probability(self, frame):
        return float(np.abs(frame).max() > 0.02)


class OneQuestionRecogniser:
    """Takes all speech for the same question, so that a busy machine cannot garble it."""

    def stream(self, *, partials=True, prompt="", bias=None):
        return self

    def feed(self, samples):
        pass

    def partial(self):
        return HOURS.removesuffix(" open?")

    def transcript(self, budget=None):
        return Transcript(HOURS)

    def close(self):
        pass


def record(path, text):
    subprocess.run(["espeak-ng", "-w", path, text], check=True)


def say_once_listening(page, recording):
    samples, rate = soundfile.read(recording, dtype="int16")
    page.add_init_script(f"({_PATIENT_MICROPHONE})({samples.tolist()}, {rate})")


class Visitor:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_role("textbox", name="Type a question")
        self.notice = page.get_by_role("alert")
        self.state = page.locator("#state")
        self.said = page.locator(".visitor:not(.guess) .words")
        self.replies = page.locator(".assistant .words")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def type(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def wait_until(self, condition):
        poll = f"""async () => {{
          const deadline = Date.now() + {PATIENCE_S * 1000};
          while (!({condition})) {{
            if (Date.now() > deadline) throw new Error("It never came about.");
            await new Promise((resolve) => setTimeout(resolve, 20));
          }}
        }}"""
        self.page.evaluate(poll)

    def wait_to_hear(self):
        self.wait_until(f"{PLAYED}.some((piece) => piece.buffer.getChannelData(0).some(Boolean))")

    def heard(self):
        samples = f"{PLAYED}.flatMap((piece) => [...piece.buffer.getChannelData(0)]).join()"
        return np.array(self.page.evaluate(samples).split(","), np.float32)

    def has_open_microphone(self):
        return self.page.evaluate("probe.tracks.some((track) => track.readyState === 'live')")
