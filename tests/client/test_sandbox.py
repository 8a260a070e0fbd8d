"""The grant, inside the real client's sandbox."""

import json
import os
import shutil
import subprocess

import pytest

from tests.client.driver import bash


def test_the_grant_opens_the_store_and_nothing_else(client, cli, add, home):
    tools = [shutil.which("bwrap"), shutil.which("socat")]
    if not all(tools) or subprocess.run([tools[0], "--ro-bind", "/", "/", "true"]).returncode:
        pytest.skip("The client's sandbox needs a working bubblewrap, and socat.")
    settings = home / ".claude/settings.json"
    sandbox = {"sandbox": {"enabled": True, "enableWeakerNestedSandbox": True}}  # CI runs in a container.
    settings.write_text(json.dumps(json.loads(settings.read_text()) | sandbox))
    path = os.pathsep.join([str(home / ".local/bin"), *map(os.path.dirname, tools), "/usr/bin:/bin"])
    id = add("Use pnpm.", "post-tool", "--match-commands", "npm")
    write = "hotstove add --lesson Hello --on session-start --evidence text:seen"

    def attempt(*commands):
        return client([bash(command) for command in commands], env={"PATH": path}).results()

    for said, failed in attempt("hotstove doctor", write):
        assert failed and "hotstove install --grant-learnings" in said
    cli("install", "--grant-learnings")
    results = attempt("hotstove doctor", write, f"hotstove guard {id}")
    assert [failed for _, failed in results] == [False, False, True], results
    assert len(cli("list", "--json").json) == 2 and cli("guard", "--json").json == []
