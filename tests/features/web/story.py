"""A made-up project's history, put through the real pipeline.

Its scripted agent has bad habits. From halfway on it is told lessons, and mostly heeds them.
"""

import random
import time

from hotstove.base.limits import WEEK
from hotstove.clients import history
from hotstove.core import tables
from hotstove.core.hook_event import SESSION_START, HookEvent
from hotstove.core.recall.delivery import deliver
from hotstove.core.recall.index import load_index
from hotstove.features.outcomes import runs
from hotstove.features.probe.probe import probe
from hotstove.learning import patterns
from hotstove.learning.processing import process_events
from hotstove.miner.recall import RULES
from tests.support import Transcript

# How likely it is to come up in a session, the wrong command, its error, and the right one.
HABITS = [
    (0.9, "pytest tests -q", "bash: line 1: pytest: command not found", "uv run pytest tests -q"),
    (0.6, "gh pr diff 71 --stat", "unknown flag: --stat", "gh pr diff 71 --name-only"),
    (0.5, "docker-compose up -d", "bash: line 1: docker-compose: command not found", "docker compose up -d"),
    (0.15, "npm run build", "bash: line 1: npm: command not found", "pnpm build"),
    (0.1, "./release.sh", "bash: ./release.sh: Permission denied", "bash release.sh"),
]
CORRECTIONS = [
    "No, never edit the generated files in api/client by hand.",
    "Always keep prices as integer cents, never floats.",
    "Do not wrap lines in markdown files.",
]


def play(store, now, weeks=12):
    chance = random.Random(4)
    thursday = now // WEEK * WEEK  # So that no week's sessions straddle a Monday.
    for week in range(weeks):
        for number in range(4):
            start = thursday - (weeks - week) * WEEK + number * 600
            _session(store, f"{chance.getrandbits(64):016x}", start, week >= weeks // 2, chance)
    correct(store, *CORRECTIONS)
    for role, rate in (("code-reviewer", 0.9), ("test-writer", 0.7), ("Explore", 1)):
        for day in range(chance.randint(35, 55), 0, -3):
            runs.record(store, role, chance.random() < rate, now - day * 86400)
    probe(store, "How are database migrations rolled back?", now)


def correct(store, *corrections):
    """Queue a person's corrections for review."""
    for text in corrections:
        transcript = Transcript(store.project.root).prompt("Tidy up.").reply("Done.")
        _close(store, transcript.prompt(text).reply("Understood, I will do that from now on."))
    tables.mark_patterns(store, [each.id for each in patterns.patterns_of(store, "correction")], "queued")


def run_python(store, weeks_ago, told, right):
    """A session that may be `told` its lessons, and may go `right` to `python3`."""
    transcript = Transcript(store.project.root, start=time.time() - weeks_ago * WEEK - 60).prompt("Run it.")
    if told:
        _open(store, transcript.session, transcript.time)
    if not right:
        transcript.bash("python app.py", "bash: line 1: python: command not found", 127)
    _close(store, transcript.bash("python3 app.py", "hello").reply("The app starts and prints its greeting."))


def _open(store, session, now):
    opening = HookEvent(name=SESSION_START, source="startup", session=session, cwd=store.project.root)
    return [entry["text"] for entry in deliver(store, load_index(store), opening, RULES, now)]


def _close(store, transcript):
    process_events(store, list(history.events(str(transcript.path))), transcript.time, live=True)


def _session(store, session, start, installed, chance):
    told = _open(store, session, start) if installed else []
    transcript = Transcript(store.project.root, session, start=start).prompt("Work on the checkout page.")
    for likelihood, wrong, error, right in HABITS:
        if chance.random() < likelihood:
            warned = any(wrong.split()[0] in text for text in told)
            if not warned or chance.random() < 0.1:
                transcript.bash(wrong, error, 127 if "not found" in error else 1)
            transcript.bash(right, "ok")
    if chance.random() < 0.4:
        transcript.bash(f"cat notes-{session}.md", f"cat: notes-{session}.md: No such file or directory", 1)
    for _ in range(chance.randint(25, 35)):
        transcript.bash("git status", "clean")
    _close(store, transcript.reply("The checkout page now validates postcodes."))
