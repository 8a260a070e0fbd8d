"""Drafts: Markdown files in the store, which a person or the agent may reword, split or merge."""

import re

from msgspec import Struct

from hotstove.base.documents import decode
from hotstove.base.errors import HotstoveError
from hotstove.base.fnv import fnv1a
from hotstove.base.folder import Folder
from hotstove.base.limits import KB
from hotstove.base.redact import scrub
from hotstove.base.text import clip, printable
from hotstove.common.agents_md import AGENTS_MD, bullet
from hotstove.core.lesson import Lesson
from hotstove.core.plugins import UNVERSIONED
from hotstove.core.storage.store import Store

DRAFT_BYTES = 32 * KB
TITLE_CHARS = 256  # GitHub's limit.
_FIELD = r"(?im)^[ \t]*(to|lessons?|drafted)[ \t]*:(.*)$"


class Draft(Struct):
    name: str  # Of its file, without `.md`.
    to: str  # AGENTS.md, or the name of the plugin whose repository gets it as an issue.
    lessons: list[str]
    text: str  # An issue's begins with `# Title`.
    drafted: str = ""  # A hash of the text that hotstove proposed, which tells if it was reworded.

    @property
    def is_issue(self) -> bool:
        return self.to != AGENTS_MD

    @property
    def is_reworded(self) -> bool:
        return self.drafted != fnv1a(self.text)

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0].lstrip("#").strip() if self.is_issue else ""

    @property
    def body(self) -> str:
        return self.text.partition("\n")[2].strip() if self.is_issue else self.text


def folder(store: Store) -> Folder:
    return store.folder / "drafts"


def path(store: Store, draft: Draft) -> str:
    return folder(store).file(f"{draft.name}.md")


def propose(lesson: Lesson) -> Draft:
    text = scrub(_issue(lesson) if lesson.plugin else bullet(lesson))
    # An id that was typed by hand may hold anything.
    name = lesson.id if re.fullmatch(r"\w[\w-]{0,59}", lesson.id) else f"lesson-{fnv1a(lesson.id)[:6]}"
    return Draft(name, lesson.plugin or AGENTS_MD, [lesson.id], text, fnv1a(text))


def read_all(store: Store) -> list[Draft]:
    names = [name for name in folder(store).names() if name.endswith(".md") and name[0] != "."]
    return [_read(folder(store), name) for name in names]


def write(store: Store, draft: Draft) -> None:
    head = [f"to: {draft.to}", *(f"lesson: {id}" for id in draft.lessons), f"drafted: {draft.drafted}"]
    folder(store).write(f"{draft.name}.md", "\n".join(["---", *head, "---", draft.text, ""]).encode())


def remove(store: Store, draft: Draft) -> None:
    folder(store).remove(f"{draft.name}.md")


def _issue(lesson: Lesson) -> str:
    parts = [f"# {clip(lesson.text.rstrip('.'), 100)}"]
    parts += ["## What went wrong", lesson.failure] if lesson.failure else []
    parts += ["## What avoids it", lesson.text]
    if lesson.authored_version and not lesson.authored_version.startswith(UNVERSIONED):
        parts.append(f"Seen with version `{lesson.authored_version}`.")
    return "\n\n".join(parts)


def _read(drafts: Folder, name: str) -> Draft:
    where = drafts.file(name)
    # What a terminal would not show must not be published either.
    text = printable(decode(drafts.read(name, DRAFT_BYTES) or b"", where)).strip()
    parts = re.split(r"(?m)^---[ \t]*$", text, maxsplit=2)
    head, text = parts[1:] if len(parts) == 3 and not parts[0] else ("", "")
    fields: dict[str, list[str]] = {"to": [], "lesson": [], "drafted": []}
    for key, value in re.findall(_FIELD, head):
        values = value.split(",") if key.lower() == "lessons" else [value]
        fields[key.lower().removesuffix("s")] += filter(None, map(str.strip, values))
    remedy = "Fix it, or delete it to have it drafted afresh."
    if len(fields["to"]) != 1 or not fields["lesson"] or not text.strip():
        cause = f"The draft {where} needs one `to:` and a `lesson:` between `---` lines, and then its text."
        raise HotstoveError(cause, remedy)
    to = AGENTS_MD if fields["to"][0].lower() == AGENTS_MD.lower() else fields["to"][0]
    draft = Draft(name.removesuffix(".md"), to, fields["lesson"], text.strip(), "".join(fields["drafted"]))
    if draft.is_issue and not (draft.text.startswith("#") and 0 < len(draft.title) <= TITLE_CHARS):
        cause = f"The draft {where} does not begin with `# Title`, of at most {TITLE_CHARS} characters."
        raise HotstoveError(cause, remedy)
    return draft
