"""From cases to a lesson: test the claim against history, word it, and decide when it is worth a line."""
