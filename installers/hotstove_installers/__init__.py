"""Editing each client's configuration."""
