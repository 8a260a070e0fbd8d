"""Findings from edits that the agent undid."""
