"""The `hotstove` command. Each subcommand is a file in a commands/ folder, imported only when it is used."""

import gc
import os
import sys
from functools import cache

import click

from hotstove import __version__
from hotstove.base.discovery import load, module_names
from hotstove.base.errors import HotstoveError
from hotstove.base.paths import WINDOWS
from hotstove.base.text import printable
from hotstove.core import extensions

# Those that exist lead --help, in this order. Any other command names its own SECTION.
DAILY = ("install", "learn", "add", "list", "why", "forget", "review", "cure", "status", "serve", "doctor")


@cache
def command_modules() -> dict[str, str]:
    """By command. A file whose name would be a keyword or builtin ends in an underscore."""
    packages = [f"{extensions.owners()[owner]}.commands" for owner in extensions.having("commands")]
    return {
        file.rstrip("_"): f"{package}.{file}"
        for package in ("hotstove.cli.commands", *packages)
        for file in module_names(package)
    }


@cache
def load_command(name: str) -> click.Command:
    command: click.Command = load(command_modules()[name]).command
    for feature in extensions.modules(f"extend_{name}"):
        feature.extend(command)
    return command


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(command_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(cmd_name) if cmd_name in command_modules() else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        daily = [name for name in DAILY if name in command_modules()]
        with formatter.section("Daily commands"):
            formatter.write_dl([(f"{name:10}", load_command(name).get_short_help_str(66)) for name in daily])
        sections: dict[str, list[str]] = {}
        for name, module in sorted(command_modules().items()):
            if name not in daily:
                sections.setdefault(getattr(load(module), "SECTION", "Other"), []).append(name)
        with formatter.section("More commands, each with its own --help"):
            formatter.write_dl([(f"{title:10}", ", ".join(sections[title])) for title in sorted(sections)])

    def invoke(self, ctx: click.Context) -> object:
        """The error boundary of every command."""
        try:
            return super().invoke(ctx)
        except HotstoveError as error:
            click.echo(printable(f"Error: {error}"), err=True)
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # Click ends quietly.
        except OSError as error:
            where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
            remedy = "Check the path, its mode and the disk's free space."
            click.echo(printable(f"Error: {where}{error.strerror or error}. {remedy}"), err=True)
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="hotstove %(version)s")
def hotstove() -> None:
    """Learn from a coding agent's mistakes, and say so before it repeats them."""


def main() -> None:
    gc.set_threshold(100_000)  # A scan makes millions of records, and hardly a cycle.
    # On Windows a pipe would be cp1252, while agents and other programs read UTF-8.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8" if WINDOWS else None, errors="backslashreplace")  # type: ignore[union-attr]
    if WINDOWS:  # Or a git.exe in a cloned repository would be found before the real one.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    # On Windows click would replace a trigger's `src/*.py` with the files that match it.
    hotstove(prog_name="hotstove", windows_expand_args=False)
