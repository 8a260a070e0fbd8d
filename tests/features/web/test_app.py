import json
import time
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from hotstove.base.limits import WEEK
from hotstove.features.web import page
from hotstove.features.web.app import BODY_BYTES, create_app
from tests.features.web import story
from tests.support import Transcript, stored_text

TOKEN = {"X-Hotstove-Token": "this-run"}
JSON = {"Content-Type": "application/json"}
INTENT = {
    "type": "agent.intent",
    "agent_id": "feat/cart",
    "payload": {"files": ["cart.py"], "summary": "Totals.", "valid_for_seconds": 900},
}


@pytest.fixture
def finding(cli, store):
    story.correct(store, story.CORRECTIONS[0])
    return {"id": cli("review", "--json").json[0]["id"]}


@pytest.fixture
def friction(cli):
    cli("config", "set", "friction.enabled", "true")
    cli("config", "set", "friction.flushIntervalSeconds", "0")


def categories(messages):
    return [each["payload"]["category"] for each in messages if each["type"] == "agent.learning"]


def make_friction(web):
    """A conflict, which is cross-cutting, and a recovery cycle, which belongs to a branch."""
    for message in (
        INTENT,
        INTENT | {"agent_id": "feat/tax"},
        {"type": "agent.feedback", "agent_id": "feat/cart", "payload": {"from": "ci", "errors": ["red"]}},
        {"type": "agent.verified", "agent_id": "feat/cart", "payload": {"verified_by": "ci"}},
    ):
        assert web.post("/publish", json=message).status_code == 202


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "127.0.0.1.site.example:4000"},
        {"Host": "localhost:4000@site.example"},
        {"Host": ""},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:4001"},
        {"Origin": "null"},
        {"Host": "site.example:4000", "Origin": "http://site.example:4000"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_on_every_route(web, cli, friction, finding, headers):
    answers = [web.get(path, headers=headers) for path in ("/", "/log", "/messages/supervisor", "/absent")]
    answers.append(web.post("/publish", json=INTENT, headers=headers))
    answers.append(web.post("/review/accept", json=finding, headers=headers | TOKEN))
    assert {answer.status_code for answer in answers} == {403}
    assert (cli("list", "--json").json, web.get("/log").json()["entries"]) == ([], [])


@pytest.mark.parametrize("host", ["127.0.0.1:4000", "LocalHost:8022", "localhost"])
def test_its_own_names_are_served_on_any_port(web, host):
    answer = web.get("/", headers={"Host": host, "Origin": f"http://{host}"})
    assert (answer.status_code, answer.headers["x-frame-options"]) == (200, "DENY")


@pytest.mark.parametrize("action", ["accept", "dismiss", "settle"])
def test_a_change_needs_the_token_which_the_page_does_not_hold(web, cli, finding, action):
    for offered in ({}, {"X-Hotstove-Token": "last-run"}, {"X-Hotstove-Token": "é".encode()}):
        answer = web.post(f"/review/{action}", json=finding, headers=offered)
        assert (answer.status_code, "token" in answer.json()["error"]) == (403, True)
    assert len(cli("review", "--json").json) == 1
    assert "this-run" not in web.get("/?token=this-run").text


@pytest.mark.parametrize("path", ["/publish", "/review/accept"])
def test_a_large_body_is_refused_with_or_without_its_length(web, friction, path):
    body = json.dumps(INTENT).encode() + b" " * BODY_BYTES
    assert web.post(path, content=body, headers=JSON | TOKEN).status_code == 413
    assert web.post(path, content=iter([body]), headers=JSON | TOKEN).status_code == 413


@pytest.mark.parametrize("path", ["/publish", "/review/accept"])
@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"id": 1}', b'{"id": "\xff"}', b'{"id": "\\ud800"}', b'{"a":' * 10_000]
)
def test_a_malformed_body_is_explained(web, friction, path, body):
    answer = web.post(path, content=body, headers=JSON | TOKEN)
    assert (answer.status_code, bool(answer.json()["error"])) == (400, True)


def test_a_finding_is_decided_once_and_a_secret_in_its_rewording_is_not_kept(web, cli, finding):
    secret = "ghp_" + "a1B2" * 9
    answer = web.post("/review/accept", json=finding | {"text": f"Log in with {secret}."}, headers=TOKEN)
    assert answer.status_code == 200 and secret not in answer.text + stored_text()
    assert web.post("/review/dismiss", json=finding, headers=TOKEN).status_code == 409
    assert len(cli("list", "--json").json) == 1


