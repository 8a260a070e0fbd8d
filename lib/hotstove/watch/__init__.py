"""Watching a session's edits and failures as they happen. The hooks do it; no process stays behind."""
