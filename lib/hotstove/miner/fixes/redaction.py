"""Which words of a command a lesson may show. A model obeys a lesson, so the rest become placeholders."""

import re
from collections.abc import Iterable

from hotstove.base.fnv import fnv1a
from hotstove.base.redact import is_secret_name, scrub
from hotstove.base.text import clip, one_line, start_of
from hotstove.miner.calls.actions import OUTSIDE, ROOT, SCRIPT, Action
from hotstove.miner.calls.forms import shape
from hotstove.miner.fixes.similarity import is_flag
from hotstove.shell.heredocs import without_heredocs
from hotstove.shell.parse import is_assignment

HIDDEN = "…"

_WORD = r"[\w@%+=:,./*^~${}<>\[\]-]{1,80}"
_ADDRESS = (
    r"(?i)://|^www\.|\w@[\w-]+[.:]\w|\b\d+\.\d+\.\d+\.\d+|"
    r"^[\w.-]+\.(com|org|net|io|dev|app|ai|co|example|cloud|xyz|me|info)\b"
)
_MAY_BE_SECRET = (
    r"(?i)pass|pwd|secret|token|key|auth|cred|cookie|session|private|dsn|ur[li]|salt|pin\b|_pw|^pw"
)
_OF_THE_DAY = r"v?\d+(\.\d+)+\S*|\d{4}-\d\d-\d\d\S*|[0-9a-f]{7,40}|[A-Z]{1,6}-\d+"
_TAKES_A_VALUE_OF_THE_DAY = (
    r"(?i)[-_](id|number|pr|issue|job|run|commit|sha|tag|ref|branch|head|base|rev|revision)$"
)
# A variable's value is shown only if it looks like a setting: a short name, a number, a path or an option.
_SETTING = (
    r"|[a-z]{1,12}([-_.][a-z0-9]{1,12})?|[a-z_]{1,12}(\.[a-z_]{1,12}){2,3}|\d{1,6}|(?i:true|false)|[.~/$<][\w./${}:<>~-]*|-[\w=-]+|"
    r"[a-z]+(/[a-z]+)+"
)
_NAME_PARTS = 5  # More than this make a sentence.
_EXCERPT_CHARS = 200


def excerpt(text: str) -> str:
    """To be shown as data, and never as part of a lesson."""
    return clip(one_line(scrub(start_of(without_heredocs(text), 4 * _EXCERPT_CHARS))), _EXCERPT_CHARS)


def excerpt_of_step(command: str, step: Action) -> str:
    """The whole command line if it fits, and otherwise the step that matters."""
    is_short = 0 < len(one_line(without_heredocs(command))) <= _EXCERPT_CHARS
    return excerpt(command if is_short else " ".join(step.env + step.words))


def without_secrets(action: Action) -> Action:
    """As it may be stored. Of a script, only a digest is left."""
    if SCRIPT in action.traits:
        action = action._replace(
            argv=tuple(f"#{fnv1a(word)[-8:]} " if " " in word else word for word in action.argv)
        )
    words = action.env + action.words
    if (clean := scrub(text := " ".join(words))) == text:
        return action
    # A secret may be known only by the word before it, so what the whole line has lost goes too.
    kept = [
        scrub(word) if scrub(word) in clean else word.partition("=")[0] + "=" if "=" in word else HIDDEN
        for word in words
    ]
    env, launcher = len(action.env), len(action.env) + len(action.launcher)
    argv = tuple(kept[launcher:])
    head = (scrub(action.program), *[name for name in action.head[1:] if name in argv[1:]])
    return action._replace(env=tuple(kept[:env]), launcher=tuple(kept[env:launcher]), argv=argv, head=head)


def shown_folder(folder: str) -> str:
    """Empty for the root, and for a place outside the project."""
    return "" if folder in ("", OUTSIDE) else shown(folder)


def shown_words(words: Iterable[str], branch: str = "") -> tuple[str, ...]:
    found, before = [], ""
    for word in words:
        found.append(shown(word, "" if "=" in before else before, branch))
        before = word
    return tuple(found)


def shown(word: str, before: str = "", branch: str = "") -> str:
    """`before` is the word ahead of it, or the name of the variable or option whose value it is."""
    word = word.replace(ROOT + "/", "").replace(ROOT, ".")
    name, equals, value = word.partition("=")
    if equals and (is_flag(name) or is_assignment(word)):
        return f"{shown(name)}={_shown_value(name, value, branch)}"
    if before == "eval" and (inner := re.fullmatch(r"\$\(((?:[\w./-]{1,40} ?){1,4})\)", word)):
        return f'"$({inner[1]})"' if _is_plain(inner[1].replace(" ", "-")) else HIDDEN
    if not is_flag(word) and (placeholder := _placeholder(word, before, branch)):
        return placeholder
    if not _is_plain(word):
        return HIDDEN
    return shape(word) if "/" in word and "$" not in word else word


def _shown_value(name: str, value: str, branch: str) -> str:
    if name == "PATH" and re.fullmatch(r"[\w./${}:<>~-]{1,120}", value.replace("Program Files", "P")):
        return f'"{scrub(value)}"' if " " in value else scrub(value)
    if not is_flag(name) and not re.fullmatch(_SETTING, value):
        return HIDDEN
    return shown(value, name, branch) if value else ""


def _placeholder(word: str, before: str, branch: str) -> str:
    is_value = is_flag(before) or before.isupper() or before.startswith("TF_")
    if not word:
        return "''"
    if is_value and (is_secret_name(before) or re.search(_MAY_BE_SECRET, before)):
        return HIDDEN
    if (word == branch and word not in ("main", "master")) or (
        before in ("origin", "upstream", "-b") and word != "HEAD"
    ):
        return "<branch>"
    of_the_day = is_value and re.search(_TAKES_A_VALUE_OF_THE_DAY, before)
    if word.isdecimal():
        return "" if (is_value or before == "use") and not of_the_day else "<n>"
    return HIDDEN if of_the_day or re.fullmatch(_OF_THE_DAY, word) else ""


def _is_plain(word: str) -> bool:
    """Neither a sentence in disguise, nor an address, nor a secret."""
    parts = [len(re.findall(r"[^\W\d_]{2,}", name)) for name in word.split("/")]
    if max(parts) > _NAME_PARTS or sum(parts) > 2 * _NAME_PARTS:
        return False
    return bool(re.fullmatch(_WORD, word)) and not re.search(_ADDRESS, word) and scrub(word) == word
