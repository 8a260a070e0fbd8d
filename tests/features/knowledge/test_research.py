from datetime import UTC, datetime

import pytest

from hotstove.features.knowledge import research
from tests.support import stored_text

NOTE = """\
---
kind: research-finding
topic: "Webhooks: signing"
confidence: confirmed
sources:
  - https://example.com/docs#signing
  - 'RFC 2104, section 2'
accessedAt: 2020-01-01
---
## FINDINGS
Payloads carry an HMAC.
## INFERENCES
## GAPS
## RECOMMENDATION
Verify it.
"""


@pytest.fixture
def put(cli):
    return lambda text, *options, slug="hooks", code=0: cli(
        "knowledge", "add", "--source", "research", "--slug", slug, "--json", *options, input=text, code=code
    )


def test_a_note_is_stored_listed_shown_found_and_marked_when_expired(put, cli, store):
    note = put(NOTE).json
    assert (note["topic"], note["expiresAt"]) == ("Webhooks: signing", "2020-03-31")
    assert note["sources"] == ["https://example.com/docs#signing", "RFC 2104, section 2"]
    assert cli("knowledge", "list", "--json").json == [note]
    assert "Payloads carry an HMAC." in cli("knowledge", "show", "HOOKS").stdout
    for command in (("knowledge", "list"), ("knowledge", "show", "hooks"), ("search", "hmac")):
        assert "expired" in cli(*command).stdout
    assert not research.find(store, "hooks", datetime(2020, 3, 31, 23, tzinfo=UTC).timestamp()).expired


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + NOTE.replace("\n", "\r\n"),
        "\n"
        + NOTE.replace("---\n", "--- \n").replace("confidence: confirmed", " Confidence : Confirmed  # sure"),
        NOTE.replace("accessedAt: 2020-01-01", " accessed_at: '2020-01-01T10:00:00Z'"),
        NOTE.replace("  - ", "- "),
        NOTE.replace('"Webhooks: signing"', "Webhooks: signing"),
        NOTE.replace('"Webhooks: signing"', '"Webhooks: sign\\u0069ng"'),
        NOTE.replace(
            "\n  - https://example.com/docs#signing\n  - 'RFC 2104, section 2'",
            ' [\n  https://example.com/docs#signing,\n  "RFC 2104, section 2",\n]',
        ),
        NOTE.replace(
            "\n  - https://example.com/docs#signing\n  - 'RFC 2104, section 2'",
            ' [https://example.com/docs#signing, "RFC 2104, section 2"]',
        ),
        NOTE.replace('"Webhooks: signing"', ">\n  Webhooks:\n  signing"),
    ],
)
def test_a_note_as_people_save_it(put, project, saved):
    (project / "note.md").write_bytes(saved.encode())
    assert put(None, "note.md").json == put(NOTE).json


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("---\nkind", "kind", "no front matter"),
        ("research-finding", "memo", "`kind` must be"),
        ('"Webhooks: signing"', "", "`topic` is missing"),
        ("confirmed", "sure", "`confidence` must be"),
        (
            "\n  - https://example.com/docs#signing\n  - 'RFC 2104, section 2'",
            " []",
            "needs an entry in `sources`",
        ),
        ("## GAPS", "```\n## GAPS\n```", "GAPS is missing"),
        ("2020-01-01", "01/02/2020", "not a date"),
        ("2020-01-01", "2020-01-01\nexpiresAt: 2019-01-01", "before `accessedAt`"),
        ("accessedAt", "topic", "Line 8: `topic` is given twice"),
        ("accessedAt:", "accessedAt", "Line 8"),
        ("Verify it.", "é" * 26_000, "limit of 50 KB"),
    ],
    ids=lambda value: value[:20],
)
def test_an_invalid_note_is_refused_with_its_cause(put, cli, old, new, named):
    assert named in put(NOTE.replace(old, new), code=1).stderr
    assert cli("knowledge", "list", "--json").json == []


def test_a_slug_is_replaced_only_on_request_and_the_index_follows(put, cli):
    put(NOTE)
    other = NOTE.replace("an HMAC", "a pelican")
    assert "--replace" in put(other, code=1).stderr
    put(other, "--replace")
    cli("search", "hmac", code=1)
    cli("search", "pelican")
    cli("knowledge", "remove", "hooks")
    cli("search", "pelican", code=1)
    assert "cannot be a slug" in put(NOTE, slug="../x", code=2).stderr


def test_the_template_is_valid_and_the_count_is_capped(put, cli, monkeypatch):
    monkeypatch.setattr(research, "KEPT", 1)
    assert put(cli("knowledge", "template").stdout).json["expired"] is False
    assert "limit" in put(NOTE, slug="second", code=1).stderr


def test_secrets_stay_out(put):
    put(NOTE.replace("Verify it.", "Use https://bob:hunter2222@example.com/x"))
    assert "hunter2222" not in stored_text()


@pytest.mark.parametrize("heading", ["## 1. {}\n", "**{}:** ", "{}: ", "### {} ###\n"])
def test_headings_as_people_write_them(put, cli, heading):
    body = {"Findings": "HMAC.", "Inferences": "None.", "Gaps": "None.", "Recommendations": "Verify it."}
    put(NOTE.partition("## ")[0] + "".join(f"{heading.format(name)}{text}\n" for name, text in body.items()))
    assert cli("search", "hmac", "--json").json[0]["text"] == "Webhooks: signing: Verify it."
    cli("search", "inferences", code=1)


def test_the_file_may_be_an_option_and_an_empty_pipe_is_named(put, project):
    (project / "note.md").write_text(NOTE)
    assert put(None, "--file", "note.md").json == put(NOTE).json
    assert "Standard input is empty" in put("", code=1).stderr


def test_an_escape_in_quotes_is_its_letter(put):
    assert put(NOTE.replace("Webhooks: signing", "Caf\\u00e9")).json["topic"] == "Café"
