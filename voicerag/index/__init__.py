"""Passages, what is known of each, their vectors and search."""
