"""Findings from calls that a hook denied."""
