"""The `hotstove` command. Each subcommand is a file of commands/, imported only when it is used."""

import gc
import os
import sys
from importlib import import_module

import click

from hotstove import __version__
from hotstove.base.discovery import module_names
from hotstove.base.errors import HotstoveError
from hotstove.base.text import printable

_COMMANDS = "hotstove.cli.commands"
SECTIONS = {
    "Daily commands": "install learn add list why forget status doctor",
    "Lessons": "show edit restore review capture probe remember guard unguard replay",
    "Memory": "search memory reflect knowledge evidence profile",
    "Agents": "friction signal approvals outcomes skills optimize",
    "Sharing": "export import harvest maintain sync",
    "Other ways in": "serve mcp",
    "Set-up": "config demo uninstall",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name.rstrip("_") for name in module_names(_COMMANDS)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # A file whose name would be a keyword or builtin ends in an underscore.
        names = [name for name in module_names(_COMMANDS) if name.rstrip("_") == cmd_name]
        return import_module(f"{_COMMANDS}.{names[0]}").command if names else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        unplaced = set(self.list_commands(ctx)) - set(" ".join(SECTIONS.values()).split())
        for title, names in (SECTIONS | {"More": " ".join(sorted(unplaced))}).items():
            commands = {name: command for name in names.split() if (command := self.get_command(ctx, name))}
            if commands:
                with formatter.section(title):
                    formatter.write_dl(
                        [(f"{name:10}", each.get_short_help_str(66)) for name, each in commands.items()]
                    )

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
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    hotstove(prog_name="hotstove")
