"""The privacy check: what may not leave this machine. It is deterministic, and blocks when in doubt."""

import getpass
import re
import socket
import subprocess
import unicodedata
from collections.abc import Iterator
from typing import Literal
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from hotstove.base.fnv import fnv1a
from hotstove.base.project import canonical_remote
from hotstove.base.random_words import looks_random
from hotstove.base.redact import MASK, has_secret, scrub
from hotstove.base.text import fold, words
from hotstove.common import addresses
from hotstove.core.lesson import IMPORTED, MINED, Lesson
from hotstove.core.storage.store import Store

# A team knows its project's name, and what is the same on every machine tells it nothing.
Audience = Literal["public", "team"]
_SAME_EVERYWHERE = (
    *("localhost", "127.0.0.1", "0.0.0.0", "::1"),
    *("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/tmp", "/usr/bin/env"),
)
# Logins and host names that countless machines share, and that are ordinary words in a lesson.
_COMMON_NAMES = frozenset(
    """root user admin ubuntu debian runner node vscode docker test tester build agent claude codex
    developer sandbox localhost server work home python code main""".split()  # noqa: SIM905
)
_REMOTE = re.compile(
    r"(?<![\w.-])(?:[\w.-]+@[\w.-]+:[\w~/][^\s`]*|(?:ssh|git|git\+\w+)://[^\s`]+"
    r"|[\w.-]+[:/][\w./:-]{0,200}/[\w.-]{1,100}\w\.git\b|github\.com[\w-]*:[\w-]+/[\w.-]+)"
)
# `left-pad@1.3`, `checkout@v4` and `react@latest` are versions.
_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-]+@(?!(?:v?\d[\w-]*(?:\.[\dx][\w-]*)*|[\da-f]{7,40}"
    r"|latest|lts|next|beta|canary|stable|main|master)(?![\w-]|\.\w))[\w-]+(?:\.[\w-]+)*"
)
_MENTION = re.compile(r"(?<![\w`/.@-])@[a-zA-Z][a-zA-Z\d-]*+(?![\w/(`]|\.\w)")
# Markdown's **/srv/x** is a path, where the glob **/lib/** is none.
_STRESSED_PATH = re.compile(r"(?<![\w*/])(\*{1,3}|_{1,2})(/[\w.-]+/[^\s*]{0,200}[^\W_])\1(?![\w/*])")
_ESCAPED_DOT = re.compile(r"(?<=\w)(?:\\\.|\[\.\])(?=\w)")
ID_CHARS = 100
_ADDRESS_WORDS = {"com", "net", "org", "io", "internal", "corp", "lan", "http", "https", "srv", "mnt", "opt"}
_LONG_TOKEN = re.compile(r"[A-Za-z\d+_=]{32,}")


class PrivateDetail(Struct, frozen=True):
    kind: str
    text: str = ""  # What was found; never a secret.

    def __str__(self) -> str:
        return f"{self.kind} ({self.text})" if self.text else self.kind


class Withheld(Struct):
    id: str
    reasons: list[str]  # Kinds only, so that a report does not repeat what was blocked.

    def __str__(self) -> str:
        return f"{self.id}: {', '.join(self.reasons)}"


class PrivacyCheck(Struct):
    audience: Audience
    allowed_hosts: frozenset[str]
    names: dict[str, str]  # As `_spaced` gives them, each with its kind.

    def check(self, text: str) -> list[PrivateDetail]:
        hits = dict.fromkeys(self._hits(_plain(text)))
        return [hit for hit in hits if self.audience == "public" or hit.text not in _SAME_EVERYWHERE]

    def reasons(self, *texts: str) -> list[str]:
        return list(dict.fromkeys(hit.kind for text in texts if text for hit in self.check(text)))

    def _hits(self, text: str) -> Iterator[PrivateDetail]:
        was_secret = self.audience == "public" and MASK in text
        if was_secret or has_secret(text) or _may_hold_a_key(text):
            yield PrivateDetail("a secret")
            return  # Another hit could quote it.
        yield from (PrivateDetail("a git remote", found) for found in _REMOTE.findall(text))
        rest = _REMOTE.sub(" ", text)
        yield from (PrivateDetail("an e-mail address or login", found) for found in _EMAIL.findall(rest))
        for url, host in addresses.urls(rest):
            if url.lower().startswith("file:") or not host:
                yield from (
                    [PrivateDetail("an absolute path", url)] if url.partition("://")[2].strip(".,") else []
                )
            elif host.removeprefix("www.") not in self.allowed_hosts:
                yield PrivateDetail("a host", host)
        rest = addresses.without_urls(_EMAIL.sub(" ", rest))
        for host in addresses.hosts(rest):
            if host.removeprefix("www.") not in self.allowed_hosts:
                yield PrivateDetail("a host", host)
        yield from (PrivateDetail("an IP or hardware address", found) for found in addresses.ips(text))
        yield from (PrivateDetail("an absolute path", found) for found in addresses.absolute_paths(rest))
        if self.audience == "public":
            yield from (PrivateDetail("a person", found) for found in _MENTION.findall(rest))
        spellings = _spaced(text) + _spaced(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
        yield from (
            PrivateDetail(kind, name.strip()) for name, kind in self.names.items() if name in spellings
        )


def privacy_check_for(store: Store, audience: Audience) -> PrivacyCheck:
    """Build it once for many texts: it asks git for the user's name."""
    project = store.project
    names = dict.fromkeys(filter(_is_distinctive, _people(project.root)), "a person")
    names |= dict.fromkeys(filter(_is_distinctive, [socket.gethostname().partition(".")[0]]), "this machine")
    names[project.key] = "the project's key"
    if audience == "public":
        names |= {canonical_remote(url).partition("/")[2]: "a git remote" for url in project.remotes.values()}
        names |= dict.fromkeys([project.label, "".join(words(project.label))], "the project's name")
    docs = (
        str(store.config.values.get("harvest.docsDomain", ""))
        .strip()
        .lower()
        .rpartition("://")[2]
        .partition("/")[0]
    )
    return PrivacyCheck(
        audience,
        frozenset({"github.com", docs.removeprefix("www.")}),
        {_spaced(name): kind for name, kind in names.items() if words(name)},
    )


def check_lessons(check: PrivacyCheck, lessons: list[Lesson]) -> tuple[list[Lesson], list[Withheld]]:
    """Those that may go, without any detail that may not; and those whose advice or match may not."""
    passed, withheld = [], []
    for lesson in lessons:
        trigger, match = lesson.trigger, lesson.trigger.match
        essential = [lesson.text, *match.terms, *match.commands, *match.paths, *match.tools]
        essential += [
            shared_id(lesson) if id_keeps_a_secret(lesson) else lesson.id,
            lesson.source,
            lesson.plugin,
            lesson.folder,
        ]
        returns, precursors = _passing(check, trigger.returns), _passing(check, trigger.precursors)
        if not returns and not precursors:
            essential += trigger.returns + trigger.precursors  # With no cue left it would always fire.
        if reasons := check.reasons(*essential):
            withheld.append(Withheld(lesson.id, reasons))
            continue
        details = ("failure", "role", "profile", "upstream", "authored_version", "last_validated_version")
        blanks = {name: "" for name in details if check.reasons(getattr(lesson, name))}
        # A command must have every mark, so dropping only one would widen a guard.
        attempts = [] if check.reasons(*trigger.attempts) else trigger.attempts
        clean = replace(
            lesson,
            trigger=replace(trigger, returns=returns, precursors=precursors, attempts=attempts),
            evidence=[item for item in lesson.evidence if not check.check(item.ref)],
            tags=_passing(check, lesson.tags),
            **blanks,
        )
        passed.append(replace(clean, upstream=clean.upstream or None))
    return passed, withheld


def with_withheld(check: PrivacyCheck, theirs: Lesson, ours: Lesson) -> Lesson:
    """A teammate's version, with the failure and tags that never left this machine."""
    failure = ours.failure if not theirs.failure and check.reasons(ours.failure) else theirs.failure
    tags = dict.fromkeys([*theirs.tags, *filter(check.reasons, ours.tags)])
    return replace(theirs, failure=failure, tags=list(tags))


def _passing(check: PrivacyCheck, texts: list[str]) -> list[str]:
    return [text for text in texts if not check.check(text)]


def _plain(text: str) -> str:
    """As a reader would take it: no escapes, wide forms or invisible characters to hide behind."""
    text = _ESCAPED_DOT.sub(".", _STRESSED_PATH.sub(r"\2", unquote(text)))
    if text.isascii():
        return text
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    # Chinese and Japanese put no space around a path or a host.
    return re.sub(r"[\u3000-\u9fff\uac00-\ud7af]+", r" \g<0> ", unicodedata.normalize("NFKC", visible))


def _spaced(text: str) -> str:
    return f" {' '.join(words(fold(text)))} "


def _may_hold_a_key(text: str) -> bool:
    """Also in a path or an id such as `session_...`, which the secret gate keeps on this machine."""
    tokens = _LONG_TOKEN.findall(text)
    return any(looks_random(token) or looks_random(token.partition("_")[2]) for token in tokens)


def _is_distinctive(name: str) -> bool:
    return len(name) > 3 and name.lower() not in _COMMON_NAMES


def _people(root: str) -> Iterator[str]:
    try:
        yield getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        pass
    try:
        asked = subprocess.run(["git", "config", "user.name"], cwd=root, capture_output=True, check=False)
    except OSError:
        return
    yield asked.stdout.decode("utf-8", "replace").strip()


def shared_id(lesson: Lesson) -> str:
    """An id keeps the first words of its lesson, even after an address was edited out of them."""
    dropped = set(words(fold(lesson.id))[:-1]) - set(words(fold(lesson.text)))
    was_address = dropped & _ADDRESS_WORDS or sum(map(str.isdigit, dropped)) > 1
    reveals = lesson.source not in (IMPORTED, MINED) and (
        was_address or id_keeps_a_secret(lesson) or not is_shareable_id(lesson.id)
    )
    return f"lesson-{fnv1a(lesson.id)[:8]}" if reveals else lesson.id


def id_keeps_a_secret(lesson: Lesson) -> bool:
    """Whether it was made from words that the gate has since removed from the lesson."""
    if MASK not in lesson.text or lesson.source == MINED:
        return False
    begins = "-".join(words(fold(lesson.text.partition(MASK)[0])))
    readable = lesson.id.rpartition("-")[0]
    rest = readable.removeprefix(begins).strip("-") if readable.startswith(begins) else ""
    return bool(rest) and not MASK.strip("[]").startswith(rest.partition("-")[0])


def is_shareable_id(id: str) -> bool:
    return len(id) <= ID_CHARS and scrub(id) == id
