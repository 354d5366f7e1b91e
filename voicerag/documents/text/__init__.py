"""Markdown, plain text, CSV, YAML and JSON."""
