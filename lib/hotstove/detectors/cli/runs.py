"""Shell calls as the rules see them: relative to the project, without secrets, and small."""

import posixpath
import re

from msgspec.structs import replace

from hotstove.base.redact import scrub
from hotstove.base.text import clip, one_line
from hotstove.detectors.cli.records import ROOT, Attempt, Run, Slip
from hotstove.detectors.cli.results import portable
from hotstove.model.events import Call
from hotstove.shell.blame import is_inline
from hotstove.shell.commands import is_absolute, spoken_text
from hotstove.shell.failure import Failure
from hotstove.shell.programs import head
from hotstove.shell.steps import Step, steps

_KEPT_WORDS = 48
_KEPT_CHARS = 120
_READ_CHARS = 600  # Of a word of the call in hand, which is not stored.
_PREVIEW_CHARS = 200


def excerpt(command: str) -> str:
    return clip(one_line(scrub(spoken_text(command)[: 4 * _PREVIEW_CHARS])), _PREVIEW_CHARS)


def run_of(step: Step, call: Call, root: str) -> Run:
    words = tuple([_word(word, root) for word in step.words[:_KEPT_WORDS]])
    start = len(step.words) - len(step.argv)
    target = portable(step.folder)
    folder = posixpath.normpath(target if is_absolute(target) else posixpath.join(portable(call.cwd), target))
    return Run(
        call=call.id,
        words=words,
        start=start,
        head=head(words[start:]),
        acts=step.acts,
        folder=(folder + "/").removeprefix(root + "/").rstrip("/")
        if (folder + "/").startswith(root + "/")
        else "/elsewhere",
        moved=bool(step.folder),
        globs=bool(step.globs),
        inline=is_inline(step),
        heredoc=step.heredoc,
        multiline=any("\n" in word for word in step.argv),
        piped=step.piped,
    )


def kept(run: Run) -> Run:
    """Small enough to store."""
    return replace(run, words=tuple([word[:_KEPT_CHARS] for word in run.words]), folder=scrub(run.folder))


def attempt_of(call: Call, found: list[Step], root: str, clean: bool) -> Attempt:
    return Attempt(
        runs=[run_of(step, call, root) for step in found],
        clean=clean,
        background=call.status == "background" or any(step.joiner == "&" for step in found),
        multiline=_spans_lines(found),
        seconds=call.time - call.started,
        branch=call.branch,
        echo=call.output[:300].partition("\n")[0],
    )


def slip_of(call: Call, failure: Failure, root: str, trail: list[str]) -> Slip:
    found = steps(call.command)
    text = " ".join(" ".join(failure.step.argv).split())
    before = (
        re.search(rf"[\w-]+[^\w-]{{1,4}}(?={re.escape(failure.word)}(?![\w-]))", text[:2000])
        if failure.word
        else None
    )
    return Slip(
        run=kept(run_of(failure.step, call, root)),
        kind=failure.kind,
        phrase=failure.phrase,
        cause=scrub(failure.cause),
        family=scrub(failure.family),
        word=_word(failure.word, root)[:_KEPT_CHARS],
        lead=scrub(before[0])[-40:] if before else "",
        turn=call.turn,
        started=call.started,
        time=call.time,
        command=excerpt(call.command),
        preview=clip(one_line(scrub(failure.line)), _PREVIEW_CHARS),
        trail=trail,
        heads=[tuple([scrub(name)[:40] for name in step.head]) for step in found[:12]],
        multiline=_spans_lines(found),
        oddities=("!" if "\\!" in call.output and "\\!" not in call.command else "")
        + ("\\" if "\\\\" in call.command else ""),
    )


def _spans_lines(found: list[Step]) -> bool:
    return any(step.joiner == "\n" for step in found[:-1])


def _word(word: str, root: str) -> str:
    path = portable(word)
    if root and (path + "/").startswith(root + "/"):
        word = ROOT + path[len(root) :]
    return word if word.isalpha() and len(word) < 16 else scrub(word[: 2 * _READ_CHARS])[:_READ_CHARS]
