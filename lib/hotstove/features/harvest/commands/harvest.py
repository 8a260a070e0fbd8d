import time

import click
from msgspec import Struct

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.cli.options import current_store, json_option
from hotstove.cli.output import at_terminal, print_json, say, warn
from hotstove.clients.claude.plugins import read_plugin
from hotstove.common.remotes import main_remote
from hotstove.core.storage.store import Store
from hotstove.features.harvest import approval, drafts, harvest, merges, publishing
from hotstove.features.harvest.harvest import BlockedDraft, HarvestPlan, HarvestScope, Ready

SECTION = "Sharing"


class HarvestReport(Struct):
    drafts: list[dict[str, object]] = []
    blocked: list[BlockedDraft] = []
    notes: list[str] = []
    digest: str = ""
    approved: bool = False
    published: list[str] = []
    settled: list[str] = []


@click.command("harvest")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="Of the plugins, take only the one installed in DIR. By default, all that have lessons.",
)
@click.option("--no-project", is_flag=True, help="Leave AGENTS.md alone.")
@click.option("--keep", is_flag=True, help="Link a published lesson to its issue instead of removing it.")
@click.option("--inspected", metavar="URL|absent", help="Record what became of an uncertain attempt.")
@click.option("--dry-run", is_flag=True, help="Stop at the drafts.")
@json_option
def command(
    ids: tuple[str, ...],
    plugins: tuple[str, ...],
    no_project: bool,
    keep: bool,
    inspected: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Turn lessons into plugin issues and a pull request for AGENTS.md.

    It writes local drafts, which you may reword, and shows those that pass the privacy check. Nothing is
    published until you reply `approve <digest>`: at the terminal, or as a prompt to your agent, which then
    runs the same command again. A lesson whose drafts are all published is removed. One that is in a pull
    request stays until a later harvest finds that merged.
    """
    if ids[:1] == ("approve",):
        remedy = "Run `hotstove harvest` at a terminal and type it when asked, or send it to your agent."
        raise UsageError("An approval is not an argument.", remedy)
    if inspected is not None and dry_run:
        raise UsageError("--inspected writes to the journal.", "Leave out --dry-run.")
    store, report = current_store(), HarvestReport()
    scope = HarvestScope([read_plugin(directory) for directory in plugins], list(ids), not no_project)
    try:
        if inspected is not None:
            publishing.record_inspection(store, inspected, time.time())
            _settle(store, keep, report, as_json)
            (warn if as_json else say)("Recorded. Harvest again to go on.")
        else:
            _harvest(store, scope, keep, dry_run, report, as_json)
    finally:
        if as_json:  # Also after a failure, since it holds the URLs.
            print_json(report)
    if report.blocked:
        click.get_current_context().exit(1)


def _harvest(
    store: Store, scope: HarvestScope, keep: bool, dry_run: bool, report: HarvestReport, as_json: bool
) -> None:
    def published(url: str) -> None:
        report.published.append(url)
        (warn if as_json else say)(f"Published {url}")

    notes = merges.awaited(store) if dry_run else _follow_merges(store, keep, report, as_json)
    with publishing.exclusive(store):
        if not dry_run:
            publishing.require_certainty(store)
        plan = harvest.plan(store, scope)
    plan.notes += notes
    report.drafts = [_described(store, each) for each in plan.ready]
    report.blocked, report.notes, report.digest = plan.blocked, plan.notes, plan.digest
    if not as_json:
        _show(store, plan)
    if dry_run:
        publishing.require_certainty(store)  # An approval given now would not be acted on.
        if plan.ready and not as_json:
            say(f"To publish all of this, the owner replies exactly: {approval.phrase(plan.digest)}")
        return
    if plan.ready:
        _require_approval(store, plan, may_ask=not as_json)
        report.approved = True
        publishing.publish(store, scope, plan.digest, keep, time.time(), published)
    _settle(store, keep, report, as_json)


def _follow_merges(store: Store, keep: bool, report: HarvestReport, as_json: bool) -> list[str]:
    """Before the new drafts, since this must not wait for their approval. Returns notes."""
    with publishing.exclusive(store):
        any_ended, problems = merges.follow(store, time.time())
    if any_ended:
        _settle(store, keep, report, as_json)
    return problems


def _require_approval(store: Store, plan: HarvestPlan, may_ask: bool) -> None:
    now, phrase = time.time(), approval.phrase(plan.digest)
    if approval.is_remembered(store, plan.marks, now) or approval.in_transcripts(store, plan.digest, now):
        return
    if not may_ask or not at_terminal() or approval.in_agent_shell():
        raise HotstoveError(
            "Nothing was published: these drafts await the owner's approval.",
            f"The owner replies exactly `{phrase}` as a prompt; then run this again. "
            "At a terminal that no agent started, and without --json, it asks for the reply itself.",
        )
    reply = click.prompt(f"To publish all of this, type `{phrase}`", default="", show_default=False)
    if not approval.is_reply(reply, plan.digest):
        raise HotstoveError("Nothing was published: that is not the approval.", "The drafts are kept.")


def _settle(store: Store, keep: bool, report: HarvestReport, as_json: bool) -> None:
    lines = [line for line in publishing.settle(store, keep, time.time()) if line not in report.settled]
    report.settled += lines
    for line in [] if as_json else lines:
        say(line)


def _described(store: Store, ready: Ready) -> dict[str, object]:
    draft = ready.draft
    return {
        "path": drafts.path(store, draft),
        "to": ready.repository or draft.to,
        "lessons": draft.lessons,
        "title": draft.title,
        "body": draft.body,
    }


def _show(store: Store, plan: HarvestPlan) -> None:
    remote = main_remote(store.project) or "a remote, which the project does not have yet"
    for number, each in enumerate(plan.ready, 1):
        what = (
            f"an issue for {each.repository}"
            if each.repository
            else f"AGENTS.md, by pull request on {remote}"
        )
        say(f"Draft {number} of {len(plan.ready)}: {what}\nFile: {drafts.path(store, each.draft)}\n")
        # Indented, so that a draft cannot pass itself off as the command's own words.
        say("\n".join(f"    {line}".rstrip() for line in each.draft.text.split("\n")) + "\n")
    for blocked in plan.blocked:
        say(f"Blocked: a draft holds {' and '.join(blocked.reasons)}. Reword {blocked.path}")
    for note in plan.notes:
        say(note)
    if not plan.ready and not plan.blocked:
        say("There is nothing to draft.")
