"""Asking the lessons a question, and recording those that they cannot answer."""
