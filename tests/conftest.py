import matplotlib
import pytest
from hypothesis import settings
from pages import settle
from playwright.sync_api import sync_playwright

import mdscore
from tools.browser import system_browser

matplotlib.use("agg")
settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def dogs():
    return mdscore.datasets.dogs_and_wolves()


@pytest.fixture(scope="session")
def eurodist():
    return mdscore.datasets.eurodist()


@pytest.fixture(scope="session")
def dune():
    return mdscore.Dissimilarities.from_features(mdscore.datasets.dune(), "braycurtis")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=system_browser())


@pytest.fixture
def visit(browser):
    """Open a page with every outside request blocked. Any error or blocked request fails the test."""
    contexts, problems = [], []

    def guard(route):
        if route.request.url.startswith(("file:", "blob:", "http://127.0.0.1:")):
            route.continue_()
        else:
            problems.append(f"outside request: {route.request.url}")
            route.abort()

    def open_page(url, width=1280, strict=True, **options):
        context = browser.new_context(viewport={"width": width, "height": 900}, **options)
        contexts.append(context)
        context.route("**/*", guard)
        page = context.new_page()
        if strict:
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def show(visit, tmp_path):
    """Save a widget as a page of its own, and open it."""

    def open_widget(widget, width=800, **options):
        widget.save_html(tmp_path / "widget.html")
        page = visit((tmp_path / "widget.html").as_uri(), width, **options)
        settle(page)
        return page

    return open_widget
