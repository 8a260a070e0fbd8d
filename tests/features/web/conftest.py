"""A real browser, and the page as the installed command serves it."""

import os

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient

from hotstove.features.web.app import create_app
from tests.features.web.running import CHROMIUM, FIREFOX, browsing, serving

expect.set_options(timeout=20_000)


@pytest.fixture
def web(project):
    """In this process: no socket is opened, whatever a request's headers say."""
    return TestClient(create_app(str(project), "this-run"), base_url="http://127.0.0.1:4000")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (CHROMIUM or FIREFOX):
        give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        give_up("The browser tests need `chromium` on PATH.")
    with browsing(tmp_path_factory.mktemp("browser")) as launched:
        yield launched


@pytest.fixture
def address(project):
    with serving(project) as printed:
        yield printed


@pytest.fixture
def page(browser):
    """It fails the test on a script error, a breach of the page's policy, or a request to anywhere else."""
    context, faults, requests = browser.new_context(), [], []
    context.on("weberror", lambda error: faults.append(error.error.message))
    context.on(
        "console",
        lambda line: "Content-Security-Policy" in line.text.replace(" ", "-") and faults.append(line.text),
    )
    context.on("request", lambda request: requests.append(request.url))
    yield context.new_page()
    context.close()
    assert faults == []
    assert len({url.split("/")[2] for url in requests if not url.startswith("data:")}) <= 1
