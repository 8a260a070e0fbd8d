"""The plugin's hook commands, without the client. tests/client/test_plugin.py builds real environments."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hotstove.base import paths
from hotstove_installers import launcher, plugin
from tests.client.driver import CHECKOUT
from tests.installers import plugin_hooks
from tests.support import HookResult, powershell

pytestmark = pytest.mark.posix
CALL = {"tool_name": "Bash", "tool_input": {"command": "git checkout main"}, "tool_use_id": "t1"}
# As install.sh, but at once. While the file `hold` exists it waits, and while `broken` does it fails.
QUICK_INSTALLER = """
echo run >>"$2/runs"
while [ -e "$HOME/hold" ]; do sleep 0.1; done
[ ! -e "$HOME/broken" ] || { echo 'install.sh: No "venv" here.' >&2; exit 1; }
mkdir -p "$2/bin"
printf '#!/bin/sh\\necho "the plugin has $*"\\n' >"$2/bin/hotstove" && chmod +x "$2/bin/hotstove"
exec "$PYTHON" -m hotstove_installers.plugin "$2"
"""


class PluginRunner:
    def __init__(self, root, project):
        self.root, self.project = root, project
        self.folder = Path(paths.claude_config_dir(), "plugins/data/hotstove-market/hotstove")
        self.env = {"CLAUDE_PLUGIN_ROOT": str(root), "CLAUDE_PLUGIN_DATA": str(self.folder.parent)}
        self.env |= {"CLAUDE_PROJECT_DIR": str(project), "PYTHON": sys.executable}

    def __call__(self, event, group=0, shell=("/bin/sh", "-c"), env=None, **fields):
        command = json.loads(plugin_hooks.PATH.read_text())["hooks"][event][group]["hooks"][0]["command"]
        payload = {"hook_event_name": event, "session_id": "s1", "cwd": str(self.project)} | fields
        done = subprocess.run(
            [*shell, command],
            input=json.dumps(payload).encode(),
            env=os.environ | self.env | (env or {}),
            capture_output=True,
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return HookResult(json.loads(done.stdout or "{}"))

    def set_up(self, **options):
        return self("SessionStart", 1, **options)

    def wait(self):
        deadline = time.monotonic() + 60
        while (self.folder / "building").exists():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def builds(self):
        self.wait()
        return len((self.folder / "runs").read_text().split()) if (self.folder / "runs").exists() else 0

    def command(self, *words):
        return subprocess.run([self.root / "bin/hotstove", *words], capture_output=True, text=True)


@pytest.fixture
def unbuilt(project, settings, tmp_path):
    root = tmp_path / 'Jo\'s "$HOME"'
    for name in ("bin", "installers/plugin"):
        shutil.copytree(CHECKOUT / name, root / name)
    (root / "pyproject.toml").touch()
    (root / "installers/install.sh").write_text(QUICK_INSTALLER)
    settings.write_text(json.dumps({"enabledPlugins": {"hotstove@market": True}}))
    runner = PluginRunner(root, project)
    runner.folder.parent.mkdir(parents=True)
    return runner


@pytest.fixture
def built(unbuilt):
    unbuilt.set_up()
    assert unbuilt.builds() == 1
    return unbuilt


def test_its_hooks_are_those_of_the_templates():
    assert plugin_hooks.PATH.read_text() == plugin_hooks.render(), (
        "Run python -m tests.installers.plugin_hooks"
    )


def test_the_session_goes_on_while_one_build_runs(unbuilt, home, add, cli):
    add("Use pnpm.")
    (home / "hold").touch()
    assert "in the background" in unbuilt.set_up().message
    assert [unbuilt.set_up().output, unbuilt("SessionStart").output] == [{}, {}]
    assert "still building" in cli("doctor").output
    (home / "hold").unlink()
    assert unbuilt.command("list").stdout == "the plugin has list\n"
    assert unbuilt.builds() == 1 and unbuilt("SessionStart").lessons == ["Use pnpm."]


def test_a_plugin_that_is_loaded_in_a_session_builds_at_the_next_prompt(unbuilt):
    assert "in the background" in unbuilt("UserPromptSubmit", prompt="Hello.").message
    assert unbuilt.builds() == 1


def test_it_builds_again_only_for_new_source_or_a_broken_environment(built):
    assert built.set_up().output == {} and built.builds() == 1
    (built.root / "pyproject.toml").write_text("# New.")
    assert built.set_up().output == {} and built.builds() == 2
    (built.folder / "hook.sh").write_text('\n# Needs ["/gone/python"]\n')
    assert built.set_up().output == {} and built.builds() == 3


def test_a_session_that_began_before_an_update_does_not_downgrade(built):
    (built.root / "pyproject.toml").write_text("# Old.")
    (built.root / ".orphaned_at").touch()
    assert built.set_up(source="resume").output == {} and built.builds() == 1


def test_the_usual_tool_call_starts_no_python(built, add):
    add("Use pnpm.")
    ran = Path(paths.state_root(), "runs/post_tool_use")
    for _ in range(3):  # The first calls write the index, and then the marker that the shell reads.
        built("PostToolUse", **CALL)
        time.sleep(0.1)
    ran.unlink()
    assert built("PostToolUse", **CALL).output == {} and not ran.exists()


def test_a_failure_is_said_once_and_each_session_tries_again(unbuilt, home, cli):
    (home / "broken").touch()
    (home / "hold").touch()
    unbuilt.set_up()
    (home / "hold").unlink()
    unbuilt.wait()
    assert 'No "venv" here.' in unbuilt("UserPromptSubmit", prompt="Hello.").message
    assert unbuilt.set_up().output == {} and unbuilt.builds() == 2
    assert unbuilt("UserPromptSubmit", prompt="Hello.").output == {}
    assert 'No "venv" here.' in unbuilt.command().stderr
    assert 'No "venv" here.' in cli("doctor", code=1).output
    (home / "broken").unlink()
    said = unbuilt.set_up().message
    unbuilt.wait()
    assert (said + unbuilt.set_up().message).count("hotstove is ready.") == 1


def test_a_failed_upgrade_leaves_the_earlier_version_running(built, home, add):
    add("Use pnpm.")
    (home / "broken").touch()
    (built.root / "pyproject.toml").write_text("# New.")
    said = built.set_up().message
    built.wait()
    assert (said + built.set_up().message).count("the earlier version stays") == 1
    assert built("SessionStart").lessons == ["Use pnpm."]
    built.wait()


def test_without_python_it_says_so_once(unbuilt, tmp_path):
    (tmp_path / "tools").mkdir()
    for name in ("cat", "mkdir", "mv", "rm"):
        (tmp_path / "tools" / name).symlink_to(shutil.which(name))
    env = {"PATH": str(tmp_path / "tools"), "PYTHON": ""}
    assert "Python 3.11 or newer" in unbuilt.set_up(env=env).message
    assert unbuilt.set_up(env=env).output == {}


@pytest.mark.parametrize("shell", ["Git Bash", "PowerShell"])
def test_on_windows_it_points_to_the_installer_once(unbuilt, shell):
    options = {"env": {"OS": "Windows_NT", "WSL_DISTRO_NAME": ""}}
    options["shell"] = [*powershell(), "-Command"] if shell == "PowerShell" else ["bash", "-c"]
    assert "install.ps1" in unbuilt.set_up(**options).message
    assert [unbuilt.set_up(**options).output, unbuilt("PreToolUse", **options).output] == [{}, {}]
    assert unbuilt.builds() == 0


@pytest.mark.parametrize("variable", [{"HOTSTOVE": "off"}, {"COPILOT_CLI": "1"}])
def test_nothing_is_built_when_it_is_off_or_under_another_client(unbuilt, variable):
    assert unbuilt.set_up(env=variable).output == {} and unbuilt.builds() == 0


def test_a_job_waits_for_the_build_and_gets_its_lessons(unbuilt, add):
    add("Use pnpm.")
    assert unbuilt.set_up(env={"HOTSTOVE_TRUST_PROJECT": "1"}).lessons == ["Use pnpm."]


def test_a_plugin_that_was_deleted_in_a_session_blocks_nothing(built):
    shutil.rmtree(built.root)
    assert built("PreToolUse", **CALL).output == {}


def test_the_guard_hook_starts_python_only_while_a_guard_exists(built, add, cli):
    ran = Path(paths.state_root(), "runs/pre_tool_use")
    id = add("Use git switch.", "post-tool", "--match-commands", "git checkout")
    assert built("PreToolUse", **CALL).output == {} and not ran.exists()
    assert cli("guard", id, "--json").json["notes"] == []
    assert built("PreToolUse", **CALL).output["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert ran.exists()


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_it_leaves_an_event_to_the_entry_that_install_wrote(built, cli, unproved, scope):
    (built.folder / "hook.sh").write_text("""echo '{"systemMessage": "the plugin"}'\n""")
    assert "leaves each event" in cli("install", "--scope", scope).output
    assert built("Stop").output == {} and built("PermissionRequest").message == "the plugin"
    assert "The plugin stays" in cli("uninstall").output
    assert built("Stop").message == "the plugin"


def test_a_teammates_entries_do_not_silence_it(built, cli, add):
    add("Use pnpm.")
    cli("install", "--scope", "project")
    launcher.path().unlink()
    assert built("SessionStart").lessons == ["Use pnpm."]
    assert "All is well." in cli("doctor").output


def test_doctor_knows_the_plugin_alone_beside_install_broken_and_disabled(built, cli, project):
    def state(code=0):
        return {each["name"]: each["state"] for each in cli("doctor", "--json", code=code).json["checks"]}

    assert state()["plugin"] == "ok" and "not registered" not in cli("status").output
    cli("install")
    assert state().items() >= {"plugin": "warn", "registration": "ok"}.items()
    cli("uninstall")
    text = (built.folder / "hook.sh").read_text()
    (built.folder / "hook.sh").write_text(f"exit 1\n{text}")
    assert state(1)["plugin"] == "fail"
    (project / ".claude").mkdir()
    (project / ".claude/settings.local.json").write_text('{"enabledPlugins": {"hotstove@market": false}}')
    assert plugin.in_force(str(project)) is None and state(1)["registration"] == "fail"
