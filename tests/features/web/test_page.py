"""The page in a real browser, served by the installed command."""

import time

import pytest
from playwright.sync_api import expect

from hotstove.core.storage.projects import open_store
from tests.features.web import story
from tests.features.web.running import FIREFOX
from tests.features.web.using import card, lessons, press
from tests.support import git


def test_from_the_trend_to_a_lessons_evidence(page, address, store, cli):
    story.play(store, time.time())
    page.goto(address)
    expect(page.get_by_role("heading", level=1)).to_have_text("Repeat mistakes are falling")
    heights = [bar.bounding_box()["height"] for bar in page.locator("rect.repeats").all()]
    assert len(heights) == 12 and sum(heights[:6]) > 2 * sum(heights[6:])
    page.locator("#overview").get_by_role("link", name="uv run pytest").click()
    opened = page.locator(".lesson[open]")
    expect(opened.locator(".failed")).to_have_text("pytest tests -q")
    expect(opened.locator(".worked")).to_have_text("uv run pytest tests -q")
    counts = cli("status", "--json").json["top_mistakes"][0]
    effect = "{delivered} delivered {held} held, {ignored} ignored".format(**counts)
    expect(opened.locator(".effect")).to_have_text(effect, use_inner_text=True)
    expect(opened.locator("mark")).to_have_text("uv run")
    expect(opened.locator("summary")).to_contain_text(f"cost {counts['cost']['requests']} model requests")


def test_search_and_filters(page, address, store, add):
    story.run_python(store, 2, told=False, right=False)
    story.run_python(store, 1, told=False, right=False)
    story.run_python(store, 0, told=True, right=True)
    add("The Café menu is cached.", "session-start", "--tag", "kitchen")
    add("テストは一つずつ実行する")
    page.goto(address)
    page.keyboard.press("/")
    shown = page.locator(".lesson:visible")
    for query, found in (("CACHED cafe", "Café"), ("kitchen", "Café"), ("実行", "テスト")):
        page.locator(":focus").fill(query)
        expect(shown).to_contain_text(found)
    page.get_by_role("searchbox").fill("(.*")
    expect(page.get_by_text("No lesson fits")).to_be_visible()
    page.get_by_role("searchbox").clear()
    for name, value, count in (("Source", "manual", 2), ("Effect", "held", 1), ("Confidence", "proven", 0)):
        page.get_by_label(name, exact=True).select_option(value)
        expect(shown).to_have_count(count)
        page.get_by_label(name, exact=True).select_option("")


def test_search_reaches_commands_and_enter_goes_to_the_first_hit(page, address, store, add):
    story.run_python(store, 0, told=False, right=False)
    add("Sessions expire.")
    page.goto(address)
    page.keyboard.type("/app.py\n")
    expect(page.locator(".lesson:visible summary")).to_be_focused()
    expect(page.locator(":focus")).to_contain_text("python3")


def test_the_profile_filter_outlives_a_decision(page, address, store, cli, add):
    story.correct(store, story.CORRECTIONS[0])
    add("Outside it.")
    cli("profile", "create", "release", "--purpose", "Ship.", "--role", "tagger")
    cli("profile", "promote", "release")
    cli("profile", "use", "release")
    add("Inside it.")
    cli("profile", "use", "--none")
    page.goto(f"{address}#lessons")
    page.get_by_label("Profile", exact=True).select_option("release")
    page.get_by_role("link", name="Review 1").click()
    press(page, "Accept")
    page.get_by_role("link", name="Lessons 3").click()
    expect(page.locator(".lesson:visible")).to_contain_text("Inside it.")


def test_accept_reword_and_dismiss(page, address, store, cli):
    story.correct(store, *story.CORRECTIONS)
    page.goto(f"{address}#review")
    assert "token" not in page.url
    prices, wrapping = card(page, "cents"), card(page, "markdown")
    press(prices, "Reword")
    prices.get_by_role("textbox").fill("x" * 301)
    press(prices, "Accept")
    expect(prices.get_by_role("alert")).to_contain_text("the limit is 300")
    prices.get_by_role("textbox").fill("Prices are whole cents.")

    press(card(page, "generated"), "Accept")
    expect(page.get_by_role("link", name="Lessons 1")).to_be_visible()
    press(prices, "Accept")  # The wording outlived the other card's change.
    expect(page.get_by_role("link", name="Lessons 2")).to_be_visible()

    # Firefox's driver sends a double click as two single ones.
    wrapping.get_by_role("button", name="Dismiss").click(click_count=1 if FIREFOX else 2)
    assert len(cli("review", "--json").json) == 1
    press(wrapping, "Dismiss for good?")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert lessons(cli) == [
        "Never edit the generated files in api/client by hand.",
        "Prices are whole cents.",
    ]


