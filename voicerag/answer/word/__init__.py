"""Wording the evidence with the LLM, under a grammar."""
