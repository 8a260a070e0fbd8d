"""`hotstove replay` over labelled real sessions, where that corpus lies beside the checkout."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import HOTSTOVE

CORPUS = Path(os.environ.get("CORPUS_DIR") or Path(__file__).parents[3] / "shared" / "corpus")
# For each set, the least and the most that a figure may be: just short of what is reached. The first set
# labels failed lint runs as ordinary work, so its check lessons count as junk.
LIMITS = {
    "": ({"forewarned": 0.62, "helped": 0.72}, {"lines_per_session": 2.6, "junk": 0.05}),
    "-2": (
        {"sound": 0.92, "forewarned": 0.52, "helped": 0.6, "check_forewarned": 0.65, "tool_forewarned": 0.45},
        {"lines_per_session": 3.0, "junk": 0.03},
    ),
}

pytestmark = pytest.mark.skipif(not (CORPUS / "score.py").exists(), reason=f"there is no corpus in {CORPUS}")


def unpack(suffix, folder):
    subprocess.run(["tar", "-xf", CORPUS / f"transcripts{suffix}.tar.xz", "-C", folder], check=True)
    return folder


@pytest.mark.parametrize("suffix", LIMITS, ids=["first set", "second set"])
def test_the_scores_have_not_fallen(suffix, tmp_path_factory, project):
    transcripts, (floors, caps) = unpack(suffix, tmp_path_factory.mktemp("corpus")), LIMITS[suffix]
    options = ["--labels", CORPUS / f"labels{suffix}.json", "--command", shlex.quote(str(HOTSTOVE))]
    scorer = [sys.executable, CORPUS / "score.py", transcripts, *options]
    report = subprocess.run(scorer, check=True, capture_output=True, text=True).stdout
    figures = json.loads(report.splitlines()[-1])
    assert {name: figures[name] for name, floor in floors.items() if figures[name] < floor} == {}, report
    assert {name: figures[name] for name, cap in caps.items() if figures[name] > cap} == {}, report


def test_learn_stores_the_most_repeated_mistake(tmp_path_factory, cli):
    transcripts = unpack("", tmp_path_factory.mktemp("corpus"))
    cli("learn", "--from", transcripts / "context-evaluator", "--since", "all", "--yes")
    best = max(
        cli("list", "--source", "learn:cli", "--json").json, key=lambda lesson: len(lesson["evidence"])
    )
    assert (best["confidence"], best["lesson"].partition(";")[0]) == (
        "established",
        "`rtk bun` is not a command here",
    )
