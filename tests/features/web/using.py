"""What a person does on the page."""

from urllib.parse import urlsplit

from playwright.sync_api import expect


def lessons(cli):
    return [each["lesson"] for each in cli("list", "--json").json]


def card(page, text):
    return page.locator(".finding", has_text=text)


def row(page, text):
    return page.locator(".lesson-row:visible", has_text=text)


def opened(page, text):
    found = row(page, text)
    if found.locator("details").get_attribute("open") is None:
        found.locator("summary").click()
    return found


def press(place, name):
    place.get_by_role("button", name=name).click()


def finished(page, message):
    """Until the page has said so, and shows the result."""
    expect(page.locator("#message")).to_contain_text(message)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def go(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def switch(page, project):
    page.locator(".project summary").click()
    page.locator(".project").get_by_role("link", name=project).click()
    expect(page.locator(".project summary")).to_contain_text(project)


def stop_following(page):
    """As a tab that has not yet noticed what happens elsewhere."""
    page.route("**/revision?*", lambda route: route.abort())


def port_of(address):
    return urlsplit(address).port
