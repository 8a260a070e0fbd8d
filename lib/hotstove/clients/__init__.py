"""Adapters: the only code that knows a client's field names.

A client is one file that defines `moment(payload)` and `reply(moment, answer)` for the hooks, and what
`reader.Records` describes for transcripts. As a folder, with the first two in `payloads` and the rest
in `records`, it spares the tool hooks the imports that reading takes.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

# Where each client puts the session's id, for the commands that its agent runs.
SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID")


def adapter(client: str, part: str) -> ModuleType:
    module = __import__(f"{__name__}.{client}", fromlist=[part])
    return getattr(module, part, module)
