import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from hotstove.base.errors import Unavailable
from hotstove.base.folder import Folder
from tests.support import HOTSTOVE, Transcript, git, stored_text

ISSUE = "https://github.com/makers/tool/issues/{}".format


@pytest.fixture
def harvest(cli, plugin):
    return lambda *options, code=0: cli("harvest", *plugin(), "--json", *options, code=code)


@pytest.fixture
def approve(harvest, project):
    def reply(*options, code=0):
        report = harvest("--dry-run", *options, code=code).json
        Transcript(project).prompt(f"approve {report['digest']}")
        return report

    return reply


@pytest.fixture
def note(add, plugin):
    """Adds a lesson about the plugin."""
    return lambda text, *options: add(text, "session-start", *plugin(), *options)


def reword(draft, old, new):
    path = Path(draft["path"])
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def branches(remote):
    return git(remote, "for-each-ref", "--format=%(refname:short)", "refs/heads/hotstove").split()


def test_a_dry_run_shows_every_draft_and_stops(remote, cli, add, note, plugin, gh, approve, texts):
    add("Pass --frozen.", "post-tool", "--match-commands", "uv sync")
    note("Name the files.", "--failure", "The subagent guessed.")
    digest = approve()["digest"]
    shown = cli("harvest", *plugin(), "--dry-run").stdout
    for text in ("makers/tool", "The subagent guessed.", "- When running `uv sync`: Pass --frozen."):
        assert text in shown
    assert shown.endswith(f"approve {digest}\n")
    assert (gh.calls, branches(remote), len(texts())) == ([], [], 2)


def test_publishes_issues_and_one_pull_request_and_removes_the_lessons_in_the_end(
    remote, add, note, gh, harvest, approve, texts
):
    add("Use pnpm.")
    add("Read AGENTS.md for 3.11 and/or 3.12.")
    note("Name the files.")
    drafts = approve()["drafts"]
    assert harvest().json["published"] == [ISSUE(1), "https://github.com/acme/shop/pull/2"]
    issue, request = gh.created
    assert (issue["title"], issue["body"]) == (drafts[0]["title"], drafts[0]["body"])
    assert (request["base"], [request["head"]]) == ("main", branches(remote))
    assert git(remote, "show", f"{request['head']}:AGENTS.md") == (
        "# Rules\n\nBe kind.\n\n## Lessons\n\n- Read AGENTS.md for 3.11 and/or 3.12.\n- Use pnpm.\n"
    )
    assert sorted(texts()) == ["Read AGENTS.md for 3.11 and/or 3.12.", "Use pnpm."]
    gh.set(states={request["url"]: "MERGED"})
    harvest()
    assert texts() == [] and not any(os.path.exists(each["path"]) for each in drafts)
    assert ISSUE(1) in stored_text()


def test_nothing_is_published_twice(cli, note, gh, harvest, approve, texts):
    id = note("Name the files.")
    approve()
    harvest()
    cli("restore", id)
    assert harvest().json["notes"] == [f"{id} was published already: {ISSUE(1)}"]
    assert (len(gh.created), texts()) == (1, ["Name the files."])


def test_keep_links_the_lesson_to_its_issue(cli, note, gh, harvest, approve):
    note("Name the files.")
    approve()
    harvest("--keep")
    assert harvest().json["drafts"] == []
    assert [each["upstream"] for each in cli("list", "--json").json] == ["makers/tool#1"]


def test_a_blocked_draft_is_never_shown_or_sent_until_reworded(
    cli, note, plugin, gh, harvest, approve, texts
):
    note("Retry once.", "--failure", "It could not reach vault.corp in shop.")
    note("Name the files.")
    shown = cli("harvest", *plugin(), "--dry-run", code=1).output
    assert "a host and the project's name" in shown and "vault" not in shown and "Retry once" not in shown
    (blocked,) = approve(code=1)["blocked"]
    harvest(code=1)
    assert (len(gh.created), texts()) == (1, ["Retry once."])
    reword(blocked, "vault.corp in shop", "a server")
    approve()
    harvest()
    assert "It could not reach a server." in gh.created[1]["body"]


def test_a_reworded_draft_is_screened_too(note, harvest):
    note("Name the files.")
    (draft,) = harvest("--dry-run").json["drafts"]
    reword(draft, "# Name", "# ghp_" + "a1" * 18)
    result = harvest("--dry-run", code=1)
    assert result.json["blocked"][0]["reasons"] == ["a secret"] and "ghp_" not in result.output


