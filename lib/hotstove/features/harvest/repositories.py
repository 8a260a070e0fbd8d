"""Where each plugin's issues go, as its manifest last said, so that `harvest` needs no folder.

The folder itself is not kept: an update moves it.
"""

import re
from contextlib import suppress

from hotstove.base.errors import HotstoveError
from hotstove.base.redact import scrub
from hotstove.core.plugins import Plugin
from hotstove.core.storage.files import PLUGINS
from hotstove.core.storage.lesson_file import file_owners
from hotstove.core.storage.store import Store
from hotstove.features.harvest import github


def remember(store: Store, plugin: Plugin) -> None:
    """A failure is no loss, since `harvest --plugin DIR` reads the manifest."""
    with suppress(HotstoveError):
        repository = scrub(github.repository_of(plugin))
        if plugin.name in file_owners(store) and repository != recall(store, plugin.name):
            (store.folder / PLUGINS).write(f"{plugin.name}.repository", repository.encode())


def recall(store: Store, plugin: str) -> str:
    """OWNER/REPO, or nothing."""
    noted = ((store.folder / PLUGINS).read(f"{plugin}.repository") or b"").decode("ascii", "replace").strip()
    return noted if re.fullmatch(github.OWNER_AND_NAME, noted) else ""
