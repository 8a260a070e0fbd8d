"""How the miner and the features join the core: through files with agreed names.

A feature is a folder of features/. Every file below is optional, and none is imported before it is
needed. An `on_*.py` defines one function with the name of the file. Those that set a lower `ORDER`
(50 by default) run first. In a hook, one that raises is logged and does not stop the rest. No hook calls
any while `learn.enabled` is false, and none shows their messages while `learn.maxInject` is 0.

    __init__.py         A docstring, and NEEDS: the features that this one imports.
    settings.py         Subclasses of `Settings`, read as `store.config[TheClass]`. Also `is_on(store)`:
                        while that is false, no hook imports or calls its callbacks. Commands still run.
    migrations/         The steps that make and change its tables: see storage/migrations.py. A new step
                        needs no change outside the folder.
    tables.py           Its SQL, unless one other module holds it all. Also `prune(store, now)`, run
                        daily, and FOLLOW_LESSONS: the tables to merge when a remote changes. Loading
                        a backup merges all but those in NOT_MERGED.
    folders.py          Its folders in the store: FLAT ones hold only files; FOLLOW_LESSONS as above.
    commands/NAME.py    `command`, and the SECTION of --help that lists it, such as "Lessons".
    extend_NAME.py      `extend(command)`, which adds options to another command.
    mcp_tools.py        READING, WRITING and DESTRUCTIVE: tuples of `tool(store, now, ...)`.
    web_routes.py       ROUTES: tuples of a method, a path and `handler(request, body, store, now)`.
                        Each needs the server's token, unless WITHOUT_TOKEN has its path.
    web_tab.py          The TAB's title, and `tab_values(store, now)` for templates/FEATURE.html. Also
                        `waiting(store, now)`: how many things there need a person, and that in words.
    detect_NAME.py      A detector of transcripts: see learning/detectors.py.
    scan_NAME.py        A detector of project files: the same.

    on_open(store, event, now) -> None                         A session starts, and its lessons are not
        chosen yet. It runs even if `learn.maxInject` is 0.
    on_start(store, event, now, room) -> HookReply | None      A session or subagent starts. A reply
        longer than `room` characters is dropped whole.
    on_prompt(files, event, settings, now) -> HookReply | None A prompt.
    on_tool(files, event, settings, now) -> HookReply | None   A tool call ended. These two run very
        often: they get no `Store`, should import nothing heavy, and use the answer of `is_on` that the
        trigger index holds. Call `mark_changed` when that answer changes other than by a setting.
    on_permission(store, event, now) -> None                   A permission prompt opened.
    on_events(store, batch, now) -> str | None                 New events of one conversation, each
        given once, inside a transaction that is undone if this raises. Returns a message for the user.
    on_stop(store, event, now) -> str | None                   Stop or session end, after on_events. A Stop
        that ran out of time is made up for by a later hook, with an `event` that names no session unless
        that has ended.
    on_scan(store, now) -> None                                `learn` has stored a scan.
    on_keep(store, lessons, now) -> None                       `learn` or `review` has stored these.
    on_scan_hints(store) -> list[str]                          Lines to follow the table of `learn`. The
        store may be a throwaway copy.
    on_index(store) -> dict                                    Values to add to the hooks' `settings`.
    on_lessons(store, lessons, written) -> list[Lesson]        Fits the machine's mined lessons to this
        project, whenever lessons are listed. It only reads. `written` has the ids of those in a file.
    on_search(store, query) -> Candidates                      See search.py.
    on_status(store, now, profile) -> ReportPart               Its part of `status`.
    on_why(store, lesson) -> ReportPart                        Its part of `why ID`.
    on_session(store, session) -> str                          What a session was about, for a review card.
    on_rivals(one, other) -> bool                              Whether two lessons still contradict each
        other, after one was reworded.
    on_doctor(store, now) -> list[Check]                       Its part of `doctor`.
    on_uninstall(plan, now, dry_run) -> None                   Adds to the plan of an `uninstall` that is not
        narrowed to a scope or to another client than the default.
    on_profile(store, name) -> str                             The stored name of a profile.
    on_plugin(store, plugin) -> None                           A lesson about a plugin was added.
    on_forget(store, id, dry_run) -> dict | None               `forget` or `restore` was given an id that
    on_restore(store, id) -> dict | None                       is no lesson's. The record, if it is yours.
    on_merge(store) -> None                                    A backup's rows were added to its tables.
    on_backup(now) -> object                                   For `backup`: JSON data that it keeps
        outside the stores. None adds nothing.
    on_backup_load(saved, now, dry_run) -> list[str]           For `backup --load`, after the stores: merge
        that data, and say what changed, a line each. A dry run is the preview, and comes first.
"""

from functools import cache
from types import ModuleType

from hotstove.base.discovery import load, module_names, package_names
from hotstove.base.faults import Isolated

_FEATURES = "hotstove.features"
_BUILT_IN = ("core", "learning", "common", "miner")
_USUAL_ORDER = 50


@cache
def owners() -> dict[str, str]:
    """The package of each part that may have such files, by its name."""
    built_in = {name: f"hotstove.{name}" for name in _BUILT_IN}
    return built_in | {name: f"{_FEATURES}.{name}" for name in package_names(_FEATURES)}


@cache
def files_of(owner: str) -> list[str]:
    return module_names(owners()[owner])


def having(file: str, among: list[str] | None = None) -> list[str]:
    """The owners of such a file. A feature is left out if one that it needs has been removed."""
    wanted = [owner for owner in owners() if among is None or owner in among]
    return [owner for owner in wanted if file in files_of(owner) and _is_complete(owner)]


def named(prefix: str) -> dict[str, str]:
    """The module of each file that begins with `prefix`, by the rest of its name."""
    return {
        file.removeprefix(prefix): f"{package}.{file}"
        for owner, package in owners().items()
        for file in files_of(owner)
        if file.startswith(prefix) and _is_complete(owner)
    }


def module(owner: str, file: str) -> ModuleType:
    return load(f"{owners()[owner]}.{file}")


def modules(file: str) -> list[ModuleType]:
    return sorted([module(owner, file) for owner in having(file)], key=_order)


def switched_on(file: str, store: object) -> list[str]:
    """The owners of such a file whose `is_on`, if they have one, holds for this `Store`."""
    found = []
    for owner in having(file):
        with Isolated(owner):
            is_on = "settings" in files_of(owner) and getattr(module(owner, "settings"), "is_on", None)
            if not is_on or is_on(store):
                found.append(owner)
    return found


def callbacks(file: str, of: list[str]) -> dict[str, ModuleType]:
    """For a hook: the modules of these owners, in order, without any that cannot be imported."""
    found = {}
    for owner in of:
        with Isolated(owner):
            found[owner] = module(owner, file)
    return dict(sorted(found.items(), key=lambda item: _order(item[1])))


def _is_complete(owner: str) -> bool:
    needs = getattr(load(owners()[owner]), "NEEDS", ())
    return all(other in owners() and _is_complete(other) for other in needs)


def _order(callback: ModuleType) -> int:
    return getattr(callback, "ORDER", _USUAL_ORDER)
