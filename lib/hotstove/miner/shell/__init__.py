"""Telling which step of a command failed, and why."""
