from tests.features.capture import samples
from tests.support import Transcript


def test_a_denial_gives_its_tool_and_reason(cli, project):
    samples.denial(project, "Pushing src/a.py is locked"), samples.denial(project, "Pushing b.py is locked")
    [row] = samples.found(cli, "hook")
    assert (row["subject"], row["count"], row["role"]) == ("Bash", 2, "orchestrator")
    assert row["lesson"].startswith("A hook denies some `git push` commands: Pushing ")


def test_a_deny_rule_a_rejection_and_a_failure_are_no_hook_denials(cli, project):
    transcript = Transcript(project)
    for text, fields in [
        ("Permission to use Bash has been denied.", {"toolDenialKind": "permission-rule"}),
        (samples.REJECTED + "no", {"toolDenialKind": "user-rejected"}),
        ("Exit code 1\nPreToolUse:Bash hook error: printed by a test", {}),
    ]:
        transcript.use("Bash", command="git push").result(text, error=True, **fields)
    assert samples.found(cli, "hook") == []


def test_our_own_guard_is_no_evidence(cli, add, hook, project):
    cli("guard", add("Never force-push.", "post-tool", "--match-commands", "git push"))
    answer = hook("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force"})
    samples.denial(project, answer.output["hookSpecificOutput"]["permissionDecisionReason"])
    assert samples.found(cli, "hook") == []
