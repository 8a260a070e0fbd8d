"""Observations: what earlier sessions did and concluded."""
