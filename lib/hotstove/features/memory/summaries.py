"""What a reply comes to. Most begin "Done. All tests pass. Here's a summary:", and then say it."""

import re
from collections.abc import Iterator

from hotstove.base.redact import scrub
from hotstove.base.text import clip, fold, is_unspaced, one_line, start_of, words
from hotstove.core.similarity import FUNCTION_WORDS, terms
from hotstove.shell.commands import message_words
from hotstove.shell.parse import parse

SUMMARY_CHARS = 200
CONCLUSION_CHARS = 240
_SUBJECT_CHARS = 100
_READ_CHARS = 2000
_ENOUGH_CHARS = 110
# The vocabulary of a sign-off: true of most sessions, and so news about none.
SIGN_OFF = """
    accomplished addressed ahead already anything applied asked awesome background branch build builds change
    changed changes check checks ci clean cleanly code commit commits committed compile compiles complete
    completed completely confirmed cool correct correctly created date deletion deletions done else error
    errors everything exactly excellent exit expected fail failures file files finally fine finished five
    fix fixed fixes four full fully git glad go good got great green happy help hook hooks implementation
    implemented input insertion insertions issue issues know last left let lint linting look looks made
    main master merged modified more need needed next no not nothing ok okay origin overview pass passed
    passes passing perfect pr pre previous proceed push pushed ran ready remote requested resolved response
    result results right run set sounds status step steps succeeded succeeds success successful
    successfully suite summary sure task tasks test tests thanks three tree two type typecheck typechecks
    understood update updated verification verified waiting warnings welcome work working works yes zero"""
_EMPTY_WORDS = FUNCTION_WORDS | frozenset(SIGN_OFF.split())
_DEEDS = ("added", "fixed", "removed", "renamed", "reverted", "updated")
_VAGUE_WORDS = (
    "asked change changes code error errors everything file files issue issues requested successfully"
)
_VAGUE = frozenset(_VAGUE_WORDS.split())
# Plans, offers and the client's own notices report nothing that happened.
_NO_REPORT = (
    *("let me", "let's", "now let", "now i", "i'll", "i will", "i'm going", "i need to", "next,", "first,"),
    *("want me", "would you", "do you", "shall i", "should i", "if you", "feel free", "please "),
    *("api error", "you've hit your", "prompt is too long", "invalid api key", "credit balance"),
    *("failed to authenticate", "waiting for", "that's just", "sorry"),
)
_LEAD_INS = ("here's a", "here's what", "here is a", "here is what", "summary of")
_QUOTED_SHARE = 0.8


def without_quotations(reply: str, shown: list[str]) -> str:
    """Without the sentences that repeat an observation which was `shown`, or that name the block.

    Otherwise a reply that recalls one would be observed in turn, and old news would never age.
    """
    if not shown and "prior observation" not in reply.lower():
        return reply
    quoted = [terms(sentence) for text in shown for sentence in _sentences(text)]
    whole = [terms(text) for text in shown]

    def repeats(sentence: str) -> bool:
        own = terms(sentence)
        is_part = len(own) > 2 and any(len(own & each) >= _QUOTED_SHARE * len(own) for each in whole)
        holds_one = any(len(own & each) >= _QUOTED_SHARE * len(each) > 2 for each in quoted)
        return (
            is_part or holds_one or (bool(own) and own in quoted) or "prior observation" in sentence.lower()
        )

    pieces = re.split(r"(?<=[.!?] )|(?<=[.!?][\"”] )|(?<=[。\n])", start_of(reply.lstrip(), _READ_CHARS))
    return "".join("\n" * piece.endswith("\n") if repeats(piece) else piece for piece in pieces)


def first_line(reply: str) -> str:
    line = scrub(start_of(reply.lstrip(), _READ_CHARS).partition("\n")[0])
    return clip(one_line(line), SUMMARY_CHARS)


