"""Deciding on findings in a real browser."""

import time

import pytest
from playwright.sync_api import expect

from hotstove.core.storage.projects import open_store
from tests.features.web import story
from tests.features.web.running import serving
from tests.features.web.using import card, finished, go, lessons, port_of, press, stop_following, switch
from tests.support import Transcript

GENERATED, PRICES, WRAPPING = story.CORRECTIONS


def queue_in(root, *corrections):
    other = open_store(str(root))
    story.correct(other, *corrections)
    other.close()


def waiting(cli):
    return [each["id"] for each in cli("review", "--json").json]


def test_a_card_says_what_happened_and_what_the_agent_will_be_told(page, address, project, cli):
    for days in (3, 2):
        session = Transcript(project, start=time.time() - days * 86400).prompt("Speed up the cart.")
        session.edit("cart.py", "a\nb", "c").edit("cart.py", "c", "a\nb")
        session.reply("The cache made the totals wrong, so the cart stays as it was.")
    cli("learn", "--yes")
    page.goto(f"{address}#review")
    revert = card(page, "The agent undid its own edit")
    for said in (
        "replaced 1 line with the earlier 2 lines",
        time.strftime("%b %Y, %H:", time.localtime(session.time - 2)),
        "The cache made the totals wrong",
        "If you accept, the agent will be told",
        "after a tool call that touches /cart.py",
    ):
        expect(revert).to_contain_text(said)
    assert session.session[:8] not in revert.inner_text()


def test_an_old_tab_decides_in_its_own_project_and_keeps_what_was_typed(page, project, cli, enter):
    queue_in(project, PRICES), queue_in(blog := enter("blog"), PRICES)
    with serving(project) as first:
        page.goto(f"{first}#review")
        press(page, "Reword")
        page.get_by_role("textbox").fill("Prices are whole cents.")
    press(page, "Accept")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer.")
    with serving(blog, port=port_of(first)) as second:
        new = page.context.new_page()
        new.goto(f"{second}#review")
        expect(new.get_by_role("textbox")).to_be_hidden()
        switch(new, "shop")
        expect(new.get_by_role("textbox")).to_have_value("Prices are whole cents.")
        press(page, "Accept")
        finished(page, "Kept")
        page.reload()
        expect(page.locator(".project summary")).to_contain_text("shop")
    assert (lessons(cli), len(waiting(cli))) == ([], 1)
    enter("shop")
    assert lessons(cli) == ["Prices are whole cents."]


def test_a_finding_that_was_decided_elsewhere_leaves_and_says_how(page, address, store, cli):
    story.correct(store, PRICES, WRAPPING)
    stop_following(page)
    page.goto(f"{address}#review")
    prices, wrapping = (card(page, text).get_attribute("data-id") for text in ("cents", "markdown"))
    press(card(page, "cents"), "Reword")
    page.get_by_role("textbox").fill("My words.")
    cli("review", "--accept", prices, "--lesson", "Their words.")
    press(card(page, "cents"), "Accept")
    finished(page, 'already accepted, as "Their words." Your wording was not saved: "My words."')
    cli("review", "--dismiss", wrapping)
    press(page, "Accept")
    finished(page, "That finding was already dismissed.")
    expect(page.locator(".finding")).to_have_count(0)
    assert lessons(cli) == ["Their words."]


def test_cards_and_badge_follow_the_queue_and_leave_typing_alone(page, address, store, cli):
    page.goto(f"{address}#review")
    story.correct(store, PRICES)
    expect(page.get_by_role("link", name="Review 1")).to_be_visible()
    press(card(page, "cents"), "Reword")
    page.keyboard.type(" Really")
    story.correct(store, WRAPPING)
    expect(page.get_by_role("link", name="Review 2")).to_be_visible()
    expect(page.locator(".finding").last).to_contain_text("markdown")
    page.keyboard.type("!")
    expect(page.get_by_role("textbox")).to_have_value(f"{PRICES} Really!")


def test_slips_of_the_hand_decide_nothing(page, address, store, cli):
    story.correct(store, PRICES)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto(f"{address}#review")
    for name in ("Dismiss", "Reword"):
        page.get_by_role("button", name=name).focus()
        for _ in range(4):
            page.keyboard.down("Enter")
        page.keyboard.up("Enter")
        if name == "Dismiss":
            expect(page.locator(".armed")).to_be_visible()
            page.keyboard.press("Escape")
            expect(page.locator(".armed")).to_have_count(0)
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_role("textbox")).to_have_value(PRICES)
    assert (posts, len(waiting(cli))) == ([], 1)


def test_a_dismissal_can_be_undone(page, address, store, cli):
    story.correct(store, PRICES)
    page.goto(f"{address}#review")
    press(page, "Dismiss"), press(page, "Dismiss for good?")
    finished(page, "Dismissed")
    press(page, "Undo")
    expect(card(page, "cents")).to_be_visible()
    assert len(waiting(cli)) == 1


@pytest.mark.parametrize("width", [320, 390])
def test_on_a_phone_every_view_fits_and_no_message_covers_the_next_buttons(page, address, store, width):
    story.play(store, time.time(), weeks=2)
    page.set_viewport_size({"width": width, "height": 568})
    page.goto(address)
    for link in page.get_by_role("navigation").get_by_role("link").all():
        expect(link).to_be_in_viewport(ratio=1)
        link.click()
        page.evaluate("document.querySelectorAll('main details').forEach((each) => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    go(page, "Review")
    press(page.locator(".finding").first, "Accept")
    finished(page, "Kept")
    buttons = page.locator(".finding .actions").first.bounding_box()
    assert 0 < buttons["y"] + buttons["height"] <= page.locator("#dock").bounding_box()["y"] + 1
