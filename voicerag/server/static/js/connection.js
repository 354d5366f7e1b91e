// One WebSocket conversation (docs/api.md). However it ends, `closed` is its last message.

const PATIENCE_MS = 25_000;
// The server may have nothing to say during a turn's 30 s of speech.
const HEARING_PATIENCE_MS = 45_000;
const MAX_UNSENT_BYTES = 1_000_000;

export class Connection {
  #socket;
  #onMessage;
  #waiting = [];
  #timer = null;
  #isReady = false;
  #state = "idle";
  #awaitsReply = false;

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
    this.#watch();
  }

  send(type, fields = {}) {
    if (type === "text" && !this.#awaitsReply) {
      this.#awaitsReply = true;
      this.#watch();
    }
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
    const message = typeof data === "string" ? JSON.parse(data) : { type: "audio", pcm: data };
    if (message.type === "ready") {
      this.#isReady = true;
      for (const waiting of this.#waiting.splice(0)) this.#write(waiting);
    }
    if (message.type === "state") this.#state = message.state;
    if (message.type === "reply" || message.type === "error") this.#awaitsReply = false;
    if (message.type === "closed") this.close();
    else this.#watch();
    this.#onMessage(message);
  }

  // A frozen server never closes the socket, so only one that owes nothing may stay quiet.
  #watch() {
    clearTimeout(this.#timer);
    if (this.#isReady && this.#state === "idle" && !this.#awaitsReply) return;
    const patienceMs = this.#state === "hearing" ? HEARING_PATIENCE_MS : PATIENCE_MS;
    this.#timer = setTimeout(() => this.#lose("unanswered"), patienceMs);
  }

  #lose(reason = "lost") {
    this.close();
    this.#onMessage({ type: "closed", reason: this.#isReady ? reason : "unreachable" });
  }
}
