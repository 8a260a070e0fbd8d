import pytest

from tests.features.capture.samples import SAVED_AS, found, reports, write
from tests.support import Transcript


def both(project, text, other=None):
    write(project, "tmp/reviews/1/TOME.md", text)
    write(project, "tmp/reviews/2/TOME.md", other or text)


def test_a_recurrence_has_its_count_paths_and_severity(cli, project):
    reports(project)
    [row] = found(cli, "review")
    assert (row["count"], row["severity"], row["role"]) == (2, "high", "reviewer")
    assert set(row["paths"]) == {"tmp/reviews/1/TOME.md", "tmp/audit/2/TOME.md", "src/db.py"}
    assert row["trigger"]["match"]["paths"] == ["src/db.py"]
    assert "(high, 2 reports: tmp/audit/2/TOME.md, " in cli("learn").stdout


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("### SEC-001: SQL injection in login", "### SEC-001: Missing rate limit on login"),
        ("### SEC-001: Missing input validation", "### SEC-001: Missing output encoding"),
        ("### SEC-001: Weak hash\n### SEC-002: Weak hash", "Nothing found."),
        ("We moved to SHA-256: a better hash.\n### SHA-256: why we chose it", None),
        ("```\n### SEC-001: An example finding\n```", None),
    ],
)
def test_no_recurrence(cli, project, text, other):
    both(project, text, other)
    assert found(cli, "review") == []


@pytest.mark.parametrize(
    ("prefix", "severity"), [("SEC", "high"), ("BACK", "medium"), ("PERF", "medium"), ("DOC", "low")]
)
def test_without_a_marker_the_prefix_gives_the_severity(cli, project, prefix, severity):
    both(project, f"### {prefix}-001: Stale thing")
    assert found(cli, "review")[0]["severity"] == severity


@pytest.mark.parametrize("change", [*SAVED_AS.values(), str.lower, lambda text: text.replace(": ", " ： ")])
@pytest.mark.parametrize("title", ["unbounded retry loop", "утечка памяти в кэше", "缓存中的内存泄漏"])
def test_however_it_was_saved(cli, project, change, title):
    text = f'### DOC-002: {title}\n<!-- RUNE:FINDING id="DOC-002" file="a.py" severity="P1" -->\n'
    both(project, change(text), f"### DOC-007: {title.upper()}\n")
    [row] = found(cli, "review")
    assert (row["subject"], row["pattern"], row["severity"], row["count"]) == ("DOC-002", title, "high", 2)


def test_one_that_has_a_lesson_is_not_listed(cli, add, project):
    reports(project)
    add("Bind parameters in the login query, or SQL injection is possible.")
    assert found(cli, "review") == []


def test_a_dismissal_holds_when_later_reports_word_it_otherwise(cli, project):
    reports(project)
    Transcript(project).prompt("Hello")
    cli("review", "--dismiss", cli("learn", "--all-projects", "--yes", "--json").json["queued"][0])
    reports(project, "SQL injection: login query", "Possible SQL injection in login query")
    assert found(cli, "review") == []


def test_other_globs_and_an_unreadable_report(cli, project):
    cli("config", "set", "detectors.reviewGlobs", "reviews/*.md")
    for name in "ab":
        write(project, f"reviews/{name}.md", "### SEC-001: Weak hash")
    (project / "reviews/c.md").write_bytes(b"\xff\xfe#")
    result = cli("learn", "--detector", "review")
    assert "Weak hash" in result.stdout
    assert "c.md is not UTF-8" in result.stderr
