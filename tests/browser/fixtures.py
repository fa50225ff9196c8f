import os
import re

import pytest
from playwright.sync_api import Error, sync_playwright

from browser.driving import launch, open_in_lab, open_page, run_all, running

OUTSIDE = re.compile(r"https?://(?!127\.0\.0\.1[:/])")


@pytest.fixture(scope="module")
def chromium():
    # By module, because Playwright's event loop must be gone before nbval starts its own.
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error as error:
            reason = f"No browser: put chromium on PATH, or run `playwright install chromium`. {error.message[:200]}"
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """Fails the test on a console error, or on a request that would leave the machine."""
    context = chromium.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    complaints = []
    context.on("request", lambda request: OUTSIDE.match(request.url) and complaints.append(request.url))
    page = context.new_page()
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on(
        "console",
        lambda message: message.type == "error" and complaints.append(f"{message.text} {message.location}"),
    )
    yield page
    found = list(complaints)
    context.close()
    assert found == [], found


@pytest.fixture(params=[pytest.param("lab", marks=pytest.mark.slow), "serve"])
def open_lesson(request, page, tmp_path):
    """Opens a notebook with every cell run, in JupyterLab and as a page. Returns whether it is JupyterLab."""
    in_lab = request.param == "lab"
    with running(["lab", tmp_path / "mine"] if in_lab else ["serve"], tmp_path) as server:

        def opened(name):
            if in_lab:
                open_in_lab(page, server, name)
                run_all(page)
            else:
                open_page(page, f"{server.url}/voila/render/{name}")
            return in_lab

        yield opened
        page.goto("about:blank")
