"""The Friction view in a real browser."""

import time

from playwright.sync_api import expect

from tests.support import Transcript


def test_totals_count_every_record_and_a_blocked_agent_is_shown(page, address, project, cli):
    cli("config", "set", "friction.enabled", "true")
    session = Transcript(project, start=time.time() - 86400)
    for failures in [1] * 9 + [6]:
        for _ in range(failures):
            session.bash("go test ./...", "FAIL", 1)
        session.bash("go test ./...")
    for _ in range(3):
        session.use("Bash", command="npm install").result(
            "The user doesn't want to proceed with this tool use.", True
        )
    cli("learn", "--yes")
    page.goto(f"{address}#friction")
    day = time.strftime("%b %Y", time.gmtime(session.time))
    expect(page.locator("#friction-checks td")).to_contain_text(["go test", "10", "15", "6", day])
    expect(page.locator("#friction-commands td")).to_contain_text(["npm install", "3", "0", "3", day])
    assert "_" not in page.locator("#friction").inner_text()
    assert [(each["subject"], each["times"]) for each in cli("friction", "--totals", "--json").json] == [
        ("go test", 10),
        ("npm install", 3),
    ]

    def publish(kind, **payload):
        message = {"type": f"agent.{kind}", "agent_id": "feat/cart", "payload": payload}
        assert page.request.post(address.partition("/?")[0] + "/publish", data=message).status == 202

    publish("blocked", **{"needs": "tax rates", "from": "feat/tax"})
    expect(page.locator("#friction-now")).to_contain_text("feat/cart is waiting on feat/tax")
    expect(page.get_by_role("link", name="Friction 1")).to_be_visible()
    publish("artifact", status="done")
    expect(page.locator("#friction-waits")).to_contain_text("feat/tax")
    expect(page.locator("#friction-now")).to_have_count(0)
