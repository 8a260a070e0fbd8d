import json
import os
import sys
import tomllib
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove.core import config
from hotstove.core.config import Config
from hotstove_installers import installation

pytestmark = pytest.mark.usefixtures("unproved")


def test_every_skill_is_installed_and_removed(cli, home):
    cli("install")
    bundled = Path(paths.bundled("settings-templates", "skills"))
    assert "learn" in os.listdir(bundled)
    for name in os.listdir(bundled):
        installed = (home / ".claude/skills" / name / "SKILL.md").read_text()
        assert installed.startswith((bundled / name / "SKILL.md").read_text().rstrip())
    cli("uninstall")
    assert not (home / ".claude/skills").exists()


@pytest.mark.parametrize("theirs", ["skills/learn/SKILL.md", "commands/learn.md"])
def test_someone_elses_skill_is_neither_overwritten_nor_removed(cli, home, theirs):
    skill = home / ".claude" / theirs
    skill.parent.mkdir(parents=True)
    skill.write_text("Teach me Spanish.")
    assert "/learn skill was left out" in cli("install").stdout
    cli("uninstall")
    assert skill.read_text() == "Teach me Spanish."


@pytest.mark.parametrize("scope", ["user", "local"])
def test_the_mcp_entry_goes_beside_other_servers_and_comes_out_again(cli, home, project, monkeypatch, scope):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    file, original = home / ".claude.json", '{\n  "mcpServers": {\n    "db": {"command": "db"}\n  }\n}'
    file.write_text(original)
    cli("install", "--scope", scope)
    assert file.read_text() == original
    cli("install", "--mcp", "--scope", scope)
    document = json.loads(file.read_text())
    entry = (document if scope == "user" else document["projects"][project.as_posix()])["mcpServers"][
        "hotstove"
    ]
    assert entry == {"type": "stdio", "command": sys.executable, "args": ["-P", "-m", "hotstove", "mcp"]}
    cli("uninstall")
    assert file.read_text() == original


def test_codex_gets_its_mcp_entry_in_config_toml(cli, home):
    file, original = (
        home / ".codex/config.toml",
        '# mine\nmodel = "o"\n\n[mcp_servers.db]\ncommand = "db" # local\n',
    )
    file.parent.mkdir()
    file.write_text(original)
    cli("install", "--client", "codex", "--mcp")
    assert tomllib.loads(file.read_text())["mcp_servers"]["hotstove"]["args"][-1] == "mcp"
    cli("uninstall")
    assert file.read_text() == original


@pytest.mark.posix
def test_an_earlier_codex_entry_is_given_the_variables_and_keeps_its_own(cli, home):
    cli("install", "--client", "codex")
    file = home / ".codex/config.toml"
    file.write_text(
        '[mcp_servers.hotstove]\ncommand = "sh"\nargs = ["hotstove", "mcp"]\nenv_vars = ["MINE"]\n'
    )
    assert "another store" in cli("doctor").stdout
    cli("install", "--client", "codex")
    assert tomllib.loads(file.read_text())["mcp_servers"]["hotstove"]["env_vars"][:2] == [
        "MINE",
        "XDG_STATE_HOME",
    ]
    assert "another store" not in cli("doctor").stdout


def test_another_server_of_the_same_name_is_left_alone(cli, project):
    original = '{"mcpServers": {"hotstove": {"command": "node", "args": ["baseball.js"]}}}'
    (project / ".mcp.json").write_text(original)
    assert "another MCP server" in cli("install", "--scope", "project", "--mcp", code=1).stderr
    cli("uninstall", "--scope", "project")
    assert (project / ".mcp.json").read_text() == original


def test_a_missing_extra_gives_the_command_that_installs_it(cli, settings, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "pip install" in cli("install", "--mcp", code=1).stderr
    assert not settings.exists()


def test_uninstall_keeps_lessons_and_purge_leaves_nothing(cli, add, home, snapshot):
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/hotstove").write_text("#!/bin/sh\n# From another installer.\n")
    before = snapshot()
    cli("install", "--mcp")
    cli("config", "set", "learn.maxInject", "2")
    add("Use pnpm.")
    cli("uninstall")
    assert len(cli("list", "--json").json) == 1
    assert "nothing of hotstove's" in cli("uninstall").stdout
    cli("uninstall", "--purge", "--scope", "user", code=2)
    cli("uninstall", "--purge")
    assert snapshot() == before


@pytest.mark.parametrize("clone", ["hotstove", "hotstove/source"])
@pytest.mark.posix
def test_purge_spares_a_checkout_and_what_a_link_points_to(cli, home, tmp_path, clone):
    work = home / ".local/share" / clone
    (work / ".git").mkdir(parents=True)
    dotfiles = tmp_path / "dotfiles"
    dotfiles.mkdir()
    (dotfiles / "config.json").write_text("{}")
    (home / ".config").mkdir(exist_ok=True)
    (home / ".config/hotstove").symlink_to(dotfiles)
    said = cli("uninstall", "--purge").stdout
    assert (work / ".git").exists() and f"{work} is a git checkout" in said
    assert (dotfiles / "config.json").exists() and f"{dotfiles}, stays" in said


def test_uninstall_names_the_other_profile_that_it_leaves(cli, home):
    cli("install", env={"CLAUDE_CONFIG_DIR": str(home / "work")})
    cli("install")
    assert str(home / "work/settings.json") in cli("uninstall").stdout
    assert "hotstove" in (home / "work/settings.json").read_text()


def test_install_says_when_the_client_will_run_no_hook(cli, settings):
    settings.write_text('{"disableAllHooks": true}')
    assert "sets disableAllHooks" in cli("install").stdout


def test_guard_says_when_the_hooks_are_installed_only_for_another_project(cli, add, tmp_path, monkeypatch):
    cli("install", "--scope", "local")
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    id = add("Pull first.", "post-tool", "--match-commands", "git push")
    assert "once you run `hotstove install`" in cli("guard", id).stdout


def test_the_example_config_is_written_and_holds_exactly_the_defaults(cli, project):
    cli("install")
    example = installation.example_config().read_text()
    settings = {section: keys for section, keys in json.loads(example).items() if section != "$comment"}
    assert settings == config.nest(config.defaults())
    Path(paths.user_config()).parent.mkdir(parents=True, exist_ok=True)
    Path(paths.user_config()).write_text(example)
    assert config.load(str(project))[0].values == Config().values
    assert config.load(str(project))[1] == []
    cli("uninstall")
    assert not installation.example_config().exists()


@pytest.mark.posix
def test_local_scope_says_if_git_would_add_it_and_leaves_no_empty_folder(cli, project):
    assert "Git does not ignore" in cli("install", "--scope", "local").stdout
    (project / ".gitignore").write_text("settings.local.json\n")
    assert "Git does not ignore" not in cli("install", "--scope", "local").stdout
    cli("uninstall")
    assert not (project / ".claude").exists()
