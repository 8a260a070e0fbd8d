"""Which lessons to say, and when."""
