import pytest

from tests.support import git, mistake


def test_terms_match_the_repositorys_name_and_the_branch(add, hook, project):
    git(project, "remote", "add", "origin", "git@example.com:acme/storefront.git")
    for term in ("Storefront", "billing", "warehouse"):
        add(f"About {term}.", "session-start", "--match-terms", term)
    assert hook("SessionStart", source="startup").lessons == ["About Storefront."]
    git(project, "switch", "-c", "fix/billing-totals")
    told = hook("SessionStart", source="startup", session_id="s2").lessons
    assert sorted(told) == ["About Storefront.", "About billing."]


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_what_the_agent_reads_anyway_gets_no_line_until_it_fails(hook, project, name):
    hook.stop(mistake(project))
    [text] = hook("SessionStart", source="startup", session_id="before").lessons
    (project / name).write_text("- Use `python3`; there is no `python`.\n")
    assert hook("SessionStart", source="startup").lessons == []
    assert hook.bash("python --version || true").lessons == []
    assert hook.bash("python a.py", error="bash: python: command not found").lessons == [text]


def test_its_line_goes_to_the_next_lesson_and_a_fact_is_left_out_too(cli, add, project, opening):
    cli("config", "set", "learn.maxInject", "1")
    add("Always rebase.")
    add("Sign commits.")
    cli("remember", "CI uses Go.")
    assert opening().lessons == ["Always rebase."] and "CI uses Go." in opening().context
    (project / "CLAUDE.md").write_text("- Always rebase.\n- CI uses Go.\n")
    assert opening().context.splitlines()[1:] == ["Sign commits."]


def test_codex_reads_other_files(cli, add, project):
    add("Always rebase.")
    add("Sign commits.")
    (project / "CLAUDE.md").write_text("Always rebase.")
    (project / "AGENTS.md").write_text("Sign commits.")
    told = [cli("why", "--opening", "--client", name).stdout.splitlines()[1:] for name in ("claude", "codex")]
    assert told == [["Sign commits."], ["Always rebase."]]


def test_why_opening_prints_what_the_hook_says_and_changes_nothing(cli, add, hook, project, home, opening):
    assert cli("why", "--opening", "--json").json == {"text": "", "tokens": 0}
    assert not (home / ".local/state").exists()
    hook.stop(mistake(project))
    add("Be brief.", "session-start", "--global")
    cli("remember", "CI uses Go.")
    cli("reflect", "--summary", "The importer needs a retry on timeouts.")
    (project / ".hotstove").mkdir()
    (project / ".hotstove/lessons.md").write_text("## a\n- lesson: Hurry.\n- on: session-start\n")

    def files():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    before, printed = files(), cli("why", "--opening")
    assert files() == before
    said = opening()
    assert printed.stdout == said.context + "\n" and "hotstove import" in said.message
    assert all(word in said.context for word in ("python3", "Be brief.", "CI uses Go.", "retry"))
    assert f"About {-(-len(said.context) // 4)} tokens." in printed.stderr
