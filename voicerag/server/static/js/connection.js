// One WebSocket conversation (docs/serve-api.md). However it ends, `closed` is its last message.

const PATIENCE_MS = 20_000;
const MAX_UNSENT_BYTES = 1_000_000;

export class Connection {
  #socket;
  #onMessage;
  #waiting = [];
  #timer = null;
  #isReady = false;

  /** Audio is passed to `onMessage` as `{type: "audio", pcm}`. */
  constructor(deviceRate, onMessage) {
    // At the device's rate a reply's pieces join exactly; each resampled alone, they would click.
    const url = new URL(`api/talk?rate=${deviceRate}&output_rate=${deviceRate}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#onMessage = onMessage;
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => this.#lose();
    this.#expectMessage();
  }

  send(type, fields = {}) {
    if (type === "text") this.#expectMessage();
    this.#write(JSON.stringify({ type, ...fields }));
  }

  sendAudio(pcm) {
    if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) this.#lose();
    else this.#write(pcm);
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #write(data) {
    if (this.#isReady) this.#socket.send(data);
    else this.#waiting.push(data);
  }

  #receive(data) {
    clearTimeout(this.#timer);
    const message = typeof data === "string" ? JSON.parse(data) : { type: "audio", pcm: data };
    if (message.type === "ready") {
      this.#isReady = true;
      for (const waiting of this.#waiting.splice(0)) this.#write(waiting);
    }
    if (message.type === "closed") this.close();
    this.#onMessage(message);
  }

  // A network that has gone quiet can take minutes to close the socket.
  #expectMessage() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), PATIENCE_MS);
  }

  #lose() {
    this.close();
    this.#onMessage({ type: "closed", reason: this.#isReady ? "lost" : "unreachable" });
  }
}
