"""Reading and editing the user's and the project's configuration."""

import json
import os
from functools import cache
from typing import Any, TypeVar

import msgspec

from hotstove.base import paths
from hotstove.base.documents import read_document
from hotstove.base.errors import HotstoveError, UsageError
from hotstove.base.folder import Folder, Lock
from hotstove.base.limits import CONFIG_BYTES
from hotstove.core import extensions
from hotstove.core.settings import LearnSettings, Settings
from hotstove.core.storage.files import COMMAND_TIMEOUT

_MOST_UNKNOWN = 20  # Finding the setting that was meant is slow, and a repository may list thousands.
Values = dict[str, Any]  # By dotted name.
S = TypeVar("S", bound=Settings)


class Config:
    """The settings in force. What is not given has its default."""

    def __init__(self, given: Values | None = None, project_fault: HotstoveError | None = None) -> None:
        self.project_fault = project_fault  # Why the project's file is ignored.
        self._given = nest(given or {})
        self._sections: dict[type[Settings], Settings] = {}
        self.learn = self[LearnSettings]

    def __getitem__(self, kind: type[S]) -> S:
        """A section is read when it is first asked for, so a hook imports only the features that it runs."""
        if kind not in self._sections:
            self._sections[kind] = msgspec.convert(self._given.get(kind.SECTION, {}), kind, strict=False)
        section = self._sections[kind]
        assert isinstance(section, kind)
        return section

    @property
    def values(self) -> Values:
        return {
            f"{kind.SECTION}.{key}": value
            for kind in sections().values()
            for key, value in msgspec.to_builtins(self[kind]).items()
        }


@cache
def sections() -> dict[str, type[Settings]]:
    declared = (each for module in extensions.modules("settings") for each in vars(module).values())
    kinds = (each for each in declared if isinstance(each, type) and issubclass(each, Settings))
    return {kind.SECTION: kind for kind in kinds if kind is not Settings}


@cache
def defaults() -> Values:
    return Config().values


def is_user_only(name: str) -> bool:
    section, key = name.split(".")
    return not {"*", key}.isdisjoint(sections()[section].USER_ONLY)


def opt_in_hooks() -> dict[str, str]:
    """The hook that each switch needs, by the switch's dotted name."""
    return {f"{name}.{key}": hook for name, kind in sections().items() for key, hook in kind.OPT_IN_HOOKS}


def _spelling(name: str) -> str:
    return "".join(name.lower().replace("_", "").replace("-", "").split())


def load(root: str) -> tuple[Config, list[str]]:
    """The settings in force in a project, and a warning for each one that was ignored."""
    user, warnings = _read_settings(paths.user_config())
    project_file = paths.project_config(root)
    try:
        project, more = _read_settings(project_file)
    except HotstoveError as error:
        fault = HotstoveError(f"{error.cause} The whole file is ignored.", error.remedy)
        return Config(user, fault), [*warnings, str(fault)]
    settings = dict(user)
    for name, value in project.items():
        if objection := project_objection(name, value, user):
            more.append(f"{project_file}: {objection} It is ignored.")
        else:
            settings[name] = value
    return Config(settings), warnings + more


def user_settings() -> Values:
    """Those that the user's own file gives."""
    return _read_settings(paths.user_config())[0]


def project_objection(name: str, value: Any, user: Values) -> str:
    if is_user_only(name):
        return f"{name} can be set only in the user's configuration."
    if name == "learn.sources":
        revives = user.get(name) and not (value and set(value) <= set(user[name]))
    else:
        revives = name != "learn.holdout" and user.get(name) in (False, "off") and value != user[name]
    return f"{name} would turn on what the user's configuration turns off." if revives else ""


def setting_name(typed: str) -> str:
    for name in defaults():
        if _spelling(name) == _spelling(typed):
            return name
    from difflib import get_close_matches  # Slow, and hooks seldom get here.

    close = get_close_matches(typed[:100], defaults(), 1)
    remedy = f"Did you mean {close[0]}?" if close else "`hotstove config get` lists them all."
    raise UsageError(f"There is no setting {typed!r}.", remedy)


