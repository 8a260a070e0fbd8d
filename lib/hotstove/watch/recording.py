"""The watch's part of the tool hook. It keeps digests of edits, and never a file's content."""

from __future__ import annotations

import os

from hotstove.watch import markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hotstove.model.moment import Moment
    from hotstove.store import Store


def record(store: Store, moment: Moment, settings: dict[str, Any], now: float) -> None:
    failed = moment.failed or moment.timed_out
    if not (failed or moment.changes or "git" in moment.command) or not markers.covers(store, moment.session):
        return
    from hotstove.edits import trail
    from hotstove.watch import signals

    if not (failed or moment.changes or trail.may_matter(moment.command)):
        return
    root, watched = store.project.root, signals.Watched(store, moment.session)
    with watched.lock:
        if failed:
            file = trail.inside(_real(moment.paths[0], root), root) if moment.paths else ""
            raised = [signals.failure(moment.call, moment.tool, moment.command, file)]
        else:
            known = watched.edits.rows()
            rows = list(known)
            changes = [(_real(change[0], root), *change[1:]) for change in moment.changes]
            undone = trail.edited(rows, changes, root)
            undone |= trail.ran(rows, moment.command, _starting_folder(moment, root), root)
            signals.extend(watched.edits, known, rows[len(known) :])
            raised = []
            for file, how in undone.items():
                if how:
                    raised.append({"signal": signals.REVERT, "file": file, "how": how})
                elif settings["watch.reEdits"] and (calls := trail.calls_on(rows, file)) > 1:
                    raised.append({"signal": signals.RE_EDIT, "file": file, "edits": calls})
        if raised:
            signals.extend(watched.signals, watched.signals.rows(), raised)


def _real(path: str, root: str) -> str:
    """The root has no links in it; the client's path may."""
    return path if path.startswith(root + "/") or "\0" in path else os.path.realpath(path)


def _starting_folder(moment: Moment, root: str) -> str:
    """A hook is told where the command left the shell, and its paths start from where it began."""
    cwd = _real(moment.cwd or root, root)
    if "cd " in moment.command:
        from hotstove.shell.steps import steps

        for step in steps(moment.command + "\n:")[-1:]:
            cwd = cwd.removesuffix("/" + step.folder) if step.folder else cwd
    return cwd
