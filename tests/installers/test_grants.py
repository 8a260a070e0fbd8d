import json
import tomllib

import pytest

from hotstove.base import paths

pytestmark = pytest.mark.usefixtures("unproved")

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/config.toml",
    "opencode": ".config/opencode/opencode.json",
}


@pytest.fixture
def config(home):
    def write(client, text, name=None):
        path = home / FILES[client]
        path = path.with_name(name or path.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


def grant(cli, client, code=0):
    return cli("install", "--client", client, "--grant-learnings", code=code).stdout


@pytest.mark.parametrize("client", FILES)
def test_install_prints_the_grant_and_does_not_apply_it(cli, home, client):
    said = cli("install", "--client", client).stdout
    assert paths.state_root() in said and str(home / FILES[client]) in said and "--grant-learnings" in said
    assert not (home / FILES[client]).exists() or paths.state_root() not in (home / FILES[client]).read_text()


@pytest.mark.parametrize("client", FILES)
def test_a_grant_is_idempotent_and_says_that_it_is_no_proof(cli, snapshot, client):
    assert "no proof" in grant(cli, client)
    before = snapshot()
    grant(cli, client)
    assert snapshot() == before


def test_claude_gets_that_one_folder_and_no_other_policy(cli, config):
    original = '{"sandbox": {"enabled": false, "filesystem": {"allowWrite": ["/data"]}}}'
    path = config("claude", original)
    grant(cli, "claude")
    allowed = ["/data", paths.state_root()]
    assert json.loads(path.read_text())["sandbox"] == {
        "enabled": False,
        "filesystem": {"allowWrite": allowed},
    }
    assert [backup.read_text() for backup in path.parent.glob("*.bak")] == [original]
    cli("uninstall")
    assert path.read_text() == original


@pytest.mark.parametrize(
    "original",
    [
        '# mine\napproval_policy = "never" # really\n',
        '\ufeff# mine\r\n[tui]\r\ntheme = "é"\r\n',
        '[sandbox_workspace_write]\n# why\nwritable_roots = [\n  "/data", # big\n]\n\n[tui]\nx = 1\n',
        "[sandbox_workspace_write] # mine\nnetwork_access = false\n\n[tui]\nx = 1\n",
        'sandbox_workspace_write.network_access = false\nmodel = "o"\n',
        'sandbox_workspace_write = { writable_roots = ["/data"] }\n',
    ],
)
def test_codex_keeps_its_comments_and_policies(cli, config, original):
    path = config("codex", original)
    grant(cli, "codex")
    expected = tomllib.loads(original.removeprefix("\ufeff"))
    expected.setdefault("sandbox_workspace_write", {}).setdefault("writable_roots", []).append(
        paths.state_root()
    )
    assert tomllib.loads(path.read_text("utf-8-sig")) == expected
    assert path.read_text().count("#") == original.count("#")
    cli("uninstall")
    assert path.read_bytes() == original.encode()


def test_opencode_gets_the_rule_last(cli, config):
    rule = f"{paths.state_root()}/**"
    path = config(
        "opencode", json.dumps({"permission": {"external_directory": {rule: "allow", "*": "deny"}}})
    )
    grant(cli, "opencode")
    rules = json.loads(path.read_text())["permission"]["external_directory"]
    assert list(rules.items()) == [("*", "deny"), (rule, "allow")]


def test_uninstall_leaves_a_grant_that_the_person_wrote(cli, config):
    original = json.dumps({"sandbox": {"filesystem": {"allowWrite": [paths.state_root()]}}})
    path = config("claude", original)
    grant(cli, "claude")
    cli("uninstall")
    assert path.read_text() == original


@pytest.mark.parametrize(
    ("client", "text", "name"),
    [
        ("opencode", "{}", "opencode.jsonc"),
        ("opencode", "{ // mine\n}", None),
        ("opencode", '{"permission": "ask"}', None),
        ("opencode", '{"permission": {"external_directory": "deny"}}', None),
        ("codex", "model = ", None),
        ("codex", '[sandbox_workspace_write]\nwritable_roots = "/data"\n', None),
        ("codex", 'default_permissions = "mine"\n', None),
    ],
)
def test_an_unfamiliar_config_gets_manual_steps(cli, config, client, text, name):
    path = config(client, text, name)
    said = grant(cli, client, code=1)
    assert "was not applied" in said and f"Merge this into {path}" in said and paths.state_root() in said
    assert path.read_text() == text and list(path.parent.glob("opencode.*")) in ([], [path])


@pytest.mark.parametrize("client", FILES)
def test_a_symlinked_config_gets_manual_steps(cli, config, home, client):
    real = config(client, "", "real")
    (home / FILES[client]).symlink_to(real)
    assert "symbolic link" in grant(cli, client, code=1)
    assert paths.state_root() not in real.read_text()


def test_another_client_gets_manual_steps_and_no_hooks(cli, settings):
    assert f"allow writing under {paths.state_root()}" in grant(cli, "gemini", code=1)
    assert "--client claude or codex" in cli("install", "--client", "gemini", code=2).stderr
    assert not settings.exists()


def test_settings_with_a_comment_get_manual_steps_beside_the_refusal(cli, settings):
    settings.write_text("{ // mine\n}")
    result = cli("install", "--grant-learnings", code=1)
    assert "allowWrite" in result.stdout and "line 1, column 3" in result.stderr
    assert settings.read_text() == "{ // mine\n}"


def test_opencode_is_told_of_a_later_rule_for_everything(cli, home):
    file = home / ".config/opencode/opencode.json"
    file.parent.mkdir(parents=True)
    for permission, warned in (({"*": "ask"}, False), ({"external_directory": {}, "*": "ask"}, True)):
        file.write_text(json.dumps({"permission": permission}))
        assert (
            "may override" in cli("install", "--client", "opencode", "--grant-learnings").stdout
        ) == warned


def test_opencodes_newer_list_of_rules_is_left_alone(cli, home):
    file = home / ".config/opencode/opencode.json"
    file.parent.mkdir(parents=True)
    file.write_text('{"permissions": []}')
    assert "last rule instead" in cli("install", "--client", "opencode", "--grant-learnings", code=1).stdout
    assert file.read_text() == '{"permissions": []}'
