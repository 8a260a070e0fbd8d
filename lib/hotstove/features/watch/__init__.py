"""Noting a session's reverts and failures as they happen. The hooks do it; no process stays behind."""

NEEDS = ("reverts",)