def test_only_the_owners_exact_typed_prompt_approves(note, project, tmp_path, gh, cli, plugin, harvest):
    note("Name the files.")
    phrase = f"approve {harvest('--dry-run').json['digest']}"
    said = Transcript(project).reply(phrase).bash("cat notes", phrase)
    said.prompt(phrase, origin=None, promptSource="sdk").prompt(phrase, origin={"kind": "task-notification"})
    said.prompt(phrase, isMeta=True).prompt(phrase, isCompactSummary=True)
    for near in (f"do not {phrase}", f"{phrase}?", phrase[:-1], phrase.title(), "yes"):
        said.prompt(near)
    Transcript(project, session=said.session, agent="a1").prompt(phrase)
    Transcript(tmp_path).prompt(phrase)
    os.utime(Transcript(project).prompt(phrase).path, (0, 0))
    assert "await the owner's approval" in cli("harvest", *plugin(), input=phrase + "\n", code=1).stderr
    assert gh.calls == []
    said.prompt(phrase + "\n")
    assert harvest().json["published"] == [ISSUE(1)]


@pytest.mark.parametrize("edit", ["draft", "lesson", "trigger", "another", "repository"])
def test_any_edit_voids_the_approval(cli, note, plugin, gh, approve, edit):
    id = note("Name the files.")
    (draft,) = approve()["drafts"]
    {
        "draft": lambda: reword(draft, "What avoids it", "Remedy"),
        "lesson": lambda: cli("edit", id, "--lesson", "Name every file."),
        "trigger": lambda: cli("edit", id, "--budget", "2"),
        "another": lambda: note("And this."),
        "repository": lambda: None,
    }[edit]()
    options = plugin(repository="others/tool") if edit == "repository" else plugin()
    assert "await the owner's approval" in cli("harvest", *options, code=1).stderr
    assert gh.calls == []


def at_terminal(*options, answer, env=None):
    """`answer` gets the phrase that was asked for."""
    ours, theirs = pty.openpty()
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    process = subprocess.Popen([HOTSTOVE, "harvest", *options], env=os.environ | (env or {}), **pipes)
    os.close(theirs)
    with open(ours, "r+b", buffering=0) as terminal:
        seen = ""
        while not (asked := re.search(r"type `(approve \w+)`", seen)) and "Error" not in seen:
            seen += terminal.read(4096).decode()
        if asked:
            terminal.write(answer(asked[1]).encode() + b"\n")
        return process.wait(60)


def test_approval_at_a_terminal(note, plugin, gh, harvest):
    note("Name the files.")
    (draft,) = harvest("--dry-run").json["drafts"]

    def after_an_edit(phrase):
        reword(draft, "What avoids it", "Remedy")
        return phrase

    assert at_terminal(*plugin(), answer=lambda phrase: "y") == 1
    assert at_terminal(*plugin(), answer=str, env={"CODEX_THREAD_ID": "1"}) == 1
    assert at_terminal(*plugin(), answer=after_an_edit) == 1
    assert gh.calls == []
    assert at_terminal(*plugin(), answer=str) == 0
    assert len(gh.created) == 1


@pytest.mark.parametrize("fault", ["logged-out", "issues-disabled"])
def test_a_partial_run_keeps_all_and_goes_on_where_it_stopped(note, gh, harvest, approve, texts, fault):
    note("First.")
    note("Second.")
    drafts = approve()["drafts"]
    gh.set(faults=[None, fault])
    assert harvest(code=1).json["published"] == [ISSUE(1)]
    assert len(texts()) == 2 and ISSUE(1) in stored_text()
    assert all(os.path.exists(each["path"]) for each in drafts)
    reword(drafts[0], "# First", "# Reworded after it was published")
    assert harvest().json["published"] == [ISSUE(2)]
    assert ([each["title"] for each in gh.created], texts()) == (["First", "Second"], [])


def test_a_lesson_stays_until_all_its_drafts_are_published(remote, note, gh, harvest, approve, texts):
    id = note("Name the files.")
    path = Path(harvest("--dry-run").json["drafts"][0]["path"])
    second = f"\ufeff---\r\nTo: agents.md \r\nLesson: {id}\r\n---\r\n\r\n- Name files when you delegate.\r\n"
    path.with_name("second.md").write_bytes(second.encode())
    approve("--no-project")
    harvest("--no-project")
    assert (len(gh.created), texts()) == (1, ["Name the files."])
    approve()
    harvest()
    assert (gh.created[1]["body"], texts()) == ("- Name files when you delegate.", ["Name the files."])
    gh.set(states={gh.created[1]["url"]: "MERGED"})
    harvest()
    assert texts() == []


