"""Plumbing with no knowledge of lessons. Standard library only: the tool hooks import it."""
