import json
import os

import click

from hotstove.base import paths
from hotstove.base.project import find_project
from hotstove.base.redact import scrub
from hotstove.cli.options import dry_run_option, json_option
from hotstove.cli.output import print_json, say, warn
from hotstove.core import config
from hotstove_installers import registration

SECTION = "Set-up"


@click.group("config")
def command() -> None:
    """Read or change settings."""


@command.command("get")
@click.argument("name", required=False)
@json_option
def get(name: str | None, as_json: bool) -> None:
    """Print a setting or a section as it applies in this project, or all of them."""
    loaded, warnings = config.load(find_project(os.getcwd()).root)
    for warning in warnings:
        warn(warning)
    settings = {key: _shown(key, value) for key, value in loaded.values.items()}
    wanted = name and name.strip().lower()
    section = {
        key: value for key, value in settings.items() if wanted in (None, key.partition(".")[0].lower())
    }
    if name is not None and not section:
        value = settings[config.setting_name(name)]
        say(value if isinstance(value, str) and not as_json else json.dumps(value))
    elif as_json:
        nested = config.nest(section)
        print_json(nested.popitem()[1] if name else nested)
    else:
        say("\n".join(f"{key} = {json.dumps(value)}" for key, value in section.items()))


@command.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("value")
@click.option(
    "--project", is_flag=True, help="Write this project's .hotstove.json, not your own configuration."
)
@dry_run_option
@json_option
def set_(name: str, value: str, project: bool, dry_run: bool, as_json: bool) -> None:
    """Change a setting. A list is JSON, or separated by commas."""
    root = find_project(os.getcwd()).root
    name = config.setting_name(name)
    parsed = config.parse_value(name, value)
    path = paths.project_config(root) if project else paths.user_config()
    if dry_run:
        config.with_setting(path, name, parsed)
    else:
        config.save_setting(path, name, parsed)
    if as_json:
        print_json({"name": name, "value": _shown(name, parsed), "file": path, "dry_run": dry_run})
    else:
        say(f"{'Would set' if dry_run else 'Set'} {name} = {json.dumps(_shown(name, parsed))} in {path}")
    if dry_run:
        return
    if config.load(root)[0].values[name] != parsed:
        warn(f"{paths.project_config(root)} overrides it in this project.")
    if name in config.opt_in_hooks():
        for line in registration.refresh():
            (warn if as_json else say)(line)


def _shown(name: str, value: object) -> object:
    """An address may hold a password."""
    return scrub(value) if name.endswith(".url") and isinstance(value, str) else value
