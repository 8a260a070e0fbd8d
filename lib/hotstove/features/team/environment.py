"""The trust that a job or a cloud set-up gives to a project's lessons file, in place of a person's import."""

import os
import re

from hotstove import clients
from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError
from hotstove.base.limits import FILE_BYTES
from hotstove.base.project import Project

VARIABLE = "HOTSTOVE_TRUST_PROJECT"


def is_set() -> bool:
    return os.environ.get(VARIABLE, "").lower() in ("1", "true")


def objection(project: Project, client: str) -> str:
    """A client gives hooks the variables in a project's settings, and a repository must not trust itself."""
    folders = filter(None, [clients.project_directory(client), project.root, project.main_root])
    for folder in dict.fromkeys(folders):
        for name in clients.project_settings(client):
            if _may_set_it(os.path.join(folder, name)):
                return f"{VARIABLE} is ignored, since it may come from the project's {name}."
    return ""


def _may_set_it(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        text = read_document(path, FILE_BYTES)
    except HotstoveError:
        return True
    # Not parsed: the client may accept what our parser refuses. Windows ignores the case of names.
    unescaped = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return VARIABLE in unescaped.upper()
