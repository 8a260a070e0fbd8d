"""Reading a plugin's folder. The manifest is optional, and so is all of it but the name."""

import os
import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path

import msgspec

from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.limits import CONFIG_BYTES, MB
from hotstove.clients.claude.marketplaces import origin_of
from hotstove.core.plugins import UNVERSIONED, Plugin

MAX_FILES = 20_000
_HIDDEN_PARTS = (".claude-plugin", ".mcp.json", ".lsp.json")
_PARTS = ("skills", "commands", "agents", "hooks", "SKILL.md", ".mcp.json", ".lsp.json")
_GENERATED = ("node_modules", "__pycache__", "venv")


class PluginManifest(msgspec.Struct):
    name: str
    version: str | None = None
    repository: str | dict[str, str] | None = None


def read_plugin(directory: str) -> Plugin:
    folder = Path(directory).resolve()
    origin = origin_of(folder)
    manifest = _manifest(folder, origin.name)
    # The name and the version become parts of file names.
    if not re.fullmatch(r"\w[\w.-]{0,99}", manifest.name):
        cause = f"The plugin in {directory} has the name {manifest.name!r}."
        raise HotstoveError(cause, "Use letters, digits, dots and hyphens.")
    version = re.sub(r"[^\w.+-]+", "-", (manifest.version or "").strip() or origin.version)[:120]
    repository = manifest.repository or origin.repository
    if version:
        return Plugin(manifest.name, version, repository)
    # The client takes the commit for its version. That changes with every other plugin of the marketplace.
    return Plugin(manifest.name, UNVERSIONED + _digest(folder), repository, origin.commit)


def _manifest(folder: Path, listed_name: str) -> PluginManifest:
    path = folder / ".claude-plugin/plugin.json"
    if not os.path.lexists(path):
        if listed_name or any(os.path.exists(folder / part) for part in _PARTS):
            return PluginManifest(listed_name or folder.name)
        raise HotstoveError(
            f"{folder} is not a plugin: it has no .claude-plugin/plugin.json, skills, commands or agents.",
            "Give the `installPath` from Claude Code's plugins/installed_plugins.json.",
        )
    try:
        return msgspec.json.decode(read_document(str(path), CONFIG_BYTES), type=PluginManifest)
    except msgspec.DecodeError as error:
        raise HotstoveError(f"{path} is not a manifest: {error}.", "It needs JSON with a name.") from error


def _digest(folder: Path) -> str:
    files = list(islice(_files(folder), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        cause = f"The plugin in {folder} states no version, and has more than {MAX_FILES:,} files to compare."
        raise HotstoveError(cause, "Add a `version` to its manifest.")
    digest = sha256()
    for path in sorted(files):
        with path.open("rb") as file:
            digest.update(os.fsencode(f"{path.relative_to(folder).as_posix()}\0{path.stat().st_size}\0"))
            digest.update(file.read(MB))
    return digest.hexdigest()[:12]


def _files(folder: Path) -> Iterator[Path]:
    """Not what appears while the plugin is used, such as the client's `.in_use`."""
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(_is_content, folders)
        paths = (Path(parent, name) for name in names if _is_content(name))
        yield from (path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK))


def _is_content(name: str) -> bool:
    return name in _HIDDEN_PARTS or not (name.startswith(".") or name in _GENERATED)
