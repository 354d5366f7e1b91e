"""The steps that give meaning to what a reader saw, whatever the format."""
