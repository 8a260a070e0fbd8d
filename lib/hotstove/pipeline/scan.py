"""What `learn` does: scan history and project files, list the patterns, keep those chosen."""

import glob
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.faults import Isolated
from hotstove.base.folder import Folder
from hotstove.base.limits import MB
from hotstove.clients import reader
from hotstove.mining import catalogue
from hotstove.model.finding import SEVERITIES, Pattern
from hotstove.pipeline import digest, ingest
from hotstove.pipeline.transcripts import Transcript
from hotstove.store import Store, findings, lessons, relocation

_COMMIT_BYTES = 8 * MB  # Enough that commits do not dominate, and few enough that a Stop can wait its turn.
_DOCUMENT_BYTES = 2 * MB


class Scan(Struct):
    sessions: int = 0
    bytes_read: int = 0
    skipped_lines: int = 0
    problems: list[str] = []
    patterns: list[Pattern] = []


def scan(
    store: Store,
    transcripts: list[Transcript],
    detectors: list[str],
    since: float,
    now: float,
    advance: Callable[[int], None] = lambda size: None,
) -> Scan:
    """Transcripts go through every detector, since each is read only once. `detectors` picks the rows."""
    recent = [each for each in transcripts if each.ended >= since]
    result = Scan(sessions=len({each.session for each in recent}))
    for pieces in ingest.gathered(_unread(store, recent, result, advance), _COMMIT_BYTES):
        ingest.commit(store, pieces, now, live=False)
    for name in detectors:
        if hasattr(digest.detectors()[name], "scan"):
            _scan_files(store, name, result)
    result.patterns = listed(store, detectors, since)
    return result


def listed(store: Store, detectors: list[str], since: float) -> list[Pattern]:
    """Best first. Findings in project files have no date, and are always listed."""
    forgotten = lessons.forgotten(store)
    found = (
        [pattern for pattern in catalogue.patterns(store) if pattern.id not in forgotten]
        if "cli" in detectors
        else []
    )
    for name in detectors:
        if name != "cli":
            found += [pattern for pattern in findings.patterns(store, name) if pattern.state != "kept"]
    recent = [pattern for pattern in found if not 0 < pattern.last_seen < since]
    return sorted(
        recent, key=lambda each: (-each.score, SEVERITIES.index(each.severity), -each.count, each.id)
    )


@contextmanager
def rehearsal(store: Store) -> Iterator[Store]:
    """A throwaway copy, for a scan whose results may not be wanted."""
    with tempfile.TemporaryDirectory(prefix="hotstove-") as folder:
        copy = Store(store.project, Folder(folder), listed=False)
        copy.config = store.config
        relocation.copy_lessons(store, copy)
        try:
            yield copy
        finally:
            copy.close()


def _unread(
    store: Store, transcripts: list[Transcript], result: Scan, advance: Callable[[int], None]
) -> Iterator[ingest.Piece]:
    for transcript in transcripts:
        before = result.bytes_read
        for piece in ingest.unread(store, transcript.path, reader.client_of(transcript.path)):
            result.bytes_read += piece.batch.size
            result.skipped_lines += piece.batch.skipped
            advance(piece.batch.size)
            yield piece
        advance(max(transcript.size - (result.bytes_read - before), 0))


def _scan_files(store: Store, name: str, result: Scan) -> None:
    detector, root = digest.detectors()[name], store.project.root
    documents = {}
    for pattern in detector.globs(store.config):
        for path in sorted(glob.glob(pattern, root_dir=root, recursive=True, include_hidden=True)):
            try:
                documents[path] = read_document(os.path.join(root, path), _DOCUMENT_BYTES)
            except HotstoveError as error:
                result.problems.append(str(error))
    with Isolated(name):
        found, problems = detector.scan(documents)
        findings.add(store, found)
        result.problems += problems
