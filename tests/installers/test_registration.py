import json
import os
import shutil
import subprocess
from pathlib import Path

import hypothesis
import pytest
from hypothesis import strategies as st

from hotstove_installers import installation, launcher, targets
from hotstove_installers.plan import planning
from tests.support import EVENTS, HOTSTOVE, git, stored_command

pytestmark = pytest.mark.usefixtures("unproved")

THEIRS = {"type": "command", "command": "notify-send done"}


def commands(path):
    hooks = json.loads(path.read_text("utf-8-sig")).get("hooks", {})
    return {
        event: [entry["command"] for group in groups for entry in group["hooks"]]
        for event, groups in hooks.items()
    }


def ours(*events):
    return {event: [stored_command(event)] for event in events or EVENTS}


def test_install_registers_the_seven_events_and_a_second_run_changes_nothing(cli, settings, snapshot):
    said = cli("install").stdout
    assert commands(settings) == ours()
    assert "learn.autoCapture is on" in said and "config set learn.autoCapture false" in said
    before = snapshot()
    assert "is up to date" in cli("install").stdout
    assert snapshot() == before


def test_a_dry_run_shows_the_change_without_keys_and_writes_nothing(cli, settings, snapshot):
    key = "sk-ant-api03-" + "aB3" * 20
    settings.write_text(json.dumps({"env": {"ANTHROPIC_API_KEY": key}}))
    before = snapshot()
    said = cli("install", "--dry-run", "--mcp", "--grant-learnings").stdout
    assert "hook=session_start" in said and key not in said
    assert snapshot() == before
    cli("install")
    before = snapshot()
    assert "Would delete" in cli("uninstall", "--purge", "--dry-run").stdout
    assert snapshot() == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b'{\n  "model": "opus",\n}\n',
            ("line 3, column 1", "line 2, column 18"),
        ),  # Python 3.13 points at the comma.
        (b'{\n  // mine\n  "model": "opus"\n}\n', ("line 2, column 3",)),
        (b'{"model": "op', ("line 1, column 11",)),
        (b"[]", ("the top level is not an object",)),
        (b'{"hooks": []}', ("`hooks` is not an object",)),
        (b'{"hooks": {"Stop": "say done"}}', ("`hooks.Stop` is not a list",)),
        (b'{"hooks": {}, "hooks": {}}', ('"hooks" appears twice',)),
        ('{"model": "opus"}'.encode("utf-16"), ("not UTF-8",)),
        (b"[" * 100_000, ("not valid JSON",)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_that_cannot_be_edited_is_refused_and_nothing_changes(cli, settings, content, message):
    settings.write_bytes(content)
    error = cli("install", code=1).stderr
    assert str(settings) in error and any(each in error for each in message)
    assert settings.read_bytes() == content
    assert os.listdir(settings.parent) == ["settings.json"] and not launcher.path().exists()


@pytest.mark.parametrize(
    ("text", "new_line"),
    [
        ('\ufeff{\n  "model": "opus"\n}\n', '\n  "hooks": {\n    "SessionStart": [\n'),
        ('{\r\n    "model": "opus"\r\n}\r\n', '\r\n    "hooks": {\r\n        "SessionStart": [\r\n'),
        ('{\n\t"allow": ["a", "b"]\n}', '\n\t"hooks": {\n\t\t"SessionStart": [\n'),
        ('{\n  "language": "日本語 é \\u00e9 \\ud83d"\n}\n', '\n  "hooks": {\n'),
        ('{"model":"opus"}', ' "hooks": {"SessionStart": ['),
    ],
)
def test_a_file_keeps_its_content_and_its_style(cli, settings, text, new_line):
    settings.write_bytes(text.encode())
    cli("install")
    installed = settings.read_bytes().decode()
    assert installed.startswith(text[: text.rindex("}")].rstrip() + "," + new_line)
    assert installed.count("\r\n") in (0, installed.count("\n"))
    assert commands(settings) == ours()
    cli("uninstall")
    assert settings.read_bytes() == text.encode()


@pytest.mark.parametrize("text", ["", " \n", "\ufeff"])
def test_an_empty_file_works(cli, settings, text):
    settings.write_text(text, "utf-8")
    cli("install")
    assert commands(settings) == ours()
    cli("uninstall")
    assert json.loads(settings.read_text("utf-8-sig")) == {}


@pytest.mark.parametrize("mode", [0o600, 0o644])
@pytest.mark.posix
def test_a_symlink_into_dotfiles_keeps_its_link_and_mode(cli, settings, home, mode):
    real = home / "dotfiles/claude.json"
    real.parent.mkdir()
    real.write_text('{"model": "opus"}')
    real.chmod(mode)
    settings.symlink_to("../dotfiles/claude.json")
    cli("install")
    assert settings.readlink() == Path("../dotfiles/claude.json")
    assert (real.stat().st_mode & 0o777, commands(real)) == (mode, ours())
    assert os.listdir(real.parent) == ["claude.json"]


def test_uninstall_leaves_a_hook_that_shares_a_group_with_ours(cli, settings):
    cli("install")
    document = json.loads(settings.read_text())
    mentions_us = {"type": "command", "command": "hotstove status > /dev/tty"}
    document["hooks"]["Stop"][0]["hooks"] += [THEIRS, mentions_us]
    settings.write_text(json.dumps(document))
    cli("uninstall")
    assert json.loads(settings.read_text()) == {"hooks": {"Stop": [{"hooks": [THEIRS, mentions_us]}]}}


@pytest.mark.posix
def test_a_reinstall_leaves_one_entry_per_event_whatever_was_there(cli, settings, monkeypatch):
    bare = {
        event: [{"hooks": [{"type": "command", "command": stored_command(event)}]}] * 2 for event in EVENTS
    }
    bare["Stop"] = [
        {"matcher": "x", "hooks": [THEIRS, {"type": "command", "command": stored_command("Stop")}]}
    ]
    bare["PreCompact"] = bare["SessionEnd"]
    settings.write_text(json.dumps({"hooks": bare}))
    cli("install")
    monkeypatch.setattr("sys.executable", "/another/bin/python")
    cli("install")
    assert commands(settings) == ours() | {"Stop": [THEIRS["command"], stored_command("Stop")]}
    assert " /another/bin/python -I -S " in launcher.path().read_text()


@pytest.mark.posix
def test_project_scope_is_the_same_on_every_machine_and_harmless_without_hotstove(
    cli, project, home, tmp_path
):
    cli("install", "--scope", "project", "--mcp", "--grant-learnings")
    assert commands(project / ".claude/settings.json") == ours()
    shared = [path for path in project.rglob("*") if path.is_file() and ".git" not in path.parts]
    shared.remove(project / ".claude/settings.local.json")
    for path in shared:
        assert not any(local in path.read_text() for local in (str(home), str(project), str(HOTSTOVE.parent)))
    for shell in filter(None, map(shutil.which, ["sh", "bash", "zsh"])):
        teammate = subprocess.run(
            [shell, "-c", stored_command("UserPromptSubmit")],
            env={"HOME": str(tmp_path)},
            input=b"{}",
            capture_output=True,
        )
        assert (teammate.returncode, teammate.stdout, teammate.stderr) == (0, b"", b"")


def test_only_the_folder_in_claude_config_dir_is_used(cli, settings, home, monkeypatch):
    cli("install")
    usual = settings.read_bytes()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    cli("install", "--mcp")
    assert commands(home / "work/settings.json") == ours()
    assert (home / "work/.claude.json").exists() and not (home / ".claude.json").exists()
    cli("uninstall")
    assert os.listdir(home / "work") == []
    assert settings.read_bytes() == usual and launcher.path().exists()


@pytest.mark.posix
def test_an_old_client_gets_only_the_events_that_it_knows(cli, settings):
    Path(shutil.which("claude")).write_text("#!/bin/sh\necho '2.0.22 (Claude Code)'\n")
    cli("config", "set", "friction.enabled", "true")
    assert "2.0.22 is too old for SubagentStart, PostToolUseFailure" in cli("install").stdout
    assert commands(settings) == ours("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd")
    Path(shutil.which("claude")).write_text("#!/bin/sh\nexit 1\n")
    cli("install")
    assert commands(settings) == ours(*EVENTS, "PermissionRequest")


def test_the_permission_hook_is_registered_only_while_friction_is_on(
    cli, settings, tmp_path, monkeypatch, project
):
    cli("config", "set", "friction.enabled", "true")
    assert not settings.exists()
    cli("install")
    assert commands(settings) == ours(*EVENTS, "PermissionRequest")
    assert "remove PermissionRequest" in cli("config", "set", "friction.enabled", "false").stdout
    assert commands(settings) == ours()


def test_friction_that_is_off_in_one_project_stays_on_for_the_others(cli, settings):
    cli("config", "set", "friction.enabled", "true")
    cli("install")
    cli("config", "set", "--project", "friction.enabled", "false")
    assert commands(settings) == ours(*EVENTS, "PermissionRequest")


def test_friction_in_one_project_outlasts_an_install_from_another(cli, settings, tmp_path, monkeypatch):
    cli("install")
    cli("config", "set", "--project", "friction.enabled", "true")
    monkeypatch.chdir(tmp_path)
    cli("install")
    assert commands(settings) == ours(*EVENTS, "PermissionRequest")


@pytest.mark.posix
def test_uninstall_finds_other_projects_and_spares_a_teammates_file(cli, project, tmp_path, monkeypatch):
    cli("install", "--scope", "project")
    cli("install", "--scope", "local")
    clone = tmp_path / "clone"
    shutil.copytree(project / ".claude", clone / ".claude")
    git(clone, "init", "-q")
    monkeypatch.chdir(clone)
    assert "uninstall --scope project" in cli("uninstall").stdout
    assert [path for path in (project / ".claude").rglob("*") if path.is_file()] == []
    assert commands(clone / ".claude/settings.json") == ours()
    cli("uninstall", "--scope", "project")
    assert commands(clone / ".claude/settings.json") == {}


def test_uninstalling_one_scope_keeps_the_other_working(cli, settings, project):
    cli("install")
    cli("install", "--scope", "local")
    cli("uninstall", "--scope", "user")
    assert not settings.exists() and launcher.path().exists()
    assert commands(project / ".claude/settings.local.json") == ours()


@pytest.mark.posix
def test_codex_gets_its_own_commands_and_keeps_their_place(cli, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "cx"))
    assert "trust" in cli("install", "--client", "codex").stdout
    file = home / "cx/hooks.json"
    assert "PostToolUseFailure" not in commands(file) and "client=codex" in commands(file)["Stop"][0]
    document = json.loads(file.read_text())
    document["hooks"]["Stop"].append({"hooks": [THEIRS]})
    file.write_text(json.dumps(document))
    cli("install", "--client", "codex")
    assert json.loads(file.read_text()) == document
    assert "no local scope" in cli("install", "--client", "codex", "--scope", "local", code=2).stderr
    cli("uninstall")
    assert commands(file) == {"Stop": [THEIRS["command"]]}


_leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=6)
)
_values = st.recursive(
    _leaves,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
_groups = st.fixed_dictionaries(
    {"hooks": st.lists(st.just(THEIRS), max_size=2)}, optional={"matcher": st.just("Bash")}
)
_hooks = st.dictionaries(
    st.sampled_from(["Stop", "PreToolUse", "SessionStart", "Future"]), st.lists(_groups | _values, max_size=2)
)
_documents = st.fixed_dictionaries({}, optional={"env": _values, "hooks": _hooks, "é": _values})


@hypothesis.settings(max_examples=60)
@hypothesis.given(
    document=_documents,
    indent=st.sampled_from([None, 2, 4, "\t"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    bom=st.sampled_from(["", "\ufeff"]),
    ascii_only=st.booleans(),
)
@pytest.mark.slow_under_wine
def test_install_then_uninstall_gives_back_the_same_bytes(
    settings, project, monkeypatch, document, indent, newline, bom, ascii_only
):
    monkeypatch.setattr("hotstove.clients.claude.install.SETUP.version", lambda: None)
    original = (bom + json.dumps(document, indent=indent, ensure_ascii=ascii_only) + "\n").replace(
        "\n", newline
    )
    settings.write_bytes(original.encode())
    with planning(0) as plan:
        installation.install(plan, targets.target("claude", "user", str(project)), str(project))
    installed = json.loads(settings.read_bytes())
    assert all(
        installed["hooks"][event][-1]["hooks"][0]["command"] == stored_command(event) for event in EVENTS
    )
    with planning(0) as plan:
        installation.uninstall(plan, str(project))
    assert settings.read_bytes() == original.encode()
