"""What kind of turn this is: an emergency, small talk, a hand-over or a task."""
