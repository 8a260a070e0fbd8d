import os
import time

import click
import msgspec

from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.project import find_project
from hotstove.base.text import counted, one_line
from hotstove.cli.options import dry_run_option, json_option
from hotstove.cli.output import at_terminal, date, print_json, say, warn
from hotstove.core.storage.opening import check_root
from hotstove.features.backup import archive, loading, saving
from hotstove_installers import registration

SECTION = "Set-up"


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False))
@click.option("--load", is_flag=True, help="Merge FILE into this machine, after a preview.")
@click.option("-y", "--yes", is_flag=True, help="With --load: do not ask.")
@dry_run_option
@json_option
def command(file: str, load: bool, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Save everything to FILE, or load such a file.

    FILE holds the lessons, decisions, history and guards of every project, the machine's lessons, and your
    settings. Keep it private. Loading adds what is missing here and replaces nothing.
    """
    if yes and not load:
        raise UsageError("Only --load asks anything.", "Give --load too, or leave out --yes.")
    check_root(find_project(os.getcwd()))
    _load(file, yes, dry_run, as_json) if load else _save(file, dry_run, as_json)


def _save(file: str, dry_run: bool, as_json: bool) -> None:
    saved = saving.save(file, time.time(), dry_run)
    for line in (*saved.notes, *saved.problems):
        warn(line)
    if as_json:
        print_json(msgspec.to_builtins(saved) | {"dry_run": dry_run})
    else:
        parts = {
            "project": saved.projects,
            "lesson": saved.lessons,
            "guard": saved.guards,
            "setting": saved.settings,
        }
        listed = ", ".join(counted(count, noun) for noun, count in parts.items())
        say(f"{'Would save' if dry_run else 'Saved'} to {file}: {listed}.")
    click.get_current_context().exit(1 if saved.problems else 0)


def _load(file: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    with archive.unpacked(file) as (manifest, folder):
        preview, done, loaded = loading.preview(manifest, folder, time.time()), [], False
        if not as_json:
            _show(preview)
        try:
            if not dry_run:
                if not yes:
                    _ask(as_json)
                done, loaded = loading.load(manifest, folder, time.time()), True
                done += _register()
        finally:
            if as_json:
                print_json(msgspec.to_builtins(preview) | {"loaded": loaded, "done": done})
    if not as_json:
        say("Dry run: nothing was loaded." if dry_run else "\n".join([f"Loaded {file}.", *done]))


def _ask(as_json: bool) -> None:
    if as_json or not at_terminal():
        raise HotstoveError("Nothing was loaded: there is no terminal to ask in.", "Give --yes.")
    if not click.confirm("Load these?"):
        raise HotstoveError("Nothing was loaded.", "Run it again when you agree with the preview.")


def _register() -> list[str]:
    """Guards and some settings need a hook that is registered only while it is in use."""
    lines = registration.refresh()
    is_installed = registration.takes_effect(find_project(os.getcwd()).root)
    return lines + ["Lessons and guards take effect once you run `hotstove install`."] * (not is_installed)


def _show(preview: loading.BackupPreview) -> None:
    say(f"A backup of {date(preview.created)}.")
    for each in preview.stores:
        counts = {"new lesson": len(each.lessons), "decision": each.decisions, "guard": len(each.guards)}
        parts = [counted(count, noun) for noun, count in counts.items() if count] + ["history"] * each.history
        say(f"{one_line(each.project)}: {', '.join(parts) or 'nothing new'}")
        for text in each.guards:
            say(f"  + guard: {one_line(text)}")
        for id in each.differing:
            say(f"  {id} has other words here, which stay.")
    for name, value in preview.settings.items():
        say(f"+ setting {name} = {msgspec.json.encode(value).decode()}")
    for line in (*preview.features, *preview.notes):
        say(one_line(line))