def test_a_lesson_edited_after_its_publication_stays(cli, note, gh, harvest, approve, texts):
    id = note("First.")
    note("Second.")
    approve()
    gh.set(faults=[None, "logged-out"])
    harvest(code=1)
    cli("edit", id, "--lesson", "First, and more.")
    harvest()
    assert (len(gh.created), texts()) == (2, ["First, and more."])


@pytest.mark.parametrize("fault", ["lost-reply", "no-url"])
def test_an_uncertain_reply_needs_inspection(note, gh, harvest, approve, texts, fault):
    note("Name the files.")
    approve()
    gh.set(faults=[fault])
    for options in ((), (), ("--dry-run",)):
        assert "gh issue list --repo makers/tool" in harvest(*options, code=1).stderr
    harvest("--inspected", "https://github.com/others/tool/issues/1", code=2)
    assert texts() == ["Name the files."]
    harvest("--inspected", ISSUE(1))
    harvest()
    assert (len(gh.calls), texts()) == (1, [])


def test_a_retry_after_inspection_needs_a_new_approval(note, gh, harvest, approve):
    note("Name the files.")
    approve()
    gh.set(faults=["lost-request"])
    harvest(code=1)
    harvest("--inspected", "absent")
    assert "await the owner's approval" in harvest(code=1).stderr
    approve()
    assert harvest().json["published"] == [ISSUE(1)]


@pytest.mark.parametrize("step", ["harvest-begun", "harvest-published", "forget", "harvest-settled"])
def test_a_storage_fault_at_any_step_loses_nothing(note, gh, harvest, approve, texts, monkeypatch, step):
    note("Name the files.")
    (draft,) = approve()["drafts"]
    append = Folder.append

    def faulty(folder, name, lines, durable=False):
        if f'"{step}"'.encode() in lines:
            raise Unavailable("the disk is full.", "Free some.")
        append(folder, name, lines, durable)

    with monkeypatch.context() as patch:
        patch.setattr(Folder, "append", faulty)
        assert harvest(code=1).json["published"] == [ISSUE(1)] * (step != "harvest-begun")
    assert bool(texts()) == os.path.exists(draft["path"]) == (step != "harvest-settled")
    harvest()
    assert (len(gh.created), texts()) == (1, [])


