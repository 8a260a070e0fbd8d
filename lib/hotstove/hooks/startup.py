"""Making a hook's interpreter start fast. Importing is most of what a tool hook does."""

from __future__ import annotations

import gc
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import MAGIC_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_LIBRARY = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_CACHED = f".{sys.implementation.cache_tag}.pyc"


def run(hook: str) -> None:
    gc.disable()  # The process is over before it could matter.
    sys.meta_path.insert(0, _OwnModules)
    # msgspec does without it, and with it imports inspect, ast and dis.
    sys.modules.setdefault("typing_extensions", None)  # type: ignore[arg-type]
    from hotstove.hooks import boundary

    boundary.run(hook)


class _OwnModules:
    """Loads hotstove's bytecode straight from where it must be, in two thirds of the usual time.

    Bytecode that is missing or stale is left to the ordinary importer, which writes it anew.
    """

    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith("hotstove."):
            return None
        path = f"{_LIBRARY}/{name.replace('.', '/')}"
        folder, _slash, stem = path.rpartition("/")
        for source, cache in (
            (path, f"{folder}/__pycache__/{stem}"),
            (f"{path}/__init__", f"{path}/__pycache__/__init__"),
        ):
            if code := _bytecode(source + ".py", cache + _CACHED):
                spec = ModuleSpec(name, _OwnModules, origin=source + ".py", loader_state=code)  # type: ignore[arg-type]
                spec.submodule_search_locations = None if source is path else [path]
                return spec
        return None

    @staticmethod
    def create_module(_: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        assert module.__spec__
        module.__file__ = module.__spec__.origin
        exec(marshal.loads(module.__spec__.loader_state), module.__dict__)


def _bytecode(source: str, cache: str) -> bytes:
    try:
        found = os.stat(source)
        with open(cache, "rb", buffering=0) as file:
            data = file.read()
    except OSError:
        return b""
    stamp = (int(found.st_mtime) & 0xFFFFFFFF).to_bytes(4, "little") + found.st_size.to_bytes(4, "little")
    return data[16:] if data[:16] == MAGIC_NUMBER + bytes(4) + stamp else b""
