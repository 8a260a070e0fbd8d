"""`learn --watch` and `learn --unwatch`."""

import os

from hotstove.base.errors import UsageError
from hotstove.cli.output import print_json, say, warn
from hotstove.clients import SESSION_VARIABLES
from hotstove.store import Store
from hotstove.watch import markers, signals

_WHAT = "Reverts and failed calls are noted, and suggested as a lesson at most once per session."


def switch(store: Store, on: bool, named: str | None, dry_run: bool, as_json: bool, now: float) -> None:
    own = next(filter(None, (os.environ.get(name, "").strip() for name in SESSION_VARIABLES)), "")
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
