import os
import re
import subprocess
from pathlib import Path

from hotstove.cli.main import command_modules
from tests.cli import reference
from tests.support import HOTSTOVE

ROOT = Path(__file__).parents[2]


def test_help_leads_with_the_daily_commands_and_places_every_other(cli):
    text = cli("--help").stdout
    daily, _, rest = text.partition("More commands")
    listed = re.findall(r"^  ([a-z]+)  ", daily, re.MULTILINE)
    assert listed[:7] == ["install", "learn", "add", "list", "why", "forget", "review"]
    assert listed[-3:] == ["status", "serve", "doctor"]
    assert set(listed) | set(re.findall(r"[a-z]+", rest)) >= command_modules().keys()
    assert "Other" not in rest
    assert "..." not in text.partition("Daily commands")[2]


def test_the_reference_is_current():
    """If not, run `python -m tests.cli.reference`. Line breaks may differ between releases of click."""
    # Versions of click differ in whether they show a group's optional command in brackets.
    stored, current = (
        text.replace("[COMMAND]", "COMMAND") for text in (reference.PAGE.read_text(), reference.page())
    )
    assert stored.split() == current.split()


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        (page, target) for page in pages for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())
    ]
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
    assert {(page.parent / target).resolve() for page, target in links} >= set(pages[1:])
    for page in pages:
        for target, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text()):
            headings = re.findall(r"(?m)^#+ (.+)", (page.parent / target if target else page).read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                page
            )


def test_the_code_names_only_pages_that_exist():
    sources = [path for folder in ("lib", "installers") for path in (ROOT / folder).rglob("*.py")]
    named = {name for path in sources for name in re.findall(r"\bdocs/\w+\.md", path.read_text())}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_shell_completion():
    env = os.environ | {
        "_HOTSTOVE_COMPLETE": "bash_complete",
        "COMP_WORDS": "hotstove for",
        "COMP_CWORD": "1",
    }
    assert subprocess.run([HOTSTOVE], env=env, capture_output=True, text=True).stdout == "plain,forget\n"


def test_a_pipe_that_closes_early_and_an_ascii_locale(add):
    add("先迁移数据库。")
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        f"'{HOTSTOVE}' list | true; '{HOTSTOVE}' list", shell=True, env=env, capture_output=True
    )
    assert (done.returncode, done.stderr, b"\x1b" in done.stdout) == (0, b"", False)
