"""Plugins as Claude Code 2.1 installs them, with and without each optional part."""

import json

import pytest

from tests.support import git

COMMIT = "dafb8ba794f666423b99f19d6bf257fc44cd28bb"
MANIFEST = ".claude-plugin/plugin.json"


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(value if isinstance(value, str) else json.dumps(value))


@pytest.fixture
def install(home):
    def run(manifest=None, listing=None, commit=COMMIT, skill="Review.", source=None):
        root, listing = home / ".claude/plugins", {"name": "tool", "source": "./p/tool"} | (listing or {})
        version = (manifest or {}).get("version") or listing.get("version") or commit[:12]
        folder, checkout = (
            root / "cache/market/tool" / version.replace("/", "-"),
            root / "marketplaces/market",
        )
        write(folder / "skills/review/SKILL.md", skill)
        if manifest is not None:
            write(folder / MANIFEST, {"name": "tool"} | manifest)
        write(checkout / ".claude-plugin/marketplace.json", {"name": "market", "plugins": [listing]})
        source = source or {"source": "github", "repo": "makers/market"}
        write(
            root / "known_marketplaces.json", {"market": {"source": source, "installLocation": str(checkout)}}
        )
        copy = {"scope": "user", "installPath": str(folder), "version": version, "gitCommitSha": commit}
        write(root / "installed_plugins.json", {"version": 2, "plugins": {"tool@market": [copy]}})
        return folder

    return run


@pytest.fixture
def note(cli):
    options = ("--lesson", "Wait.", "--on", "session-start", "--evidence", "text:seen", "--json")
    return lambda folder, code=0: cli("add", *options, "--plugin", folder, code=code)


@pytest.fixture
def drafts(cli):
    return lambda: cli("harvest", "--dry-run", "--json").json["drafts"]


@pytest.mark.parametrize("manifest", [{}, {"version": None}, {"version": ""}, None])
def test_with_no_version_maintenance_is_due_when_its_own_files_change(cli, note, install, manifest):
    def is_due(folder):
        return cli("maintain", "--plugin", folder, "--json").json["due"]

    assert note(install(manifest)).json["plugin"] == "tool"
    moved = install(manifest, commit="4" * 40)
    for used in (".in_use/12", ".orphaned_at", "hooks/__pycache__/a.pyc", "node_modules/a/index.js"):
        write(moved / used, "x")
    assert not is_due(moved)
    assert is_due(install(manifest, commit="5" * 40, skill="Reveal."))


@pytest.mark.parametrize(
    ("manifest", "listing", "version"),
    [
        ({"version": "1.0"}, {"version": "9"}, "1.0"),
        ({"version": "v2 beta/1 -->"}, {}, "v2-beta-1----"),
        ({}, {"version": "3.1"}, "3.1"),
        (None, {"version": "2026.01"}, "2026.01"),
    ],
)
def test_any_stated_version_counts(cli, note, install, manifest, listing, version):
    folder = install(manifest, listing)
    assert note(folder).json["authored_version"] == version
    assert cli("maintain", "--plugin", folder, "--json").json["checked_version"] == version


@pytest.mark.parametrize(
    ("manifest", "listing", "expected"),
    [
        ({}, {}, ["makers/market"]),
        (None, {}, ["makers/market"]),
        ({"repository": "own/tool"}, {"repository": "listed/tool"}, ["own/tool"]),
        ({}, {"repository": "https://github.com/listed/tool"}, ["listed/tool"]),
        ({}, {"source": {"source": "github", "repo": "other/tool"}}, ["other/tool"]),
        ({}, {"source": {"source": "git-subdir", "url": "https://github.com/o/t.git", "path": "x"}}, ["o/t"]),
        ({}, {"source": {"source": "npm", "package": "tool"}}, []),
        ({"repository": "https://gitlab.com/own/tool"}, {}, []),
    ],
)
def test_issues_go_to_the_repository_that_holds_the_plugin(
    note, install, drafts, manifest, listing, expected
):
    note(install(manifest, listing))
    assert [draft["to"] for draft in drafts()] == expected
    assert not any("version" in draft["body"] for draft in drafts())


def test_a_marketplace_that_was_cloned_through_an_ssh_alias(note, install, drafts, ssh):
    note(install({}, source={"source": "git", "url": "git@work:makers/market.git"}))
    assert [draft["to"] for draft in drafts()] == ["makers/market"]


@pytest.mark.parametrize("record", ["installed_plugins.json", "known_marketplaces.json"])
@pytest.mark.parametrize("text", ["", "[]", '{"plugins": 1, "market": 1}'])
def test_an_unreadable_record_of_the_client_stops_nothing(home, note, install, record, text):
    folder = install()
    write(home / ".claude/plugins" / record, text)
    assert note(folder).json["plugin"] == "tool"


def test_a_plugin_in_place_takes_a_remote_only_from_its_own_marketplace(note, drafts, tmp_path):
    checkout = tmp_path / "checkout"
    write(checkout / "plugins/tool/agents/a.md", "Review.")
    git(checkout, "init", "-q")
    git(checkout, "remote", "add", "origin", "https://github.com/makers/market")
    assert note(checkout / "plugins/tool").json["plugin"] == "tool"
    assert drafts() == []
    listing = {"name": "tool", "source": "./plugins/tool"}
    write(checkout / ".claude-plugin/marketplace.json", {"plugins": [listing]})
    note(checkout / "plugins/tool")
    assert [draft["to"] for draft in drafts()] == ["makers/market"]


def test_says_why_a_folder_is_refused(note, tmp_path, monkeypatch):
    assert "is not a plugin" in note(tmp_path, code=1).stderr
    for text, cause in (("{", "not a manifest"), ("{}", "`name`"), ('{"name": "../x"}', "has the name")):
        write(tmp_path / MANIFEST, text)
        assert cause in note(tmp_path, code=1).stderr
    write(tmp_path / MANIFEST, {"name": "tool"})
    monkeypatch.setattr("hotstove.clients.claude.plugins.MAX_FILES", 0)
    assert "Add a `version`" in note(tmp_path, code=1).stderr