def test_by_keyboard_alone(page, address, store, cli):
    story.correct(store, *story.CORRECTIONS[:2])
    page.goto(address)
    page.keyboard.press("3")
    expect(page.get_by_role("heading", name="Review")).to_be_focused()
    for key in ("j", "j", "k", "Tab", "Tab", "Enter", "ControlOrMeta+a"):
        page.keyboard.press(key)
    page.keyboard.type("Just 1 take / no shortcuts.\n")
    expect(page.get_by_role("link", name="Lessons 1")).to_be_visible()
    expect(page.locator(".finding")).to_be_focused()
    assert lessons(cli) == ["Just 1 take / no shortcuts."]


def test_a_contradiction_is_settled(page, address, cli, add):
    add("Squash the commits of a feature branch before merging it.")
    add("Never squash the commits of a feature branch before merging it.")
    cli("memory", "consolidate")
    page.goto(f"{address}#review")
    second = page.locator(".wording").last.inner_text()
    press(page, "Keep the second")
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert lessons(cli) == [second]


def test_without_the_token_nothing_changes(page, address, store, cli):
    story.correct(store, story.CORRECTIONS[0])
    page.goto(address.partition("?")[0] + "#review")
    press(page, "Accept")
    expect(page.get_by_role("alert")).to_contain_text("Open the address that hotstove serve printed.")
    assert lessons(cli) == []


def test_the_switcher_reaches_another_project(page, address, cli, tmp_path, monkeypatch):
    git(tmp_path, "init", "-q", "blog")
    other = open_store(str(tmp_path / "blog"))
    story.correct(other, story.CORRECTIONS[2])
    other.close()
    page.goto(address)
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing has been learned here yet")
    page.locator(".project summary").click()
    page.get_by_role("link", name="blog").click()
    page.get_by_role("link", name="Review 1").click()
    press(page, "Accept")
    expect(page.get_by_role("link", name="Lessons 1")).to_be_visible()
    assert lessons(cli) == []
    monkeypatch.chdir(tmp_path / "blog")
    assert lessons(cli) == [story.CORRECTIONS[2]]


def test_stored_text_stays_text(page, address, cli, add):
    markup = '"></textarea><img src=x onerror=alert(1)><script>alert(2)</script> {{ 7 * 7 }}'
    add(
        f"{markup} `<b>code</b>`",
        "session-start",
        "--tag",
        markup,
        "--failure",
        markup,
        "--match-terms",
        markup,
    )
    cli("probe", "<b>Unanswered</b>", code=1)
    cli("config", "set", "friction.enabled", "true")
    cli("signal", "learn", "markup", markup, '{"a": "<img src=z>"}')
    page.goto(f"{address}#lessons")
    expect(page.locator(".lesson summary > span").first).to_have_text(f"{markup} <b>code</b>")
    expect(page.locator("#friction")).to_contain_text(markup)
    assert page.locator("main :is(img, script, b)").count() == 0


@pytest.mark.skipif(bool(FIREFOX), reason="Its driver cannot emulate the system's colours.")
def test_light_and_dark_follow_the_system_until_chosen(page, address):
    def is_dark():
        return (
            page.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgb(23, 20, 18)"
        )

    page.goto(address)
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    press(page, "Switch between light and dark")
    page.reload()
    assert not is_dark()


def test_the_saved_copy_works_alone_and_changes_nothing(page, store, cli, add, project):
    story.correct(store, story.CORRECTIONS[0])
    add("One thing."), add("Another matter.")
    cli("status", "--html", "copy.html")
    page.goto((project / "copy.html").as_uri() + "#review")
    expect(card(page, "generated")).to_be_visible()
    assert page.locator("main button").count() == 0
    page.keyboard.type("/matter")
    expect(page.locator(".lesson:visible")).to_contain_text("Another matter.")
