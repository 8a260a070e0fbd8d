"""The top of the checkout in which each call ran."""

from hotstove.base.paths import portable
from hotstove.core.events import Event
from hotstove.core.storage.store import Store
from hotstove.miner import tables
from hotstove.miner.calls.actions import checkout_of
from hotstove.miner.calls.attempts import checkout_digest


class Roots:
    """A transcript may come from a worktree that is gone, or from another machine, so git cannot be asked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known = set(tables.known_checkouts(store))
        self._own = {
            checkout_digest(portable(root)) for root in (store.project.root, store.project.main_root)
        }
        self._found: dict[str, str] = {}

    def of(self, event: Event) -> str:
        if (root := self._found.get(event.cwd)) is None:
            root = self._found[event.cwd] = self._find(portable(event.cwd).rstrip("/"), event.branch)
            if (digest := checkout_digest(root)) not in self._known:
                self._known.add(digest)
                tables.add_checkout(self._store, digest, event.session, event.time)
        return root

    def _find(self, cwd: str, branch: str) -> str:
        """The project's own folder, or else the outermost that a session has begun in."""
        above, worktree, _ = f"{cwd}/".partition(f"worktrees/{branch}/")
        if "/" in branch and worktree:  # Named after its branch, it is more than one folder deep.
            return above + worktree[:-1]
        parts = cwd.split("/")
        folders = ["/".join(parts[:depth]) for depth in range(2, len(parts) + 1)]
        digests = {checkout_digest(folder): folder for folder in folders}
        roots = [
            folder
            for known in (self._own, self._known)
            for digest, folder in digests.items()
            if digest in known
        ]
        return checkout_of(cwd, roots[0]) if roots else cwd
