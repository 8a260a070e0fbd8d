"""A person's own rules and corrections: those that are certain hold at once, and the rest await review."""
