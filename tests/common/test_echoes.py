import re

import pytest

from hotstove.common import echoes
from hotstove.core import repository
from tests.features.capture import samples


def memory(project, role):
    return project / ".rune/echoes" / role / "MEMORY.md"


def test_accepted_findings_go_to_the_file_of_their_role_once(cli, project):
    samples.mistake(project), samples.reports(project), samples.denial(project), samples.correction(project)
    cli("learn", "--yes", "--echoes")
    workers = memory(project, "workers").read_text()
    assert re.fullmatch(
        r"<!-- echo-schema: v1 -->\n\n## CLI Fix: CommandNotFound for python \(\d{4}-\d\d-\d\d\)\n"
        r"- \*\*layer\*\*: \w+\n- \*\*source\*\*: learn:cli\n- \*\*confidence\*\*: [A-Z]+\n"
        r"- \*\*tags\*\*: .+\n\n.*python3.*\n",
        workers,
    )
    assert "## Review Recurrence: SEC-004 — Login query allows" in memory(project, "reviewer").read_text()
    cli("review", "--accept", "hook")
    cli("learn", "--yes", "--echoes")
    assert "## Hook Denial: Bash" in memory(project, "orchestrator").read_text()
    assert cli("learn", "--yes", "--echoes", "--json").json["echoes"] == {}


def test_fixes_that_were_stored_earlier_are_echoed_and_existing_entries_stay(cli, project):
    samples.mistake(project)
    cli("learn", "--yes")
    assert not (project / ".rune").exists()
    theirs = "\ufeff<!-- echo-schema: v1 -->\r\n\r\n## Theirs (2020-01-01)\r\nText\r\n"
    file = samples.write(project, ".rune/echoes/workers/MEMORY.md", theirs)
    cli("learn", "--yes", "--echoes")
    data = file.read_bytes()
    assert data.startswith(theirs.encode() + b"\r\n## CLI Fix")
    assert data.count(b"\n") == data.count(b"\r\n")


def test_a_link_in_the_repository_is_not_followed(cli, project, tmp_path):
    samples.mistake(project)
    (tmp_path / "outside").mkdir()
    (project / ".rune").symlink_to(tmp_path / "outside")
    assert "symbolic link" in cli("learn", "--yes", "--echoes", code=1).stderr
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize(
    ("score", "layer", "confidence"),
    [
        (0.8, "inscribed", "HIGH"),
        (0.79, "notes", "MEDIUM"),
        (0.6, "notes", "MEDIUM"),
        (0.59, "observations", "LOW"),
    ],
)
def test_the_cut_offs(score, layer, confidence):
    entry = echoes.render(echoes.Echo("workers", "T", score, "manual", ["a", "b"], "## Body"), 0)
    assert entry == (
        f"## T (1970-01-01)\n- **layer**: {layer}\n- **source**: manual\n- **confidence**: {confidence}\n"
        "- **tags**: a, b\n\n\\## Body\n"
    )


def test_a_lesson_is_titled_as_its_finding_was(cli, add, project, store):
    add("Be brief."), samples.mistake(project)
    cli("learn", "--yes")
    titles = [echo.title for echo in echoes.of_lessons(store, repository.all_lessons(store))]
    assert titles == ["Lesson: Be brief.", "CLI Fix: CommandNotFound for python"]
