"""The top of the checkout in which each call ran."""

from collections.abc import Callable

from hotstove.base.paths import portable
from hotstove.core.events import Event
from hotstove.core.storage.store import Store
from hotstove.miner import tables
from hotstove.miner.calls.actions import checkout_of
from hotstove.miner.calls.attempts import checkout_digest


class Roots:
    """A transcript may come from a worktree that is gone, or from another machine, so git cannot be asked."""

    def __init__(
        self, own: set[str], known: set[str], note: Callable[[str, Event], None] | None = None
    ) -> None:
        """Both sets hold digests. A new checkout is added to `known`, and given to `note`."""
        self.own, self.known, self._note = own, known, note
        self._found: dict[str, str] = {}

    def of(self, event: Event) -> str:
        if (root := self._found.get(event.cwd)) is None:
            root = self._found[event.cwd] = self._find(portable(event.cwd).rstrip("/"), event.branch)
            if (digest := checkout_digest(root)) not in self.known:
                self.known.add(digest)
                if self._note:
                    self._note(digest, event)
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
            for known in (self.own, self.known)
            for digest, folder in digests.items()
            if digest in known
        ]
        return checkout_of(cwd, roots[0]) if roots else cwd


def roots_of(store: Store) -> Roots:
    return Roots(
        {checkout_digest(portable(root)) for root in (store.project.root, store.project.main_root)},
        set(tables.known_checkouts(store)),
        lambda digest, event: tables.add_checkout(store, digest, event.session, event.time),
    )
