"""Finding the modules of a package, so that adding one needs no registration."""

import os
from types import ModuleType

_LIBRARY = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def folder_of(package: str) -> str:
    return _LIBRARY + os.sep + package.replace(".", os.sep)


def module_names(package: str) -> list[str]:
    """Its modules and subfolders. Nothing is imported; pkgutil alone would cost a hook `inspect`."""
    names = [entry.removesuffix(".py") for entry in os.listdir(folder_of(package))]
    return sorted([name for name in names if "." not in name and name[:1] != "_"])


def package_names(package: str) -> list[str]:
    """A folder that holds only the bytecode of a deleted package is none."""
    folder = folder_of(package)
    return [name for name in module_names(package) if os.path.isfile(f"{folder}/{name}/__init__.py")]


def load(module: str) -> ModuleType:
    return __import__(module, fromlist=["__name__"])
