"""One folder for each coding agent. No other code knows a client's names, paths or formats.

__init__.py     SESSION_VARIABLE and PROJECT_VARIABLE: what it sets in the environment, if anything.
                `is_foreign(payload)`, if other clients run the hooks that they find in its settings.
                `personal_settings(project)`: the files with hooks that are not shared through git.
                PROJECT_SETTINGS: the files in a project that can set the variables of a hook.
payloads.py     `hook_event(payload)` and `reply(event, reply)`. Every hook imports it: keep it light.
transcript.py   HISTORY, a `history.ClientHistory`: its past sessions, as events.
instructions.py `documents(project, event)`: the texts that it gives its agent at the start. Optional.
install.py      SETUP, a `setup.ClientSetup`: what the installer must know.
"""

import os
from types import ModuleType

from hotstove.base.discovery import load, module_names, package_names
from hotstove.base.limits import FILE_BYTES
from hotstove.base.paths import WINDOWS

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


def is_foreign(client: str, payload: dict[str, object]) -> bool:
    """Whether another client sent this event. It would be misread, so it has to be left alone."""
    package = load(f"{__name__}.{client}")
    return hasattr(package, "is_foreign") and bool(package.is_foreign(payload))


def has_personal_entry(client: str, hook: str, project: str) -> bool:
    """Whether the person's own settings run this hook, in the form that `install` writes on this system."""
    package = load(f"{__name__}.{client}")
    mark = f'"hook={hook}"' if WINDOWS else f'"(hook={hook} '
    for path in package.personal_settings(project) if hasattr(package, "personal_settings") else ():
        if os.path.isfile(path):
            with open(path, "rb") as file:
                if mark.encode() in file.read(FILE_BYTES):
                    return True
    return False


def project_settings(client: str) -> tuple[str, ...]:
    return getattr(load(f"{__name__}.{client}"), "PROJECT_SETTINGS", ())


def project_directory(client: str) -> str:
    """Where the session began, if the client says. A payload's `cwd` follows the agent's `cd` instead."""
    return os.environ.get(getattr(load(f"{__name__}.{client}"), "PROJECT_VARIABLE", ""), "")
