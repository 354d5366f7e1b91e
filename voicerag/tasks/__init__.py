"""Tasks that the operator declares: their formats, their dialogue and their requests."""
