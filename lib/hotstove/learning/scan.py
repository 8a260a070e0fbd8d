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
from hotstove.clients.history import history_of
from hotstove.core import repository, tables
from hotstove.core.finding import SEVERITIES, Pattern
from hotstove.core.storage import relocation
from hotstove.core.storage.store import Store
from hotstove.learning import detectors, ingest, patterns, read_ahead
from hotstove.learning.transcripts import Transcript
from hotstove.miner import catalogue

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
    names: list[str],
    since: float,
    now: float,
    advance: Callable[[int], None] = lambda size: None,
) -> Scan:
    """Transcripts go through every detector, since each is read only once. `names` picks the rows."""
    recent = [each for each in transcripts if each.ended >= since]
    result = Scan(sessions=len({each.session for each in recent}))
    _catch_up(store, recent, result, now, advance)
    for name in names:
        if name in detectors.of_files():
            _scan_files(store, name, result)
    result.patterns = listed(store, names, since)
    return result


def listed(store: Store, names: list[str], since: float) -> list[Pattern]:
    """Best first. Findings in project files have no date, and are always listed."""
    forgotten = repository.forgotten(store)
    found = (
        [pattern for pattern in catalogue.patterns(store) if pattern.id not in forgotten]
        if "cli" in names
        else []
    )
    for name in names:
        if name != "cli":
            found += [pattern for pattern in patterns.patterns_of(store, name) if pattern.state != "kept"]
    recent = [pattern for pattern in found if not 0 < pattern.last_seen < since]
    return sorted(
        recent, key=lambda each: (-each.score, SEVERITIES.index(each.severity), -each.count, each.id)
    )


@contextmanager
def temporary_copy(store: Store) -> Iterator[Store]:
    """A throwaway copy, for a scan whose results may not be wanted."""
    with tempfile.TemporaryDirectory(prefix="hotstove-") as folder:
        copy = Store(store.project, Folder(folder), listed=False)
        copy.config = store.config
        relocation.copy_lessons(store, copy)
        try:
            yield copy
        finally:
            copy.close()


def _catch_up(
    store: Store, transcripts: list[Transcript], result: Scan, now: float, advance: Callable[[int], None]
) -> None:
    jobs = [
        (each.client, os.fsencode(each.address), ingest.cursor(store, each.address)) for each in transcripts
    ]
    read_before = sum(history_of(client).size_read(cursor) for client, _, cursor in jobs)
    advance(read_before)
    for pieces, analyses in read_ahead.groups(
        store, jobs, sum(each.size for each in transcripts) - read_before
    ):
        ingest.commit_in_turns(store, pieces, analyses, now)
        size = sum(piece.page.size for piece in pieces)
        result.bytes_read += size
        result.skipped_lines += sum(piece.page.skipped for piece in pieces)
        advance(size)


def _scan_files(store: Store, name: str, result: Scan) -> None:
    detector, root = detectors.of_files()[name], store.project.root
    documents = {}
    for pattern in detector.globs(store.config):
        for path in sorted(glob.glob(pattern, root_dir=root, recursive=True, include_hidden=True)):
            try:
                documents[path] = read_document(os.path.join(root, path), _DOCUMENT_BYTES)
            except HotstoveError as error:
                result.problems.append(str(error))
    with Isolated(name):
        found, problems = detector.scan(documents)
        tables.add_findings(store, found)
        result.problems += problems
