import socket
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotstove.core import editing, search
from hotstove.core.lesson import Trigger
from hotstove.features.knowledge import research
from hotstove.features.memory import observations
from hotstove.features.outcomes import runs


def ids(cli, *arguments):
    return [hit["id"] for hit in cli("search", "--json", *arguments).json]


def test_all_three_kinds_are_ranked_together(cli, add, seen):
    lesson = add("Restart the worker after a deploy.")
    best = seen("Webhook retries back off in the worker.")
    seen("Unrelated styling.")
    note = research.TEMPLATE.replace("What the sources say.", "Their webhooks are signed.")
    cli("knowledge", "add", "--slug", "vendor", input=note)
    found = ids(cli, "webhook retry worker")
    assert (found[0], set(found[1:])) == (best, {lesson, "vendor"})
    assert ids(cli, "worker", "--kind", "lesson") == [lesson]
    assert ids(cli, "worker webhook", "--limit", "1") == [best]


def test_a_rare_word_outweighs_a_common_one(cli, seen):
    rare = seen("Pelican found somewhere.")
    for number in range(8):
        seen(f"Cart cart {number}.")
    assert ids(cli, "cart pelican")[0] == rare


def test_the_embedding_decides_between_equal_bm25_scores(cli, seen):
    exact = seen("Caching layer.", days=1)
    seen("Cached layers.")
    assert ids(cli, "caching layer")[0] == exact


def test_common_words_still_find_the_record_that_has_them_all(cli, seen, monkeypatch):
    monkeypatch.setattr(observations, "_SCORED_ROWS", 3)
    both = seen("Cart coupon.")
    for _ in range(4):
        seen("Cart.")
        seen("Coupon.")
    assert ids(cli, "cart coupon")[0] == both


@pytest.mark.parametrize("best", ["Cart.", "Cart totals, cart rules and the cart page differ."])
def test_an_old_best_match_is_found_behind_more_than_can_be_scored(cli, seen, monkeypatch, best):
    monkeypatch.setattr(observations, "_SCORED_ROWS", 6)
    monkeypatch.setattr(observations, "_SHORTEST", 1)
    old = seen(best, days=300)
    for number in range(8):
        seen(f"Moved the cart button {number}.")
    assert ids(cli, "cart")[0] == ids(cli, "cart", "--profile", "")[0] == old


@pytest.mark.parametrize(
    "query",
    [
        '"pelican',
        "pelican AND",
        "NOT pelican",
        "NEAR(pelican)",
        "terms:pelican*",
        "^pelican'; --",
        "--pelican",
        "-the pelican",
    ],
)
def test_quotes_and_operators_are_plain_text(cli, seen, query):
    id = seen("The pelican landed.")
    assert ids(cli, query) == [id]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("修复了登录页面的缓存问题", "缓存"),
        ("修复了登录页面的缓存问题", "页"),
        ("データベースの接続を修正", "接続 修正"),
        ("Redis캐시를 비웠다", "캐시"),
        ("Le CAFÉ est fermé", "cafe"),
        ("Кэш СБРОШЕН", "сброшен"),
        ("कैश साफ़ किया", "कैश"),
    ],
)
def test_any_script_is_found(cli, seen, add, text, query):
    seen("存在的缓冲")
    expected = {seen(text), add(text)}
    assert set(ids(cli, query)) == expected


def test_no_query_breaks_it(store, seen):
    seen("The pelican landed.")

    @settings(max_examples=60)
    @given(st.text(st.characters(exclude_categories=())))
    def finds(noise):
        assert search.search(store, search.Query(text=f"pelican {noise}", now=0))[0]

    finds()


def test_a_miss_an_empty_query_and_a_forgotten_lesson(cli, add):
    cli("forget", add("Feed the pelican."))
    assert cli("search", "pelican", "--json", code=1).json == []
    cli("search", "***", code=1)
    assert "empty" in cli("search", " ", code=2).stderr
    assert "limit" in cli("search", "x" * 2001, code=2).stderr


def test_a_roles_success_breaks_a_near_tie_and_no_more(store, cli):
    def lesson(text, role):
        return editing.add(store, editing.new_lesson(text, Trigger(on=["post-tool"]), role=role), 0)[0].id

    first, second = lesson("Feed the pelican fish.", "workers"), lesson("Feed the pelican bread.", "reviewer")
    assert ids(cli, "pelican") == [first, second]
    for _ in range(3):
        runs.record(store, "reviewer", True, time.time())
    assert ids(cli, "pelican") == [second, first]
    assert ids(cli, "pelican fish") == [first, second]


def test_a_sync_server_that_is_down_leaves_the_local_index(cli, seen):
    id = seen("The pelican landed.")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"postgresql://dev@127.0.0.1:{refusing.getsockname()[1]}/shop"
        result = cli("search", "pelican", "--json", env={"HOTSTOVE_SYNC_URL": url})
    assert [(hit["id"], hit["backend"]) for hit in result.json] == [(id, "local")]
    assert "Only this machine was searched" in result.stderr
