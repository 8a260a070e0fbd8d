import json
import os
import re
import time
from collections.abc import Callable
from typing import Any

import click

from hotstove.base.errors import UsageError
from hotstove.base.globs import expand_braces
from hotstove.base.paths import relative_to
from hotstove.base.text import encodable
from hotstove.cli.options import F, current_store, json_option
from hotstove.cli.output import print_json, say, warn
from hotstove.clients import session_variables
from hotstove.features.friction import broker
from hotstove.features.friction.entries import SUPERVISOR, canonical
from hotstove.features.friction.messages import INTENT_SECONDS
from hotstove.features.friction.settings import FrictionOff

SECTION = "Agents"

_files_option = click.option(
    "--files",
    "--modified-files",
    "lists",
    multiple=True,
    metavar="PATHS",
    help="The same as PATHS. Commas may separate them.",
)


@click.group("signal")
def command() -> None:
    """Tell friction mode what it cannot observe.

    An agent is named after its branch, unless --agent says otherwise. While friction mode is off, a
    signal records nothing, says so and exits 0.
    """


def _common(agent_help: str = "Who says so.") -> Callable[[F], F]:
    def decorate(function: F) -> F:
        function = click.option("--spec", metavar="ID", help="The spec that the agent works on.")(function)
        agent = click.option("--agent", metavar="NAME", help=f"{agent_help} Default: this branch.")
        return agent(json_option(function))

    return decorate


@command.command("intent")
@click.argument("paths", nargs=-1)
@_files_option
@click.option("--summary", default="", help="What the edits are for.")
@click.option(
    "--valid-for-seconds",
    "--valid-for",
    type=click.IntRange(1, INTENT_SECONDS),
    default=900,
    show_default=True,
    help="When it expires.",
)
@_common()
def intent(paths: tuple[str, ...], lists: tuple[str, ...], **given: Any) -> None:
    """Claim the files, folders or globs that you are about to edit."""
    if not (claimed := _paths(*paths, *lists)):
        raise UsageError("No file is named.", "Name the files, folders or globs that you mean to edit.")
    _send("intent", files=claimed, **given)


@command.command("status")
@click.argument("words", nargs=-1, metavar="[STATUS] [PATHS]...")
@click.option("--status", help="The same as STATUS. Default: working.")
@_files_option
@_common()
def status(**given: Any) -> None:
    """Say how the work stands, and which files it has modified."""
    _progress("status", "working", **given)


@command.command("blocked")
@click.argument("words", nargs=-1, metavar="[NEEDS]")
@click.option("--needs", default="", help="The same as NEEDS.")
@click.option("--from", "source", default="", metavar="NAME", help="Whom you wait on.")
@_common()
def blocked(words: tuple[str, ...], needs: str, source: str, **given: Any) -> None:
    """Say what you need. The wait lasts until your next artifact or commit."""
    needs = " ".join([needs, *words]).strip()
    if not (needs or source.strip()):
        raise UsageError("It does not say what you wait for.", "Give NEEDS, --from NAME or both.")
    given["from"] = source
    _send("blocked", needs=needs, **given)


@command.command("artifact")
@click.argument("words", nargs=-1, metavar="[STATUS] [PATHS]...")
@click.option("--status", help="The same as STATUS. Default: done.")
@_files_option
@_common()
def artifact(**given: Any) -> None:
    """Say that you delivered something, which ends a wait, and which files it modified."""
    _progress("artifact", "done", **given)


@command.command("feedback")
@click.argument("words", nargs=-1, metavar="[ERRORS]...")
@click.option("--errors", "--error", multiple=True, help="The same as one of ERRORS.")
@click.option("--from", "source", default=SUPERVISOR, show_default=True, metavar="NAME", help="Who gives it.")
@_common("Who gets it.")
def feedback(words: tuple[str, ...], errors: tuple[str, ...], source: str, **given: Any) -> None:
    """Send an agent's work back, which counts as one recovery cycle."""
    given["from"] = source
    _send("feedback", errors=[*errors, *words], **given)


@command.command("verified")
@click.argument("words", nargs=-1, metavar="[MESSAGE]")
@click.option("--message", default="", help="The same as MESSAGE.")
@click.option(
    "--verified-by", "--by", default=SUPERVISOR, show_default=True, metavar="NAME", help="Who checked."
)
@_common("Whose work passed.")
def verified(words: tuple[str, ...], message: str, **given: Any) -> None:
    """Accept an agent's work, which ends its cycles of feedback."""
    _send("verified", message=" ".join([message, *words]).strip(), **given)


@command.command("learn")
@click.argument("category")
@click.argument("title")
@click.argument("body_json")
@_common()
def learn(body_json: str, **given: Any) -> None:
    """Publish a judgement that you are sure of.

    \b
    CATEGORY                 fields of BODY_JSON
    recurring_failure_shape  shape, instances (3 or more, each with a branch_id; 2 or more branches)
    doc_gap                  convention, evidence_paths, suggestion
    adr_drift                decision_area, observed_pattern, candidate_adr_title
    scope_mistake            branches (2 or more), shared_files, suggestion
    tooling_friction         friction, occurrences (2 or more), suggestion

    Any other category is kept under Other learnings. A near-duplicate within a session is dropped.
    """
    try:
        body = json.loads(body_json)
        canonical(body)  # Refuses NaN, which no message could carry.
    except (ValueError, RecursionError) as error:
        raise UsageError(f"BODY_JSON is not JSON: {error}.", "Give one object, in single quotes.") from error
    if not isinstance(body, dict):
        raise UsageError("BODY_JSON is not an object.", "`hotstove signal learn --help` lists the fields.")
    _send("learning", body=body, **given)


def _progress(
    kind: str, usual: str, words: tuple[str, ...], status: str | None, lists: tuple[str, ...], **given: Any
) -> None:
    if status is None and words and not _is_path(words[0]):
        status, words = words[0], words[1:]
    _send(kind, status=status or usual, modified_files=_paths(*words, *lists), **given)


def _is_path(word: str) -> bool:
    return os.path.isfile(word) or bool(re.fullmatch(r"\S*[./\\]\w\S*", word))


def _paths(*given: str) -> list[str]:
    """From the top of the worktree, wherever in it the command runs."""
    root = current_store().project.root
    words = [each for word in given for each in expand_braces(word)]
    parts = [part for word in words for part in ([word] if os.path.exists(word) else word.split(","))]
    names = [name for part in parts if (name := part.strip())]
    paths = [os.path.realpath(name.replace("\\", "/")) for name in names]
    return ["." if path == root else relative_to(path, root) for path in paths]


def _send(kind: str, agent: str | None, spec: str | None, as_json: bool, **payload: Any) -> None:
    store = current_store()
    session = next(filter(None, map(os.environ.get, session_variables())), "")
    name = store.project.branch or store.project.label if agent is None else agent
    message = {
        "type": f"agent.{kind}",
        "agent_id": name,
        "payload": payload | ({"spec_id": spec} if spec else {}),
    }
    data = encodable(json.dumps(message, ensure_ascii=False)).encode()
    try:
        kept = broker.publish(store, data, time.time(), session, own=agent is None)
        refusal = "" if kept else "Not recorded: this session has one much like it."
    except FrictionOff as off:  # A team's shared script must also run for those who have not opted in.
        refusal = str(off)
    if refusal:
        warn(refusal)
    if as_json:
        print_json({"type": message["type"], "agent_id": name, "recorded": not refusal})
    elif not refusal:
        say(f"Recorded {kind} for {name}.")