def test_two_harvests_at_once_publish_once(note, plugin, gh, approve):
    note("Name the files.")
    approve()
    options = plugin()
    runs = [subprocess.Popen([HOTSTOVE, "harvest", *options], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert 0 in [run.wait(60) for run in runs]
    assert len(gh.created) == 1


def test_a_draft_follows_its_lesson_until_it_is_reworded(cli, note, harvest):
    id = note("One.")
    harvest("--dry-run")
    cli("edit", id, "--lesson", "Two.")
    (draft,) = harvest("--dry-run").json["drafts"]
    reword(draft, "# Two", "# Mine")
    cli("edit", id, "--lesson", "Three.")
    report = harvest("--dry-run").json
    assert report["drafts"][0]["title"] == "Mine" and "changed after" in report["notes"][0]
    reword(draft, "to: tool", "")
    assert "needs one `to:`" in harvest("--dry-run", code=1).stderr


def test_a_reworded_draft_survives_adding_the_remote_that_it_needs(project, add, harvest):
    add("Use pnpm.")
    reword(harvest("--dry-run").json["drafts"][0], "Use pnpm", "Install with pnpm")
    git(project, "remote", "add", "origin", "https://git.example.com/acme/shop.git")
    assert [draft["body"] for draft in harvest("--dry-run").json["drafts"]] == ["- Install with pnpm."]


def test_more_lessons_than_one_harvest_takes_go_in_turns(note, gh, harvest, approve, texts, monkeypatch):
    monkeypatch.setattr("hotstove.features.harvest.harvest.MAX_DRAFTS", 2)
    for text in ("E.", "D.", "C.", "B.", "A."):
        note(text)
    assert approve()["notes"] == ["3 lessons will be drafted by a later harvest, or if you give ids."]
    gh.set(faults=[None, "logged-out"])
    harvest(code=1)
    harvest()
    assert ([each["title"] for each in gh.created], texts()) == (["D", "E"], ["C.", "B.", "A."])
    assert "await the owner's approval" in harvest(code=1).stderr


def test_says_what_it_leaves_out(cli, add, note, plugin, gh, approve, harvest):
    note("Name the files.")
    assert "no `repository` on github.com" in cli("harvest", *plugin(repository="")).stdout
    assert "give --plugin" in cli("harvest").stdout
    id = add("Use pnpm.")
    assert f"{id} is left out" in cli("harvest", id, "--no-project").stdout
    cli("harvest", "approve", approve()["digest"], code=2)
    assert "no git remote" in harvest(code=1).stderr
    assert gh.calls == []


def test_a_plugins_issues_need_no_folder_and_follow_its_manifest(cli, note, plugin):
    def destinations():
        return [draft["to"] for draft in cli("harvest", "--dry-run", "--json").json["drafts"]]

    note("Name the files.")
    assert destinations() == ["makers/tool"]
    moved = plugin("1.1.0", "heirs/tool")
    cli("maintain", *moved, "--revision", cli("maintain", *moved, "--json").json["revision"])
    assert destinations() == ["heirs/tool"]


class TestPullRequest:
    @pytest.fixture(autouse=True)
    def approved(self, remote, add, approve):
        add("Use pnpm.")
        approve()

    @staticmethod
    def install_hook(project, name, script):
        """As husky does: in a folder that git does not track."""
        path = project / ".hooks" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        git(project, "config", "core.hooksPath", ".hooks")

    def test_the_checkout_is_undisturbed_and_no_local_commit_travels(self, project, remote, harvest):
        git(project, "switch", "-qc", "feature")
        git(project, "commit", "-q", "--allow-empty", "-m", "Private")
        (project / "staged").write_text("x")
        git(project, "add", "staged")
        (project / "AGENTS.md").write_text("Half an edit")
        views = (("status", "-sb"), ("diff", "HEAD"), ("worktree", "list"), ("branch",), ("stash", "list"))
        before = [git(project, *view) for view in views]
        harvest()
        assert [git(project, *view) for view in views] == before
        subjects = git(remote, "log", "--format=%s", *branches(remote)).splitlines()
        assert subjects == ["docs: add lessons to AGENTS.md", "Begin"]

    @pytest.mark.parametrize("check", ["pre-commit", "commit-msg", "pre-push", "configured"])
    def test_a_failing_check_stops_it(self, project, remote, cli, gh, harvest, texts, check):
        script = "grep -q pnpm AGENTS.md && echo Too terse && exit 1"
        if check == "configured":
            cli("config", "set", "harvest.checks", f'["{script}"]')
        else:
            self.install_hook(project, check, script)
        assert "Too terse" in harvest(code=1).stderr
        assert (branches(remote), gh.created, texts()) == ([], [], ["Use pnpm."])
        assert len(git(project, "worktree", "list").splitlines()) == 1

    @pytest.mark.parametrize("script", ["echo more >> AGENTS.md; git add .", "touch other; git add ."])
    def test_a_hook_cannot_add_to_what_was_approved(self, project, remote, harvest, script):
        self.install_hook(project, "pre-commit", script)
        assert "more than the approved" in harvest(code=1).stderr
        assert branches(remote) == []

    def test_a_retry_uses_the_branch_that_was_pushed(self, remote, gh, harvest):
        gh.set(faults=["logged-out"])
        harvest(code=1)
        pushed = git(remote, "show-ref")
        assert len(branches(remote)) == len(harvest().json["published"]) == 1
        assert git(remote, "show-ref") == pushed

    def test_a_mistaken_inspection_opens_no_second_one(self, gh, harvest, approve):
        gh.set(faults=["lost-reply"])
        harvest(code=1)
        harvest("--inspected", "absent")
        approve()
        assert harvest().json["published"] == [each["url"] for each in gh.created]
        assert len(gh.created) == 1

    def test_a_linked_file_with_other_line_ends_stays_so(self, project, remote, harvest):
        (project / "CLAUDE.md").write_bytes(b"# Rules\r\n\r\n## Lessons\r\n\r\n- Old.")
        (project / "AGENTS.md").unlink()
        (project / "AGENTS.md").symlink_to("CLAUDE.md")
        for step in (("add", "."), ("commit", "-qm", "Link"), ("push", "-q", "origin", "main")):
            git(project, *step)
        harvest()
        blob = subprocess.check_output(["git", "show", f"{branches(remote)[0]}:CLAUDE.md"], cwd=remote)
        assert blob == b"# Rules\r\n\r\n## Lessons\r\n\r\n- Old.\r\n- Use pnpm.\r\n"


def test_a_lesson_about_the_machine_is_never_drafted(cli, add, hook, project, remote):
    for _ in range(2):
        hook.stop(
            Transcript(project).bash("ls *.kt", "zsh: no matches found: *.kt", 1).bash("find . -name '*.kt'")
        )
    [shell] = cli("list", "--json").json
    add("I like tabs.", "session-start", "--global")
    add("Pull first.")
    planned = cli("harvest", "--dry-run").stdout
    assert "Pull first." in planned and "zsh" not in planned and "tabs" not in planned
    assert "about this machine" in cli("harvest", shell["id"], "--dry-run", code=1).stderr