def parse_value(name: str, typed: str) -> Any:
    """A value as typed on the command line: a list may be JSON, or separated by commas."""
    value: Any = typed
    try:
        if isinstance(defaults()[name], list) and typed.lstrip().startswith("["):
            value = msgspec.json.decode(typed)
        return _checked(name, value)
    except msgspec.DecodeError as error:
        raise UsageError(f"{typed!r} does not suit {name}: {_plainly(error)}.", _example(name)) from error


def save_setting(path: str, name: str, value: Any) -> None:
    """The user's file may be a link into their dotfiles. A project's is not trusted to be one."""
    target = os.path.realpath(path) if path == paths.user_config() else path
    with Lock(Folder(os.path.dirname(paths.user_config())), ".lock", COMMAND_TIMEOUT):
        content = with_setting(path, name, value)
        mode = os.stat(target).st_mode & 0o777 if os.path.exists(target) else None
        Folder(os.path.dirname(target)).write(os.path.basename(target), content, durable=True)
        if mode or path != paths.user_config():
            os.chmod(target, mode or 0o644)


def with_setting(path: str, name: str, value: Any) -> bytes:
    """The file's content with one setting changed, and keys that this version does not know kept."""
    user_file = paths.user_config()
    if path != user_file and (objection := project_objection(name, value, _read_settings(user_file)[0])):
        raise UsageError(objection, "Set it without --project.")
    document = _read_document(path)
    section, key = name.split(".")
    document.pop(_as_spelled(document, name), None)
    section = _as_spelled(document, section)
    keys = document[section] if isinstance(document.get(section), dict) else {}
    document[section] = {**keys, _as_spelled(keys, key): value}
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def _as_spelled(keys: dict[str, Any], name: str) -> str:
    return next((key for key in keys if _spelling(key) == _spelling(name)), name)


def _read_document(path: str) -> dict[str, Any]:
    text = read_document(path, CONFIG_BYTES) if os.path.exists(path) else ""
    try:
        return msgspec.json.decode(text.strip() or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        remedy = "Fix it: it is one JSON object, with no comments or trailing commas."
        raise HotstoveError(f"{path} is not valid: {_position(text) or error}.", remedy) from error


def _position(text: str) -> str:
    try:
        json.loads(text)
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""


def _read_settings(path: str) -> tuple[Values, list[str]]:
    written: Values = {}
    for section, keys in _read_document(path).items():
        if isinstance(keys, dict):
            written |= {f"{section}.{key}": value for key, value in keys.items()}
        elif not section.startswith("$"):
            written[section] = keys
    settings, warnings = {}, []
    for typed, value in written.items():
        try:
            name = setting_name(typed)
            settings[name] = _checked(name, value)
        except UsageError as error:
            warnings.append(f"{path}: {error}")
            if len(warnings) > _MOST_UNKNOWN and path != paths.user_config():
                cause = f"{path} has more than {_MOST_UNKNOWN} keys that are no settings."
                raise HotstoveError(cause, "`hotstove config get` lists those that are.") from error
        except msgspec.ValidationError as error:
            raise HotstoveError(f"{path}: {name} is wrong: {_plainly(error)}.", _example(name)) from error
    return settings, warnings


def _checked(name: str, value: Any) -> Any:
    if isinstance(defaults()[name], list):
        section, key = name.split(".")
        is_whole = key in sections()[section].COMMAND_LISTS
        items = value if not isinstance(value, str) else [value] if is_whole else value.split(",")
        value = [item.strip() for item in msgspec.convert(items, list[str]) if item.strip()]
    elif isinstance(value, str):
        value = value.strip() if defaults()[name] == "" else value.strip().lower()
        if isinstance(defaults()[name], bool):
            value = {"on": True, "yes": True, "off": False, "no": False}.get(value, value)
    return Config({name: value}).values[name]


def nest(settings: Values) -> dict[str, dict[str, Any]]:
    nested: dict[str, dict[str, Any]] = {}
    for name, value in settings.items():
        section, key = name.split(".")
        nested.setdefault(section, {})[key] = value
    return nested


def _plainly(error: Exception) -> str:
    return str(error).partition(" - at ")[0].replace("`", "")


def _example(name: str) -> str:
    return f"Its default is {msgspec.json.encode(defaults()[name]).decode()}."
