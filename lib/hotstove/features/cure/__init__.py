"""Removing the cause of a mistake, by one change to the agent's shell that a person has approved."""

FILE = "cures.json"  # In the data folder.
