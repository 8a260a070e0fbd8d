"""One value at a time in a client's JSON or TOML configuration."""

import json
from pathlib import Path
from typing import Any, TypeVar

from hotstove.base.errors import HotstoveError
from hotstove.clients.setup import Keys
from hotstove_installers import jsontext, record, tomltext
from hotstove_installers.plan import Plan

Container = TypeVar("Container", dict[str, Any], list[Any])


class Unfamiliar(HotstoveError):
    """A file that cannot be edited without guessing."""


def get(plan: Plan, path: Path, keys: Keys, kind: type[Container]) -> Container:
    """A copy of the object or list under `keys`; an empty one if there is none."""
    value = _parse(path, plan.read(path) or "")
    for depth, key in enumerate(keys):
        parent = _checked(value, dict, path, keys[:depth])
        if key not in parent:
            return kind()
        value = parent[key]
    return _checked(value, kind, path, keys)


def whole(plan: Plan, path: Path) -> dict[str, Any]:
    return get(plan, path, (), dict)


def _checked(value: object, kind: type[Container], path: Path, keys: Keys) -> Container:
    if not isinstance(value, kind):
        what = f"`{'.'.join(keys)}`" if keys else "the top level"
        shape = "a list" if kind is list else "an object"
        raise Unfamiliar(f"In {path}, {what} is not {shape}.", "Fix it; nothing was changed.")
    return value


def put(plan: Plan, path: Path, keys: Keys, value: Container, reason: str) -> None:
    """An empty value is removed, along with whatever was made to hold it."""
    if json.dumps(get(plan, path, keys, type(value)), default=str) == json.dumps(value, default=str):
        return
    text = plan.read(path)
    content = _parse(path, text or "")
    with record.updating(plan) as memory:
        _place(content, (str(path),), keys, value, memory.found_empty)
        if text is None and str(path) not in memory.created:
            memory.created.append(str(path))
        result: str | None = _rewrite(path, text or "", content)
        if not content and str(path) in memory.created:
            memory.created.remove(str(path))
            result = result if path.is_symlink() or "#" in (result or "") else None
    plan.write(path, result, reason, theirs=True)


def _place(parent: dict[str, Any], place: Keys, keys: Keys, value: Any, found_empty: list[Keys]) -> None:
    key, place = keys[0], (*place, keys[0])
    if key in parent and not parent[key] and place not in found_empty:
        found_empty.append(place)
    if keys[1:]:
        _place(parent.setdefault(key, {}), place, keys[1:], value, found_empty)
    else:
        parent[key] = value
    if not parent[key]:
        if place in found_empty:
            found_empty.remove(place)
        else:
            del parent[key]


def _parse(path: Path, text: str) -> Any:
    is_toml = path.suffix == ".toml"
    try:
        return tomltext.parse(text) if is_toml else jsontext.parse(text)
    except json.JSONDecodeError as error:
        raise Unfamiliar(
            f"{path} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.",
            "Remove any comment there, or comma just before it; nothing was changed.",
        ) from error
    except (ValueError, RecursionError) as error:
        cause = f"{path} is not valid {'TOML' if is_toml else 'JSON'}: {error}."
        raise Unfamiliar(cause, "Fix it; nothing was changed.") from error


def _rewrite(path: Path, text: str, value: dict[str, Any]) -> str:
    try:
        return tomltext.rewrite(text, value) if path.suffix == ".toml" else jsontext.rewrite(text, value)
    except ValueError as error:
        raise Unfamiliar(f"{path} cannot be edited: {error}.", "Fix it; nothing was changed.") from error
