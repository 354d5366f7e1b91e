"""What the operator has taught, and the page's Answers view."""
