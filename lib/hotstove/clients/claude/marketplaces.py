"""What Claude Code's own records say about where a plugin came from."""

import os
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.limits import MB
from hotstove.base.project import find_project

T = TypeVar("T")
_CATALOGUE = ".claude-plugin/marketplace.json"


class PluginOrigin(Struct):
    name: str = ""
    version: str = ""
    repository: str = ""
    commit: str = ""


class _Listing(Struct):
    name: str = ""
    version: Any = None
    repository: Any = None
    source: Any = None  # A path in the marketplace, or an object that names another place.


class _Catalogue(Struct):
    plugins: list[_Listing] = []


class _Marketplace(Struct, rename="camel"):
    source: Any = None
    install_location: str = ""


class _InstalledCopy(Struct, rename="camel"):
    install_path: str = ""
    version: str = ""
    git_commit_sha: str = ""


class _InstalledCopies(Struct):
    plugins: dict[str, list[_InstalledCopy]] = {}


def origin_of(folder: Path) -> PluginOrigin:
    """As much as can be found. A record that is missing or unreadable says nothing."""
    cache = folder.parent.parent.parent
    is_copy = cache.name == "cache" and os.path.isfile(cache.parent / "installed_plugins.json")
    return _of_copy(folder, cache.parent) if is_copy else _in_place(folder)


def _of_copy(folder: Path, root: Path) -> PluginOrigin:
    """The folder is ROOT/cache/MARKETPLACE/PLUGIN/VERSION."""
    marketplace, name = folder.parts[-3:-1]
    known = _read(root / "known_marketplaces.json", dict[str, _Marketplace]).get(marketplace, _Marketplace())
    checkout = root / (known.install_location or f"marketplaces/{marketplace}")
    listing = next((it for it in _read(checkout / _CATALOGUE, _Catalogue).plugins if it.name == name), None)
    repository = _repository(listing, _address(known.source) or _remote(checkout)) if listing else ""
    copies = _read(root / "installed_plugins.json", _InstalledCopies).plugins.get(f"{name}@{marketplace}", [])
    copy = next((it for it in copies if os.path.realpath(it.install_path) == str(folder)), _InstalledCopy())
    is_stated = not re.fullmatch(r"unknown|[\da-f]{12,64}(-[\da-f]+)?", copy.version)
    return PluginOrigin(name, copy.version if is_stated else "", repository, copy.git_commit_sha)


def _in_place(folder: Path) -> PluginOrigin:
    """Any other checkout that it lies in may be a person's dotfiles, and is not taken for its own."""
    for root in (folder, *folder.parents):
        for listing in _read(root / _CATALOGUE, _Catalogue).plugins:
            if isinstance(listing.source, str) and os.path.realpath(root / listing.source) == str(folder):
                return PluginOrigin(listing.name, _text(listing.version), _repository(listing, _remote(root)))
    return PluginOrigin(repository=_remote(folder))


def _repository(listing: _Listing, of_marketplace: str) -> str:
    is_inside = isinstance(listing.source, str)
    return _text(listing.repository) or (of_marketplace if is_inside else _address(listing.source))


def _address(source: Any) -> str:
    return _text(source.get("repo") or source.get("url")) if isinstance(source, dict) else ""


def _remote(checkout: Path) -> str:
    project = find_project(str(checkout))
    return project.remotes.get("origin", "") if project.root == os.path.realpath(checkout) else ""


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _read(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_document(str(path), 16 * MB), type=kind)
    except (HotstoveError, msgspec.DecodeError):
        return kind()
