"""Pairing a failed command with its fix."""
