"""Telling when a file returns to an earlier state, from digests of its edits.

The live watch uses this, so it imports nothing heavy.
"""

from collections.abc import Iterable
from zlib import crc32

from hotstove.base.json_lines import JsonObject
from hotstove.base.paths import portable, relative_to

# An edit: `file`, then digests of the file `before` and `after` and of the `old` and `new` text,
# with 0 for what is not known. A row may instead say that git `restored` a file, or `committed`.
Row = JsonObject
Change = tuple[str, str | None, str, str | None, bool]  # As events.Change.

INVERSE, REWRITE = "an inverse edit", "a write of earlier content"
HISTORY_ROWS = 150


def edited(history: list[Row], changes: Iterable[Change], root: str) -> dict[str, str]:
    """Add one call's changes to the history. For each of the project's files, how it was undone, or ""."""
    undone: dict[str, str] = {}
    earlier, content = list(history), None
    for path, old, new, before, everywhere in changes:
        file = inside(path, root)
        before = content if before is None and file in undone else before
        content = new if old is None else _applied(before, old, new, everywhere)
        if not file or old == new:
            continue
        parts = _changed_lines(old, new) if old is not None else (None, None)
        row = {"file": file, "before": _digest(before), "after": _digest(content)}
        row |= {"old": _digest(parts[0]), "new": _digest(parts[1])}
        row |= {"more": True} if file in undone else {}  # Of the same call.
        undone[file] = undone.get(file) or _undoes(edits_of(earlier, file), row)
        history.append(row)
    return undone


def ran(history: list[Row], command: str, cwd: str, root: str) -> dict[str, str]:
    """Add what a command did through git to the history. Returns the edited files that it restored."""
    if not (history and may_matter(command)):
        return {}
    from hotstove.features.reverts.git import actions

    undone = {}
    for action, pathspecs in actions(command, cwd):
        if action == "commit":
            history.append({"committed": True})
            continue
        last_commit = max([at for at, row in enumerate(history) if "committed" in row], default=-1)
        dirty = {row["file"] for row in history[last_commit + 1 :] if "file" in row}
        for file in dict.fromkeys([row["file"] for row in history if "file" in row]):
            path = f"{portable(root)}/{file}"
            # A whole folder restores only what has not been committed.
            covered = path in pathspecs or (file in dirty and any(_covers(spec, path) for spec in pathspecs))
            if covered and edits_of(history, file):
                undone[file] = f"`git {action}`"
                history.append({"restored": file})
    return undone


def may_matter(command: str) -> bool:
    return "git" in command and any(word in command for word in ("checkout", "restore", "reset", "commit"))


def edits_of(history: list[Row], file: str) -> list[Row]:
    """Since git last restored it."""
    rows: list[Row] = []
    for row in history:
        if row.get("file") == file:
            rows.append(row)
        elif row.get("restored") == file:
            rows = []
    return rows


def calls_on(history: list[Row], file: str) -> int:
    return sum(["more" not in row for row in edits_of(history, file)])


def inside(path: str, root: str) -> str:
    """Relative to the root, or nothing for a file outside it."""
    relative = relative_to(portable(path), portable(root))
    return "" if relative.startswith(("/", "../")) else relative


def _undoes(earlier: list[Row], row: Row) -> str:
    if not earlier:
        return ""
    states = {each[name] for each in earlier for name in ("before", "after")} - {0}
    if row["after"] in states and row["after"] != (row["before"] or earlier[-1]["after"]):
        return INVERSE if row["old"] else REWRITE
    text = row["old"]
    for each in reversed(earlier):  # Follow this text back through the edits that made it.
        if text and each["new"] == text:
            text = each["old"]
            if text == row["new"]:
                return INVERSE
    return ""


def _applied(before: str | None, old: str, new: str, everywhere: bool) -> str | None:
    after = before and before.replace(old, new, -1 if everywhere else 1)
    return after if after != before else None


def _changed_lines(old: str, new: str) -> tuple[str, str]:
    """Without the lines of context, which an edit and its inverse need not share. A pure insertion or
    deletion keeps them, or moving a line would look like taking it back."""
    olds, news = old.split("\n"), new.split("\n")
    for _ in ("tail", "head"):
        while olds and news and olds[-1] == news[-1]:
            del olds[-1], news[-1]
        olds.reverse()
        news.reverse()
    return ("\n".join(olds), "\n".join(news)) if olds and news else (old, new)


def _covers(pathspec: str, path: str) -> bool:
    if "*" in pathspec:
        from fnmatch import fnmatchcase

        return fnmatchcase(path, pathspec)
    return path.startswith(pathspec.rstrip("/") + "/")


def _digest(text: str | None) -> int:
    """Length and checksum as one number, which the secret gate need not read."""
    if text is None:
        return 0
    return (len(text) + 1) << 32 | crc32(text.encode("utf-8", "surrogatepass"))
