import pytest

from hotstove.common import local_model
from hotstove.features.memory import observations
from hotstove.learning import review_queue

LONG = (
    "When a customer leaves checkout, our nightly worker {} every abandoned basket, releases reserved stock, "
    "emails one reminder, logs each step for finance, then signs its report using {} before uploading that "
    "file into cold storage within three hours"
)
RS256, HS256 = (f"Session tokens are signed with {name} at the gateway" for name in ("RS256", "HS256"))


@pytest.fixture
def consolidate(cli):
    return lambda *options: cli("memory", "consolidate", "--json", *options).json


@pytest.fixture
def fate(store):
    def of(id):
        seen = observations.get(store, id)
        return seen.superseded_by, seen.superseded_reason

    return of


def counts(report):
    return report["archived"], report["superseded"], report["contradictions"]


def test_each_count_is_reported_a_dry_run_changes_nothing_and_a_second_run_finds_nothing(
    store, seen, cli, consolidate
):
    seen("Stale words.", days=61, salience=0.4)
    seen("Young and slight.", days=59, salience=0.4)
    seen("Coupons stack.", days=1)
    seen("coupons STACK")
    seen("The worker retries failed uploads.", days=1)
    seen("The worker never retries failed uploads.")
    before = observations.recent(store, state=None)
    assert (
        "1 archived, 1 superseded, 1 contradiction resolved"
        in cli("memory", "consolidate", "--dry-run").stdout
    )
    assert counts(consolidate("--dry-run", "--no-supersede")) == (1, 0, 1)
    assert counts(consolidate("--dry-run", "--no-contradictions")) == (1, 1, 0)
    assert observations.recent(store, state=None) == before
    assert counts(consolidate()) == (1, 1, 1)
    assert counts(consolidate()) == (0, 0, 0)
    assert len(observations.recent(store)) == 3


def test_the_most_salient_restatement_wins_and_then_the_newest(seen, consolidate, fate):
    older, winner = seen("Coupons stack.", days=3), seen("Coupons stack!", days=2)
    slight = seen("coupons stack", salience=0.4)
    consolidate()
    assert fate(older) == fate(slight) == (winner, "restatement")


def test_other_profiles_machines_and_other_work_with_the_same_sign_off_stay(seen, consolidate):
    seen("Coupons stack.")
    seen("Coupons stack.", profile="release")
    seen("Coupons stack.", origin="laptop")
    seen("Done!", conclusion="", changed=["cart.py"])
    seen("Done!", conclusion="", changed=["login.py"])
    assert counts(consolidate()) == (0, 0, 0)


def test_negating_a_long_sentence_is_a_contradiction_and_never_a_restatement(seen, consolidate, fate):
    old = seen(LONG.format("clears", "RS256"), days=2, salience=0.85)
    new = seen(LONG.format("never clears", "RS256"), salience=0.4)
    assert counts(consolidate("--no-contradictions")) == (0, 0, 0)
    assert counts(consolidate()) == (0, 0, 1)
    assert fate(old) == (new, "contradiction")


def test_a_claim_that_was_denied_and_made_again_stands(store, seen, consolidate):
    seen("The worker retries failed uploads.", days=3)
    seen("The worker never retries failed uploads.", days=2)
    last = seen("The worker retries failed uploads.", days=1)
    consolidate()
    assert [each.id for each in observations.recent(store)] == [last]


def test_what_the_scan_limit_skipped_is_said(seen, cli):
    cli("config", "set", "memory.contradictionScanMax", "1")
    seen("The worker retries failed uploads.", days=1)
    seen("The worker never retries failed uploads.")
    said = cli("memory", "consolidate").stdout
    assert "0 contradictions" in said
    assert "Skipped: 1 beyond" in said


@pytest.mark.parametrize(
    "pair",
    [
        (RS256, HS256),
        (LONG.format("clears", "RS256"), LONG.format("clears", "HS256")),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
    ],
)
def test_without_a_judge_a_swapped_value_keeps_both(seen, consolidate, pair):
    seen(pair[0], days=1)
    seen(pair[1])
    report = consolidate()
    assert (counts(report), report["undecided"]) == ((0, 0, 0), 1)


@pytest.mark.parametrize(
    ("answer", "resolved", "undecided"), [("**Yes.**", 1, 0), ("No", 0, 0), ("Perhaps yes", 0, 1)]
)
def test_the_judge_rules_on_a_swapped_value(seen, cli, consolidate, fate, model, answer, resolved, undecided):
    cli("config", "set", "localModel.url", model.url)
    model.says(answer)
    old, new = seen(RS256, days=1), seen(HS256)
    seen("Coupons stack.")
    report = consolidate()
    assert (report["contradictions"], report["undecided"]) == (resolved, undecided)
    assert fate(old) == ((new, "contradiction") if resolved else ("", ""))
    [request] = model.requests
    assert RS256 in request["messages"][0]["content"]


def test_a_judge_that_fails_is_asked_once_and_makes_no_fuss(seen, cli, model):
    cli("config", "set", "localModel.url", model.url)
    model.reply = 503, {"error": {"code": 503, "message": "Loading model", "type": "unavailable_error"}}
    for text in (RS256, HS256, RS256.replace("RS", "ES")):
        seen(text)
    result = cli("memory", "consolidate", "--json")
    assert (result.json["undecided"], result.stderr, len(model.requests)) == (2, "", 1)


def test_a_project_file_cannot_name_the_judge(project, seen, consolidate, model):
    (project / ".hotstove.json").write_text(f'{{"localModel": {{"url": "{model.url}"}}}}')
    seen(RS256)
    seen(HS256)
    assert (consolidate()["undecided"], model.requests) == (1, [])


def test_a_session_that_goes_on_while_the_judge_thinks_is_left_alone(seen, cli, consolidate, monkeypatch):
    cli("config", "set", "localModel.url", "replaced-below")
    seen(RS256, days=1, session="busy")
    seen(HS256)
    monkeypatch.setattr(
        local_model, "complete", lambda *_: seen("Moved on to coupons.", session="busy") and "yes"
    )
    assert counts(consolidate()) == (0, 0, 0)


@pytest.mark.parametrize(
    "rival", ["Never run the migrations before the deploy.", "Run the deploy before the migrations."]
)
def test_contradicting_lessons_wait_for_review_and_none_is_dropped(add, cli, store, consolidate, rival):
    ids = [add("Run the migrations before the deploy."), add(rival)]
    assert consolidate("--dry-run")["lessonPairs"] == [ids]
    assert review_queue.waiting(store) == []
    consolidate()
    consolidate()
    [item] = review_queue.waiting(store)
    assert (
        [lesson.id for lesson in item.rivals]
        == [lesson["id"] for lesson in cli("list", "--json").json]
        == ids
    )
    review_queue.dismiss(store, item.id, 0)
    assert consolidate()["lessonContradictions"] == 0
