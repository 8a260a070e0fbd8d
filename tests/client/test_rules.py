"""Typed rules under the real client."""

from tests.client.driver import bash
from tests.client.keyboard import squeezed

TYPED, RULE = "always use pnpm here, never npm", "Always use pnpm here, never npm."


def test_a_rule_typed_mid_turn_reaches_the_next_session(client, home):
    until_typed = bash("""until grep -rq 'en[q]ueue' "$CLAUDE_CONFIG_DIR/projects"; do sleep 0.1; done""")
    typing = [("❯", "tidy up"), ("Working on it.", TYPED), ("hotstove forget", "/exit")]
    first = client(
        [["Working on it.", until_typed], "Tidied."], typing=typing, args=["--permission-mode", "default"]
    )
    [transcript] = home.glob(".claude/projects/*/*.jsonl")
    assert '"queued_command"' in transcript.read_text()
    assert squeezed(RULE) in first.stdout
    assert RULE in client([]).seen(0)


def test_a_rule_from_print_mode_waits_for_approval(client, cli):
    client([], prompt=TYPED)
    assert RULE not in client([]).seen(0)
    assert [item["lesson"] for item in cli("review", "--json").json] == [RULE]
