"""Finding the modules of a package, so that adding one takes no registration."""

import importlib
import os


def module_names(package: str) -> list[str]:
    # pkgutil would do this, at the price of importing inspect in the Stop hook.
    folder = importlib.import_module(package).__path__[0]
    entries = (entry for entry in os.listdir(folder) if not entry.startswith(("_", ".")))
    return sorted(entry.removesuffix(".py") for entry in entries if entry.endswith(".py") or "." not in entry)
