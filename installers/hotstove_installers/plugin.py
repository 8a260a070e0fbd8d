"""hotstove as a plugin of a client. installers/plugin/ builds it, in a folder that the client deletes.

That folder has its own launcher. Where `install` has registered a hook too, the plugin leaves it the event.
"""

import shutil
import sys
from functools import partial
from pathlib import Path

from hotstove import clients
from hotstove.base import paths
from hotstove.clients.setup import setups
from hotstove.hooks.idle import IDLE
from hotstove_installers import document, launcher, plan

UNINSTALL = "claude plugin uninstall hotstove"


def own_folder() -> Path | None:
    """The plugin's folder, if this is the plugin's copy of hotstove."""
    folder = Path(sys.prefix).parent.parent
    return folder if folder.name == "hotstove" and (folder / "build.lock").exists() else None


def in_force(project: str) -> Path | None:
    """The folder of the plugin that a session in this project loads."""
    own = own_folder()
    data = setups()[clients.DEFAULT].plugin_data(
        project, partial(document.whole, plan.Plan()), own.parent if own else None
    )
    return data / "hotstove" if data else None


def problem(folder: Path) -> str:
    """Why its hooks cannot work; empty if nothing is missing."""
    if not (missing := launcher.problem(folder / "hook.sh")):
        return ""
    if (folder / "building").exists():
        return "The plugin is still building its environment."
    if (folder / "built").exists():
        return missing
    return failure(folder) or "The plugin has not built its environment yet."


def failure(folder: Path) -> str:
    """Of the last build, with the remedy."""
    return (plan.read(folder / "failure") or "").strip()


def activate(folder: Path) -> None:
    """Make the plugin's hooks run this environment, which has just been built."""
    plan.replace(folder / "hook.sh", launcher.render())
    if launcher.runs_from(folder):  # `install` was run from the plugin's earlier environment.
        launcher.write()
    shutil.rmtree(Path(paths.state_root(), IDLE), ignore_errors=True)  # Another version wrote the markers.


if __name__ == "__main__":
    activate(Path(sys.argv[1]))
