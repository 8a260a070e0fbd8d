"""The backup file: a ZIP archive with `manifest.json`, and `stores/KEY/` and `trust/KEY/` for each store."""

import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from hotstove.base.errors import HotstoveError
from hotstove.base.limits import KB, MB

FORMAT = 1
STORES, TRUST = "stores", "trust"
_MANIFEST = "manifest.json"
_MOST_BYTES = 8 * KB * MB
_MANIFEST_BYTES = 64 * MB
_NOT_A_BACKUP = "Name a file that `hotstove backup` wrote."


class SavedGuard(Struct):
    """What a guard must have. Its other keys are kept as they are."""

    id: str
    text: str
    match: dict[str, Any]
    since: float


class SavedStore(Struct):
    key: Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9-]{0,80}\Z")]
    label: str
    root: str = ""  # With `~` for the home folder.
    by_path: bool = False  # It has no remote, so its key comes from its path.
    guards: list[dict[str, Any]] = []

    def __post_init__(self) -> None:
        msgspec.convert(self.guards, list[SavedGuard])


class BackupManifest(Struct, kw_only=True):
    format: int = msgspec.field(name="hotstove-backup")
    created: float
    stores: list[SavedStore] = []
    settings: dict[str, Any] = {}  # By dotted name.
    features: dict[str, Any] = {}  # What each one's `on_backup` gave.


def check_target(path: str) -> None:
    if not os.path.isdir(os.path.dirname(os.path.abspath(path))):
        raise HotstoveError(f"The folder of {path} does not exist.", "Make it, or name another file.")
    if os.path.exists(path) and not (os.path.isfile(path) and _may_be_replaced(path)):
        raise HotstoveError(f"{path} exists, and is not a backup.", "Name another file.")


def write(path: str, folder: str, manifest: BackupManifest) -> None:
    """Atomically, and readable by its owner only."""
    target = Path(path).resolve()
    descriptor, draft = tempfile.mkstemp(".tmp", ".hotstove-", target.parent)
    try:
        with open(descriptor, "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
                for each in sorted(each for each in Path(folder).rglob("*") if each.is_file()):
                    archive.write(each, each.relative_to(folder).as_posix())
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, target)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def unpacked(path: str) -> Iterator[tuple[BackupManifest, str]]:
    """Its manifest, and a temporary folder with its files."""
    with tempfile.TemporaryDirectory(prefix="hotstove-") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = _manifest(archive, path)
                archive.extractall(folder)  # It makes no link, and writes nothing outside the folder.
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            RuntimeError,
            msgspec.DecodeError,
        ) as error:
            raise HotstoveError(f"{path} is not a whole backup ({error}).", _NOT_A_BACKUP) from error
        for each in Path(folder, TRUST).rglob("*"):
            os.utime(each, (0, 0))  # An approval expires by its file's time, and must not be renewed.
        yield manifest, folder


def _manifest(archive: zipfile.ZipFile, path: str) -> BackupManifest:
    size = sum(each.file_size for each in archive.infolist())
    if size > _MOST_BYTES or archive.getinfo(_MANIFEST).file_size > _MANIFEST_BYTES:
        raise HotstoveError(f"{path} passes the limit of {_MOST_BYTES // MB:,} MB, unpacked.", _NOT_A_BACKUP)
    given = msgspec.json.decode(archive.read(_MANIFEST), type=dict[str, Any])
    if msgspec.convert(given["hotstove-backup"], int) > FORMAT:
        raise HotstoveError(f"A newer hotstove wrote {path}.", "Upgrade hotstove. Nothing was changed.")
    return msgspec.convert(given, BackupManifest)


def _may_be_replaced(path: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return b'"hotstove-backup"' in archive.read(_MANIFEST)
    except (zipfile.BadZipFile, KeyError):
        return not os.path.getsize(path)
