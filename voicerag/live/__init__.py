"""One caller in real time: endpointing, barge-in, speculation, playback and events."""
