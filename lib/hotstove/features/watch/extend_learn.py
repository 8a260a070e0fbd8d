"""`learn --watch` and `learn --unwatch`."""

import os
import time
from typing import Any

import click

from hotstove.base.errors import UsageError
from hotstove.cli.options import current_store, together
from hotstove.cli.output import print_json, say, warn
from hotstove.clients import session_variables
from hotstove.core.storage.store import Store
from hotstove.features.watch import markers, signals

_WHAT = "Reverts and failed calls are noted, and suggested as a lesson at most once per session."


_options = together(
    click.option(
        "--session", metavar="ID", help="The session to watch or unwatch, if not the one this runs in."
    ),
    click.option("--unwatch", is_flag=True, help="Stop watching, and drop what was noted."),
    click.option(
        "--watch",
        is_flag=True,
        help="Note reverts and failed calls as they happen: in this session or, from a plain terminal, "
        "in every session of the project.",
    ),
)
_OTHER_USES = ("all_projects", "folder", "accept", "reword", "echoing")


def extend(command: click.Command) -> None:
    usual = command.callback
    assert usual

    def run(watch: bool, unwatch: bool, session: str | None, **options: Any) -> None:
        if not (watch or unwatch):
            if session is not None:
                raise UsageError("--session says whom to watch.", "Add --watch or --unwatch.")
            usual(**options)
        elif (watch and unwatch) or any(options[name] for name in _OTHER_USES):
            raise UsageError("--watch and --unwatch go only with --session and --project.", "Run it alone.")
        else:
            store = current_store(options["project"])
            _switch(store, watch, session, options["dry_run"], options["as_json"], time.time())

    _options(command).callback = run


def _switch(store: Store, on: bool, named: str | None, dry_run: bool, as_json: bool, now: float) -> None:
    own = next(filter(None, (os.environ.get(name, "").strip() for name in session_variables())), "")
    session = (named or "").strip() or own
    # Falling back to the whole project would watch sessions that nobody asked about.
    if not session and (named is not None or os.environ.get("CLAUDE_CODE_ENTRYPOINT")):
        raise UsageError("This session's id is not known.", "Give it with --session ID.")
    if on:
        if not dry_run:
            markers.write(store, session, markers.client_pid() if session and session == own else 0, now)
        whom = f"session {session} only" if session else f"every session of {store.project.label}"
        verb = "Would watch" if dry_run else "Watching"
        message = f"{verb} {whom}, until you run `hotstove learn --unwatch`. {_WHAT}"
        if not store.config.learn.enabled:
            warn("learn.enabled is false, so the hooks will record nothing.")
    else:
        message = _stop(store, session, dry_run)
    if as_json:
        scope = "session" if session else "project"
        print_json({"watching": markers.covers(store, session or "any"), "scope": scope, "session": session})
    else:
        say(message)


def _stop(store: Store, session: str, dry_run: bool) -> str:
    whom = f"session {session}" if session else store.project.label
    if dry_run:
        return f"Would stop watching {whom}."
    removed = markers.remove(store, session or None)
    signals.discard(store, session or None)
    if markers.covers(store, session):
        return "The whole project is still watched. Run `hotstove learn --unwatch` in a plain terminal."
    return f"Stopped watching {whom}, and dropped its signals." if removed else f"Was not watching {whom}."
