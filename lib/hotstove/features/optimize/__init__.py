"""Proposing, applying and undoing patches to a subagent's prompt."""

NEEDS = ("outcomes",)
