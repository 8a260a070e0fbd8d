"""Optional dependencies."""

import shlex
import sys
from importlib.metadata import requires
from importlib.util import find_spec
from subprocess import list2cmdline

from hotstove.base.errors import HotstoveError
from hotstove.base.paths import WINDOWS


def require(extra: str, *modules: str) -> None:
    """The remedy names the packages, not `hotstove[extra]`: hotstove is not installed from an index."""
    if missing := [module for module in modules if find_spec(module) is None]:
        listed = (requirement.partition(";") for requirement in requires("hotstove") or ())
        packages = [
            name.strip() for name, _, marker in listed if marker.replace('"', "'").endswith(f"'{extra}'")
        ]
        command = (list2cmdline if WINDOWS else shlex.join)(
            [sys.executable, "-m", "pip", "install", *packages]
        )
        raise HotstoveError(
            f"This needs the extra hotstove[{extra}], and {missing[0]} is not installed.", f"Run: {command}"
        )
