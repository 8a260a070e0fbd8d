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
# Just short of the figures reached. Raise them when those rise.
AT_LEAST = {"forewarned": 0.6, "helped": 0.72, "right_fix": 0.78}
AT_MOST = {"lines_per_session": 2.9, "junk": 0.04}

pytestmark = pytest.mark.skipif(not (CORPUS / "score.py").exists(), reason=f"there is no corpus in {CORPUS}")


@pytest.fixture(scope="module")
def transcripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    subprocess.run(["tar", "-xf", CORPUS / "transcripts.tar.xz", "-C", folder], check=True)
    return folder


def test_the_scores_have_not_fallen(transcripts, project):
    scorer = [sys.executable, CORPUS / "score.py", transcripts, "--command", shlex.quote(str(HOTSTOVE))]
    report = subprocess.run(scorer, check=True, capture_output=True, text=True).stdout
    figures = json.loads(report.splitlines()[-1])
    assert {name: figures[name] for name, floor in AT_LEAST.items() if figures[name] < floor} == {}, report
    assert {name: figures[name] for name, cap in AT_MOST.items() if figures[name] > cap} == {}, report


def test_learn_stores_the_most_repeated_mistake(transcripts, cli):
    cli("learn", "--from", transcripts / "context-evaluator", "--since", "all", "--yes")
    best = max(
        cli("list", "--source", "learn:cli", "--json").json, key=lambda lesson: len(lesson["evidence"])
    )
    assert (best["confidence"], best["lesson"].partition(";")[0]) == (
        "established",
        "`rtk bun` is not a command here",
    )
