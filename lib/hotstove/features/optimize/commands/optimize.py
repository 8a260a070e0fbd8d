import time

import click

from hotstove.base.errors import UsageError
from hotstove.base.text import counted
from hotstove.cli.options import current_store, dry_run_option, json_option
from hotstove.cli.output import date, print_json, print_table, say, warn
from hotstove.common.settings import LocalModelSettings
from hotstove.core.storage.store import Store
from hotstove.features.optimize import agent_file, changes
from hotstove.features.optimize.diagnosis import Diagnosis
from hotstove.features.optimize.proposal import diff, propose

SECTION = "Agents"


@click.command("optimize")
@click.argument("agent")
@click.option("--apply", is_flag=True, help="Write the patch. Once per agent in 7 days.")
@click.option("--rollback", is_flag=True, help="Undo the last --apply.")
@click.option("--history", is_flag=True, help="List what was applied and rolled back.")
@dry_run_option
@json_option
def command(agent: str, apply: bool, rollback: bool, history: bool, dry_run: bool, as_json: bool) -> None:
    """Propose a patch to a subagent's prompt, from its worst runs.

    AGENT has a file in .claude/agents/. The diagnosis goes to stderr and the patch to stdout. Nothing is
    written without --apply.
    """
    if apply + rollback + history > 1:
        raise UsageError("--apply, --rollback and --history exclude each other.", "Give one of them.")
    store = current_store()
    if history:
        _history(store, agent, as_json)
    elif rollback:
        _rollback(store, agent, dry_run, as_json)
    else:
        _propose(store, agent, apply, dry_run, as_json)


def _propose(store: Store, agent: str, apply: bool, dry_run: bool, as_json: bool) -> None:
    proposal = propose(store, agent)
    file = proposal.file
    patch = diff(file.path, file.text, proposal.patched)
    if apply and patch:
        changes.apply(store, proposal, time.time(), dry_run)
    elif apply:
        changes.check_wait(store, file, time.time())
    applied = bool(apply and patch and not dry_run)
    if as_json:
        about = {"agent": file.name, "file": file.path, "diagnosis": proposal.diagnosis}
        print_json(about | {"patch": patch, "reworded": proposal.reworded, "applied": applied})
        return
    _explain(file.name, proposal.diagnosis)
    if not patch:
        found = proposal.diagnosis.advice
        say(
            f"No patch: {file.path} already says this."
            if found
            else "No patch: no failure recurs in its runs."
        )
        return
    if store.config[LocalModelSettings].url and not proposal.reworded:
        warn("The local model gave no usable rewording, so the wording is hotstove's own.")
    _show(patch)
    if applied:
        warn(f"Patched {file.path}. `hotstove optimize {file.name} --rollback` undoes it.")
    else:
        warn(f"Nothing was written. `hotstove optimize {file.name} --apply` writes it.")


def _explain(name: str, diagnosis: Diagnosis) -> None:
    tally = f"{diagnosis.failed} failed and {diagnosis.escalated} handed back"
    warn(f"{name}: {counted(diagnosis.runs, 'recent run')}, {tally}.")
    for run in diagnosis.worst[:5]:
        warn(
            f"  {date(run.time)}  {run.reason}"
            + ("" if run.success is False or run.escalated else ", after failed calls")
        )
    for number, advice in enumerate(diagnosis.advice, 1):
        warn(f"Line {number}: {advice.basis}.")


def _rollback(store: Store, agent: str, dry_run: bool, as_json: bool) -> None:
    file = agent_file.find(store.project.root, agent)
    patch = diff(file.path, file.text, changes.rollback(store, file, time.time(), dry_run))
    if as_json:
        print_json({"agent": file.name, "file": file.path, "patch": patch, "rolled_back": not dry_run})
    else:
        _show(patch)
        warn(f"{'Would roll' if dry_run else 'Rolled'} back the last patch to {file.path}.")


def _history(store: Store, agent: str, as_json: bool) -> None:
    found = changes.history(store, agent_file.find(store.project.root, agent).name)
    if as_json:
        print_json(found)
    else:
        print_table(["When", "Action", "File"], [(date(each.time), each.action, each.file) for each in found])


def _show(patch: str) -> None:
    say(patch.replace("\r\n", "\n").removesuffix("\n"))
