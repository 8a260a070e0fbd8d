"""Units, and the size limits that more than one module enforces. docs/privacy.md lists them."""

KB = 1024
MB = 1024 * KB
DAY = 86400
WEEK = 7 * DAY

PAYLOAD_BYTES = 16 * MB
TRANSCRIPT_LINE_BYTES = 8 * MB
FILE_BYTES = 32 * MB  # Any one file in the store, history.db aside.
CONFIG_BYTES = 256 * KB

TEXT_CHARS = 16 * KB  # Of a prompt or command, before it is matched.
OUTPUT_CHARS = 6 * KB  # Of a call's output: half from its head, half from its tail.
LINE_CHARS = 300
OPENING_CHARS = 1200
EVIDENCE_PER_LESSON = 50
