import json
import os
import time
from collections.abc import Callable
from typing import Any

import click

from hotstove.base.errors import UsageError
from hotstove.base.paths import relative_to
from hotstove.base.text import encodable
from hotstove.cli.options import F, current_store, json_option
from hotstove.cli.output import print_json, say
from hotstove.friction import broker
from hotstove.friction.entries import SUPERVISOR

_FILES = "Files, folders or globs; repeat it or separate them by commas."


@click.group("signal")
def command() -> None:
    """Tell friction mode what it cannot observe.

    An agent is named after its branch, unless --agent says otherwise.
    """


def _common(agent_help: str = "Who says so.") -> Callable[[F], F]:
    def decorate(function: F) -> F:
        function = click.option("--spec", metavar="ID", help="The spec that the agent works on.")(function)
        agent = click.option("--agent", metavar="NAME", help=f"{agent_help} Default: this branch.")
        return agent(json_option(function))

    return decorate


@command.command("intent")
@click.argument("paths", nargs=-1)
@click.option("--files", multiple=True, metavar="PATHS", help=_FILES)
@click.option("--summary", default="", help="What the edits are for.")
@click.option(
    "--valid-for-seconds", type=click.IntRange(min=1), default=900, show_default=True, help="When it expires."
)
@_common()
def intent(paths: tuple[str, ...], files: tuple[str, ...], **given: Any) -> None:
    """Claim the files that you are about to edit."""
    if not (claimed := _paths(paths, files)):
        raise UsageError("No file is named.", "Name the files, folders or globs that you mean to edit.")
    _send("intent", files=claimed, **given)


@command.command("status")
@click.argument("status", default="working")
@click.option("--files", multiple=True, metavar="PATHS", help="Files modified so far.")
@_common()
def status(files: tuple[str, ...], **given: Any) -> None:
    """Say how the work stands, and which files it has modified."""
    _send("status", modified_files=_paths((), files), **given)


@command.command("blocked")
@click.argument("needs", default="")
@click.option("--from", "source", default="", metavar="NAME", help="Whom you wait on.")
@_common()
def blocked(needs: str, source: str, **given: Any) -> None:
    """Say what you need. The wait lasts until your next artifact or commit."""
    if not (needs.strip() or source.strip()):
        raise UsageError("It does not say what you wait for.", "Give NEEDS, --from NAME or both.")
    given["from"] = source
    _send("blocked", needs=needs, **given)


@command.command("artifact")
@click.argument("status", default="done")
@click.option("--files", multiple=True, metavar="PATHS", help="Files modified.")
@_common()
def artifact(files: tuple[str, ...], **given: Any) -> None:
    """Say that you delivered something, which ends a wait."""
    _send("artifact", modified_files=_paths((), files), **given)


@command.command("feedback")
@click.argument("errors", nargs=-1)
@click.option("--from", "source", default=SUPERVISOR, show_default=True, metavar="NAME", help="Who gives it.")
@_common("Who gets it.")
def feedback(errors: tuple[str, ...], source: str, **given: Any) -> None:
    """Send an agent's work back, which counts as one recovery cycle."""
    given["from"] = source
    _send("feedback", errors=errors, **given)


@command.command("verified")
@click.argument("message", default="")
@click.option(
    "--by", "verified_by", default=SUPERVISOR, show_default=True, metavar="NAME", help="Who checked."
)
@_common("Whose work passed.")
def verified(**given: Any) -> None:
    """Accept an agent's work, which ends its cycles of feedback."""
    _send("verified", **given)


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
        body = json.loads(body_json, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"BODY_JSON is not JSON: {error}.", "Give one object, in single quotes.") from error
    if not isinstance(body, dict):
        raise UsageError("BODY_JSON is not an object.", "`hotstove signal learn --help` lists the fields.")
    _send("learning", body=body, **given)


def _paths(whole: tuple[str, ...], lists: tuple[str, ...]) -> list[str]:
    """From the top of the worktree, wherever in it the command runs."""
    root = current_store().project.root
    names = [name.strip() for name in (*whole, *",".join(lists).split(",")) if name.strip()]
    paths = [os.path.realpath(name.replace("\\", "/")) for name in names]
    return ["." if path == root else relative_to(path, root) for path in paths]


def _send(kind: str, agent: str | None, spec: str | None, as_json: bool, **payload: Any) -> None:
    store = current_store()
    session = os.environ.get("CLAUDE_CODE_SESSION_ID") or os.environ.get("CODEX_SESSION_ID", "")
    name = store.project.branch or store.project.label if agent is None else agent
    message = {
        "type": f"agent.{kind}",
        "agent_id": name,
        "payload": payload | ({"spec_id": spec} if spec else {}),
    }
    data = encodable(json.dumps(message, ensure_ascii=False)).encode()
    kept = broker.publish(store, data, time.time(), session, own=agent is None)
    if as_json:
        print_json({"type": message["type"], "agent_id": name, "recorded": kept})
    else:
        say(f"Recorded {kind} for {name}." if kept else "Not recorded: this session has one much like it.")
