"""Findings from a person's own instructions and corrections."""
