"""Telling an avoidable failure from ordinary work."""

from __future__ import annotations


class Failure:
    def __init__(self, kind: str, line: str) -> None:
        self.kind = kind
        self.line = line


def diagnose(command: str, output: str, failed: bool, exit_code: int | None) -> Failure | None:
    for line in output.splitlines():
        if "command not found" in line and (failed or "|" in command or ";" in command):
            return Failure("CommandNotFound", line)
    return None
