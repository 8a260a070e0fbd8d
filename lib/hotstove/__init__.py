"""Hooks that learn from a coding agent's mistakes and say so before it repeats them."""

__version__ = "0.2.0"
