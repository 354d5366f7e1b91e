"""Unattended use: the wake phrase, idling and systemd."""
