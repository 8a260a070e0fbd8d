"""Adapters: the only code that knows a client's field names.

A client is a folder with two modules. `payloads` serves the hooks and so keeps to the standard
library: `moment(payload)` and `reply(moment, answer)`. `records` reads transcripts, and is
described by `reader.Records`.
"""

# Where each client puts the session's id, for the commands that its agent runs.
SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID")
