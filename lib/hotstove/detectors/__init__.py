"""One detector per file: input in, findings out, no I/O.

A detector of transcripts defines

    def detect(events: list[AnyEvent], memo: bytes | None) -> tuple[list[Finding], object]

It is given one conversation's new events, in order, and the memo that it returned last time for
that conversation, as JSON. A memo is whatever it must remember to go on (a failure that awaits its
fix), or None. Memos are stored, so they are small and hold only short, clipped excerpts.

A detector of project files defines instead

    def globs(config: Config) -> list[str]
    def scan(documents: dict[str, str]) -> tuple[list[Finding], list[str]]

It is given each file's text by its path in the project, and also returns what it could not read.

Either may set `NEEDS_A_READER = True` when its findings are too often wrong to store unseen: under
`learn --yes` those wait in `review`.
"""
