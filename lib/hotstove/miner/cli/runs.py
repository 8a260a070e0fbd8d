"""Shell calls as the rules see them: relative to the project, without secrets, and small."""

import re
import shlex
from functools import lru_cache

from msgspec.structs import replace

from hotstove.base.paths import portable
from hotstove.base.redact import MASK, scrub
from hotstove.base.text import clip, one_line
from hotstove.core.events import Call
from hotstove.miner.cli.records import ROOT, Attempt, PendingFailure, Run, hint
from hotstove.miner.shell import signs
from hotstove.miner.shell.blame import is_inline
from hotstove.miner.shell.failure import Failure
from hotstove.miner.shell.provenance import is_verdict
from hotstove.miner.shell.windows import has_lost_backslashes
from hotstove.shell.commands import joined, spoken_text
from hotstove.shell.parse import parse
from hotstove.shell.programs import head
from hotstove.shell.steps import Step, steps

_KEPT_WORDS = 48
_KEPT_CHARS = 120
_READ_CHARS = 600  # Of a word of the call in hand, which is not stored.
_PREVIEW_CHARS = 200
_ELSEWHERE = "/elsewhere"
_HINTS = 12
_ADVISES = r"(?i)\b(run|running|use|try|pass|passing|set|setting|with|using|add|need)\b"
_HINTED = r"""(?<![\w-])(--?[a-zA-Z][\w-]*)|\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)|[`'"]([a-z][\w-]* [\w:-]+)"""


@lru_cache(maxsize=64)
def excerpt(command: str) -> str:
    return clip(one_line(scrub(spoken_text(command)[: 4 * _PREVIEW_CHARS])), _PREVIEW_CHARS)


def run_of(step: Step, call: Call, root: str) -> Run:
    words = _gated([_rooted(word[:_READ_CHARS], root) for word in step.words[:_KEPT_WORDS]])
    start = min(len(step.words) - len(step.argv), len(words) - 1)
    return Run(
        call=call.id,
        words=words,
        start=start,
        head=step.head if words == step.words else head(words[start:]),
        acts=step.acts,
        folder=_folder(step, call, root),
        moved=bool(step.folder),
        globs=bool(step.globs),
        inline=is_inline(step),
        heredoc=step.heredoc,
        multiline=any("\n" in word for word in step.argv),
        piped=step.piped,
    )


def _folder(step: Step, call: Call, root: str) -> str:
    # The record of a call's start can lag behind a `cd` in the call before it.
    stayed = call.cwd_after and "cd " not in call.command and "pushd " not in call.command
    start = portable(call.cwd_after if stayed else call.cwd)
    return _within(joined(start, portable(step.folder) or "."), root)


def _within(folder: str, root: str) -> str:
    return folder[len(root) + 1 :] if (folder + "/").startswith(root + "/") else _ELSEWHERE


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
        source=call.command,
        echo=call.output[:300].partition("\n")[0],
    )


def slip_of(call: Call, failure: Failure, root: str, trail: list[str]) -> PendingFailure | None:
    """None if the word at fault is a secret."""
    found, run = steps(call.command), run_of(failure.step, call, root)
    word, text = scrub(_rooted(failure.word, root))[:_KEPT_CHARS], " ".join(" ".join(run.words).split())
    if MASK in text and word not in text:
        return None
    at = next((match.start() for match in re.finditer(r"[\w./-]+", text) if match[0] == word), 0)
    lead = re.search(r"[\w-]+[^\w-]{1,4}$", text[max(0, at - 40) : at])
    # Script runners echo the command, which names nothing in particular.
    said = "\n".join([line for line in call.output.lower().splitlines() if f" {run.program} " not in line])
    mangled = "\\!" in call.output and "\\!" not in call.command
    if failure.step.program == "cd" and not failure.step.folder and call.cwd_after:
        run.folder = _within(portable(call.cwd_after), root)  # It failed, so the shell is where it was.
    return PendingFailure(
        run=kept(run),
        kind=failure.kind,
        phrase=failure.phrase,
        cause=scrub(failure.cause),
        family=scrub(failure.family),
        word=word,
        lead=lead[0] if lead else "",
        named=[
            word[:_KEPT_CHARS]
            for word in run.argv[1:12]
            if len(word) > 3 and word.lstrip("-").lower() in said
        ],
        turn=call.turn,
        started=call.started,
        time=call.time,
        command=excerpt(call.command),
        preview=clip(one_line(scrub(re.sub(r"\b([A-Z]:)Users\w+", r"\1…", failure.line))), _PREVIEW_CHARS),
        trail=trail,
        programs=[scrub(" ".join(step.head))[:60] for step in found[:12]],
        verdict=is_verdict(call.output),
        lacks=hint(re.split(r"[./]", failure.unseen)[-1]) if failure.kind == signs.MISSING_DEPENDENCY else "",
        hints=_hints(call.output),
        multiline=_spans_lines(found),
        bang=mangled,
        backslashes="\\\\" in call.command,
    )


def _hints(output: str) -> list[str]:
    advice = [line[:400] for line in output[-2000:].splitlines() if re.search(_ADVISES, line)]
    names = ["".join(groups) for line in advice for groups in re.findall(_HINTED, line)]
    return [hint(name) for name in dict.fromkeys(names)][:_HINTS]


def _spans_lines(found: list[Step]) -> bool:
    return any(step.joiner == "\n" for step in found[:-1])


def _rooted(word: str, root: str) -> str:
    if has_lost_backslashes(word):
        return word[:2] + "path"  # The gate would not know the home folder in it.
    path = portable(word)
    return ROOT + path[len(root) :] if root and (path + "/").startswith(root + "/") else word


def _gated(words: list[str]) -> tuple[str, ...]:
    """The words pass the gate together, since it is the flag before it that gives a secret away."""
    plain = " ".join(words)
    if scrub(plain) == plain:
        return tuple(words)
    commands = parse(scrub(shlex.join(words))).commands
    parsed = [word.text for command in commands[:1] for word in (*command.assignments, *command.words)]
    return tuple([scrub(word) for word in parsed]) or (MASK,)
