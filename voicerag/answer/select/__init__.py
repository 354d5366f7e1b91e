"""Finding the passage that answers, and cutting the answer from it."""
