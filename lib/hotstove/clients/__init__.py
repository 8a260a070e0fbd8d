"""One folder for each coding agent. No other code knows a client's names, paths or formats.

__init__.py     SESSION_VARIABLE and PROJECT_VARIABLE: what it sets in the environment, if anything.
payloads.py     `hook_event(payload)` and `reply(event, reply)`. Every hook imports it: keep it light.
transcript.py   HISTORY, a `history.ClientHistory`: its past sessions, as events.
install.py      SETUP, a `setup.ClientSetup`: what the installer must know.
"""

import os
from types import ModuleType

from hotstove.base.discovery import load, module_names, package_names

DEFAULT = "claude"


def part(client: str, file: str) -> ModuleType:
    return load(f"{__name__}.{client}.{file}")


def having(file: str) -> list[str]:
    return [client for client in package_names(__name__) if file in module_names(f"{__name__}.{client}")]


def variables(kind: str) -> list[str]:
    packages = (load(f"{__name__}.{client}") for client in package_names(__name__))
    return [getattr(each, kind) for each in packages if hasattr(each, kind)]


def session_variables() -> list[str]:
    """Where each client puts the session's id, for the commands that its agent runs."""
    return variables("SESSION_VARIABLE")


def project_directory(client: str) -> str:
    """Where the session began, if the client says. A payload's `cwd` follows the agent's `cd` instead."""
    return os.environ.get(getattr(load(f"{__name__}.{client}"), "PROJECT_VARIABLE", ""), "")
