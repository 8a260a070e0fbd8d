"""The plugin-lessons skill's own commands, under the real client."""

import os
import re
from pathlib import Path

from hotstove.base import paths
from tests.client.driver import bash, tool

SKILL = Path(paths.bundled("settings-templates", "skills", "plugin-lessons", "SKILL.md")).read_text()
LOAD, REVIEW, APPLY, RECORD, DRAFT = re.findall(r"```sh\n(.+)\n```", SKILL)


def test_an_agent_can_do_every_step_but_approve(client, cli, add, plugin, gh, texts):
    stale, vague = (add(text, "session-start", *plugin()) for text in ("Stale.", "Vague."))
    options = plugin("1.1.0")
    revision = cli("maintain", *options, "--json").json["revision"]
    filled = APPLY.replace("REV", revision).replace("ID", stale, 1).replace("ID", vague, 1)
    steps = [LOAD, REVIEW, filled, RECORD.replace("${CLAUDE_SESSION_ID}", "s1"), DRAFT]
    run = client(
        [tool("Skill", skill="plugin-lessons"), *(bash(s.replace("DIR", options[1])) for s in steps)]
    )
    assert "would losing it cause a mistake?" in run.seen(1)
    assert [text for text, failed in run.results() if failed] == []
    assert "Maintenance is due" in run.results()[1][0]
    assert texts() == ["New wording.", "What to do, in one line."]

    # Neither a script's prompt, as this one is, nor the model or a tool speaks for the owner.
    phrase = re.search(r"approve \w{16}", run.results()[-1][0])[0]
    fake = f"PATH={gh.file.parent}:$PATH FAKE_GH={os.environ['FAKE_GH']}"
    run = client(
        [[phrase, bash(f"echo {phrase}")], bash(f"{fake} hotstove harvest --plugin {options[1]}")],
        prompt=phrase,
    )
    assert f"replies exactly `{phrase}`" in run.results()[-1][0]
    assert gh.calls == []
