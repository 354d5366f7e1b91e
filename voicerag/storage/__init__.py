"""The journal, the requests and their delivery."""