def conclusion(reply: str) -> str:
    """The first sentences that report something, or nothing."""
    head, cut, _ = scrub(start_of(reply.lstrip(), _READ_CHARS)).partition(
        "\n[...]\n"
    )  # As head_and_tail cuts.
    sentences = _sentences(f"{head.rpartition(' ')[0]}…" if cut else head)
    reports = [(each, _news(each)) for each in map(_without_lead_in, sentences)]
    slight = [each for each, news in reports if (news >= 1 and each.count(" ") >= 2) or _names_a_deed(each)]
    chosen = ""
    for sentence in [each for each, news in reports if news >= 2] or slight[:1]:
        if len(chosen) >= _ENOUGH_CHARS:
            break
        chosen += sentence if not chosen else f" {sentence}" if chosen[-1] in ".!:。" else f"; {sentence}"
    return clip(chosen.rstrip(":"), CONCLUSION_CHARS)


def commit_subject(command: str) -> str:
    """An agent's shortest account of its work is often the subject that it gives a commit."""
    for simple in reversed(parse(command).commands):
        messages = message_words(simple.words)
        if messages and {"git", "commit"} <= {word.text for word in simple.words[:5]}:
            message = messages[0].text.removeprefix("--message=")
            if message.startswith("$(cat <<"):
                message = message.partition("\n")[2]
            return "" if message.startswith(("$", "`")) else clip(first_line(message), _SUBJECT_CHARS)
    return ""


def substance(text: str) -> float:
    """How many words set it apart. Counts and hashes do not, and a CJK letter is part of a word."""
    distinct = {word for word in words(fold(text)) if word not in _EMPTY_WORDS and not _is_serial(word)}
    return sum(0.3 if is_unspaced(word[0]) else 1 for word in distinct)


def _is_serial(word: str) -> bool:
    return word[0].isdigit() or (len(word) >= 7 and not word.strip("0123456789abcdef"))


def _news(sentence: str) -> float:
    if sentence.endswith(("?", "？")) or _begins(sentence, _NO_REPORT):
        return 0
    # "PR created: <link>" and "Pushed to `origin/topic`" say where, and not what.
    return substance(
        " ".join(word for word in sentence.split() if "://" not in word and "origin/" not in word)
    )


def _names_a_deed(sentence: str) -> bool:
    """As "Fixed the build." does in a sign-off's words, and "Fixed the issue." does not."""
    verb, *rest = [word for word in words(fold(sentence)) if word not in FUNCTION_WORDS] or [""]
    return verb in _DEEDS and not _VAGUE.issuperset(rest) and not sentence.endswith("?")


def _without_lead_in(sentence: str) -> str:
    return sentence.partition(": ")[2] if _begins(sentence, _LEAD_INS) else sentence


def _begins(sentence: str, starts: tuple[str, ...]) -> bool:
    return sentence.lower().replace("’", "'").startswith(starts)


def _sentences(reply: str) -> Iterator[str]:
    """Of the prose, without Markdown's marks. Code, tables and quotations may be anyone's words."""
    fenced = False
    for line in map(one_line, reply.splitlines()):
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and not line.startswith(("|", ">", "<")):
            prose = _plain(line)
            for end in (". ", "! ", "? ", "。"):
                prose = prose.replace(end, end + "\n")
            for abbreviation in ("e.g. ", "i.e. ", " vs. "):
                prose = prose.replace(abbreviation + "\n", abbreviation)
            yield from filter(None, map(str.strip, prose.split("\n")))


def _plain(line: str) -> str:
    line = "`".join(
        part if index % 2 else part.replace("**", "") for index, part in enumerate(line.split("`"))
    )
    marker, _, rest = line.partition(" ")
    while rest and _is_marker(marker):
        line = rest
        marker, _, rest = line.partition(" ")
    while "](" in line:
        before, _, after = line.partition("](")
        head, _, label = before.rpartition("[")
        line = head + label + after.partition(")")[2]
    return line


def _is_marker(word: str) -> bool:
    """A bullet, a heading's hashes, an emoji or an item's number."""
    numbered = word[:-1].isdigit() and word.endswith((".", ")"))
    return numbered or not any(char.isalnum() or char == "`" for char in word)