def test_learnings_go_to_their_branch_or_to_the_supervisor(web, friction):
    make_friction(web)
    assert categories(web.get("/messages/supervisor").json()["messages"]) == ["conflict_event"]
    inbox = web.get("/messages/feat/cart").json()
    assert categories(inbox["messages"]) == ["recovery_cycles"]
    assert web.get("/messages/feat/cart", params={"since": inbox["last_seq"]}).json()["messages"] == []
    first, *rest = web.get("/log").json()["entries"]
    assert first["message"]["payload"]["files"] == ["cart.py"]
    assert web.get("/log", params={"since": first["seq"]}).json()["entries"] == rest
    assert "feat/cart, feat/tax" in web.get("/").text


def test_with_broker_publish_off_the_markdown_is_still_written(web, cli, friction):
    cli("config", "set", "friction.brokerPublish", "off")
    make_friction(web)
    assert categories(entry["message"] for entry in web.get("/log").json()["entries"]) == []
    assert web.get("/messages/feat/cart").json()["messages"]
    assert "Recovery cycles" in Path(cli("friction", "--path").stdout.strip()).read_text()


def test_the_broker_says_why_it_refuses(web):
    off = web.post("/publish", json=INTENT)
    assert (off.status_code, "friction.enabled" in off.json()["error"]) == (409, True)
    assert web.post("/publish", content=json.dumps(INTENT)).status_code == 415
    assert [web.get("/log", params={"since": bad}).status_code for bad in ("-1", "x", "9" * 30)] == [400] * 3


def test_an_unknown_project_or_a_damaged_store_gives_a_page_that_says_so(web, store):
    assert web.get("/", params={"project": "../checkouts"}).status_code == 404
    store.folder.write("history.db", b"not a database" * 100)
    answer = web.get("/")
    assert (answer.status_code, "shop &amp;&amp; hotstove doctor --repair</code>" in answer.text) == (
        503,
        True,
    )


def test_past_its_limit_the_page_says_what_it_leaves_out(web, add, monkeypatch):
    monkeypatch.setattr(page, "MOST_LESSONS", 1)
    add("One thing."), add("Another matter.")
    text = web.get("/").text
    assert (text.count('<details class="lesson"'), "1 most active of 2 lessons" in text) == (1, True)


def requests_of(app):
    paths = {"{action}": "forget", "{branch:path}": "main"}
    for route in app.routes:
        path = route.path
        for name, value in paths.items():
            path = path.replace(name, value)
        yield "POST" if "POST" in route.methods else "GET", path


@pytest.mark.parametrize(
    ("private", "are_open"), [(False, ["/", "/log", "/messages/main", "/publish"]), (True, [])]
)
def test_only_the_released_reading_and_broker_routes_work_without_the_token(project, add, private, are_open):
    add("A private matter.")
    app = create_app(str(project), "this-run", private)
    web = TestClient(app, base_url="http://127.0.0.1:4000")
    answers = {path: web.request(method, path) for method, path in requests_of(app)}
    assert sorted(path for path, answer in answers.items() if answer.status_code != 403) == are_open
    assert ("A private matter." in answers["/"].text, "shop" in answers["/"].text) == (not private,) * 2
    assert 403 not in [web.request(*each, headers=TOKEN).status_code for each in requests_of(app)]


def test_looking_changes_nothing_that_would_make_the_page_reload(web, store, cli, friction):
    story.run_python(store, 0, told=False, right=False)
    make_friction(web)
    revisions = set()
    for _ in range(2):
        assert {web.get(path, headers=TOKEN).status_code for path in ("/", "/opening", "/projects")} == {200}
        revisions.add(web.get("/revision", headers=TOKEN).text)
    assert len(revisions) == 1


def test_a_lesson_that_was_only_delivered_is_no_top_mistake(web, cli, add, hook, project):
    add("Mind the cache.")
    session = Transcript(project)
    assert hook("SessionStart", source="startup", session_id=session.session).lessons
    hook.stop(session.bash("ls"))
    status = cli("status", "--json").json
    assert (status["effect"]["delivered"], status["top_mistakes"]) == (1, [])
    assert "Top mistakes" not in web.get("/").text


def test_a_long_break_does_not_hide_the_weeks_before_it(web, store, cli):
    story.play(store, time.time() - 30 * WEEK, weeks=4)
    story.run_python(store, 0, told=False, right=True)
    assert [bool(week["calls"]) for week in cli("status", "--json").json["weeks"]] == [
        *[True] * 4,
        False,
        True,
    ]
    assert "Too early" not in web.get("/").text
