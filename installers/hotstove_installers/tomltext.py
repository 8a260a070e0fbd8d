"""Changing a TOML document while its comments and layout stay."""

import tomllib
from typing import Any

import tomlkit


def parse(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix("\ufeff"))


def rewrite(text: str, value: dict[str, Any]) -> str:
    body = text.removeprefix("\ufeff")
    document = tomlkit.parse(body.replace("\r\n", "\n"))
    _merge(document, parse(text), value)
    result = tomlkit.dumps(document)
    if not body.endswith(("\n\n", "\r\n\r\n")) and result.endswith("\n\n"):
        result = result[:-1]  # The blank line that came with a table which is now gone.
    if parse(result) != value:
        raise ValueError("its layout cannot be edited safely")
    return text.removesuffix(body) + (result.replace("\n", "\r\n") if "\r\n" in body else result)


def _merge(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(old.get(key), dict) and isinstance(value, dict):
            _merge(table[key], old[key], value)
        elif isinstance(old.get(key), list) and isinstance(value, list):
            for item in (item for item in old[key] if item not in value):
                table[key].remove(item)
            table[key].extend([item for item in value if item not in old[key]])
        else:
            table[key] = value
