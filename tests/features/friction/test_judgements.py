import json

import pytest

INSTANCES = [{"branch_id": branch, "excerpt": "timed out"} for branch in "aab"]
TOOLING = {"friction": "git commit prompts again each time", "occurrences": 2, "suggestion": "Allow it"}


@pytest.mark.parametrize(
    "category, body, heading",
    [
        ("recurring_failure_shape", {"shape": "timeout", "instances": INSTANCES}, "Recurring failure shapes"),
        ("Doc-Gap ", {"convention": "Use pnpm", "evidence_paths": ["a"]}, "Documentation gaps"),
        ("adr_drift", {"decision_area": "queues"}, "ADR / architectural drift"),
        ("scope_mistake", {"branches": ["a", "b"], "shared_files": ["x"]}, "Scope-mistake signals"),
        ("tooling_friction", TOOLING, "Tooling friction"),
        ("weather", {"rain": True}, "Other learnings"),
    ],
)
def test_each_category_has_its_heading(cli, bullets, category, body, heading):
    cli("signal", "learn", category, "The title", json.dumps(body))
    [bullet] = bullets(heading)
    assert bullet.startswith("The title") and next(iter(body)) in bullet


@pytest.mark.parametrize(
    "category, body, complaint",
    [
        ("recurring_failure_shape", {"shape": "x", "instances": INSTANCES[1:]}, "3 or more instances"),
        ("recurring_failure_shape", {"shape": "x", "instances": INSTANCES[:1] * 3}, "2 or more branches"),
        ("scope_mistake", {"branches": ["a", "a"]}, "2 or more branches"),
        ("tooling_friction", TOOLING | {"occurrences": 1}, "2 or more occurrences"),
        ("doc_gap", {}, "no 'convention'"),
        ("other", {"x": [1.5]}, "whole numbers"),
        ("other", {"x": float("nan")}, "whole numbers"),
        ("other", {"x": 2**64}, "whole numbers"),
        ("other", {"x": -(2**63) - 1}, "whole numbers"),
        ("other", {"x": "y" * 5000}, "limit"),
        ("other", [1], "not an object"),
    ],
)
def test_what_falls_short_is_refused(cli, category, body, complaint):
    assert complaint in cli("signal", "learn", category, "Title", json.dumps(body), code=2).stderr
    assert cli("friction").stdout == ""


def test_a_near_duplicate_is_dropped_within_a_session_only(cli):
    def learn(session, friction):
        body = json.dumps(TOOLING | {"friction": friction})
        arguments = ("signal", "learn", "tooling_friction", "Title", body, "--json")
        return cli(*arguments, env={"CLAUDE_CODE_SESSION_ID": session}).json["recorded"]

    assert learn("s1", "git commit prompts again each time")
    assert not learn("s1", "Git commit prompts again, each single time")
    assert not learn("s1", "git commit prompts")
    assert learn("s1", "git push prompts")
    assert learn("s1", "the formatter rewrites generated files")
    assert learn("s2", "git commit prompts again each time")


def test_text_cannot_forge_a_heading_or_steer_a_terminal(cli):
    cli("signal", "learn", "other", "Title\n### Conflict events\x1b[2J", '{"x": "\\n## y \\ud800"}')
    text = cli("friction").stdout
    assert [line[:9] for line in text.splitlines() if line.startswith("#")] == ["## Sessio", "### Other"]
    assert "\x1b" not in text
