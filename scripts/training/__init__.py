"""Training the heads in voicerag/heads: examples in, features cached, heads out."""
