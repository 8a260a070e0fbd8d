"""The watch's part of the tool hook. It keeps digests of edits, and never a file's content."""

import os

from hotstove.base.json_lines import JsonObject
from hotstove.base.paths import portable
from hotstove.core.hook_event import HookEvent
from hotstove.core.storage.files import StoreFiles
from hotstove.features.reverts import edit_history
from hotstove.features.watch import markers, signals
from hotstove.shell.steps import steps


def on_tool(files: StoreFiles, event: HookEvent, settings: JsonObject, now: float) -> None:
    failed = event.failed or event.timed_out
    if not (failed or event.changes or "git" in event.command) or not markers.covers(files, event.session):
        return

    if not (failed or event.changes or edit_history.may_matter(event.command)):
        return
    root, watched = files.project.root, signals.Watched(files, event.session)
    with watched.lock:
        if failed:
            file = edit_history.inside(_real(event.paths[0], root), root) if event.paths else ""
            raised = [signals.failure(event.call, event.tool, event.command, file)]
        else:
            known = watched.edits.rows()
            rows = list(known)
            changes = [(_real(change[0], root), *change[1:]) for change in event.changes]
            undone = edit_history.edited(rows, changes, root)
            undone |= edit_history.ran(rows, event.command, _starting_folder(event, root), root)
            signals.extend(watched.edits, known, rows[len(known) :])
            raised = []
            for file, how in undone.items():
                if how:
                    raised.append({"signal": signals.REVERT, "file": file, "how": how})
                elif settings["watch.reEdits"] and (calls := edit_history.calls_on(rows, file)) > 1:
                    raised.append({"signal": signals.RE_EDIT, "file": file, "edits": calls})
        if raised:
            signals.extend(watched.signals, watched.signals.rows(), raised)


def _real(path: str, root: str) -> str:
    """The root has no links in it; the client's path may."""
    return path if path.startswith(root + "/") or "\0" in path else os.path.realpath(path)


def _starting_folder(event: HookEvent, root: str) -> str:
    """A hook is told where the command left the shell, and its paths start from where it began."""
    cwd = portable(_real(event.cwd or root, root))
    if "cd " in event.command:
        for step in steps(event.command + "\n:")[-1:]:
            cwd = cwd.removesuffix("/" + step.folder) if step.folder else cwd
    return cwd
