// What the microphone and the speaker must agree on.

const SERVER_RATES = [8000, 16000, 22050, 24000, 32000, 44100, 48000, 88200, 96000];

/** Firefox records, and cancels echo, only at the device's own rate: kept if the server takes it. */
export function openContext() {
  const context = new AudioContext();
  if (SERVER_RATES.includes(context.sampleRate)) return context;
  context.close();
  return new AudioContext({ sampleRate: 48000 });
}

// An iPhone on silent mutes a session of type "auto", and refuses the microphone in "playback".
// Only Safari has sessions.
const session = navigator.audioSession ?? {};

export function beginPlaying() {
  if (session.type !== "play-and-record") session.type = "playback";
}

export function beginRecording() {
  session.type = "play-and-record";
}

export function endRecording() {
  if (session.type === "play-and-record") session.type = "playback";
}
