"""Putting to a folder what callers commonly ask, before any caller does."""
