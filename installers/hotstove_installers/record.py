"""What the installer did on this machine, so that it can be found and undone from any folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hotstove.base import paths
from hotstove.base.errors import HotstoveError
from hotstove_installers.plan import Plan
from hotstove_installers.targets import Target


class InstallRecord(msgspec.Struct, omit_defaults=True):
    targets: list[Target] = []
    grants: dict[str, tuple[str, str]] = {}  # By file: the client, and the folder that it was granted.
    created: list[str] = []  # Files, which go again once they are empty.
    # Projects whose own config turns on an opt-in hook.
    opted_in: list[str] = msgspec.field(default_factory=list, name="friction")
    found_empty: list[tuple[str, ...]] = []  # A file and the keys of a container, which therefore stays.


def path() -> Path:
    return Path(paths.data_root(), "installed.json")


def load(plan: Plan) -> InstallRecord:
    try:
        return msgspec.json.decode(plan.read(path()) or "{}", type=InstallRecord)
    except msgspec.DecodeError as error:
        raise HotstoveError(f"{path()} is damaged: {error}.", "Run `hotstove doctor --repair`.") from error


@contextlib.contextmanager
def updating(plan: Plan) -> Iterator[InstallRecord]:
    record = load(plan)
    yield record
    plan.write(path(), None if record == InstallRecord() else msgspec.json.encode(record).decode())
