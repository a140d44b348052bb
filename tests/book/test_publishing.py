"""The book as a host serves it."""

import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import nbformat
import pytest
from bs4 import BeautifulSoup
from helpers import ROOT
from pages import BUILT, press, settle
from playwright.sync_api import expect


@pytest.fixture
def under_a_sub_path(tmp_path):
    (tmp_path / "some").mkdir()
    (tmp_path / "some/book").symlink_to(BUILT)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/some/book/"
        server.shutdown()


def test_figures_links_and_search_work_under_a_sub_path(visit, under_a_sub_path):
    page = visit(under_a_sub_path)
    settle(page)
    page.locator("article").get_by_role("link", name="Learn it").click()
    expect(page.locator("article h1")).to_contain_text("From a table to a map")
    page.goto(f"{under_a_sub_path}search.html?q=horseshoe")
    page.locator("#search-results a", has_text="How to misread a map").first.click()
    settle(page)
    press(page, "Shortest paths")
    expect(page.locator(".mds-caption").first).to_contain_text("Shortest paths")
    assert page.url.startswith(under_a_sub_path)


@pytest.mark.parametrize("address", ["https://github.com/executablebooks/jupyter-book.git", ""])
def test_launch_buttons_take_the_repository_from_the_environment(tmp_path, address):
    (tmp_path / "book").mkdir()
    for name in ("tools", "node_modules", "book/_static"):
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/page\n")
    notebook = nbformat.read(ROOT / "book/index.ipynb", 4)
    notebook.cells = [nbformat.v4.new_markdown_cell("# A page")]
    nbformat.write(notebook, tmp_path / "book/page.ipynb")
    environment = os.environ | {"BOOK_REPOSITORY_URL": address, "BOOK_REPOSITORY_BRANCH": "stable"}
    build = "from jupyter_book.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", build, "build", "--quiet", tmp_path], env=environment, check=True)
    header = BeautifulSoup((tmp_path / "_build/html/book/page.html").read_text(), "html.parser")
    links = [link["href"] for link in header.select(".header-article-items a[href^=http]")]
    expected = [
        "https://mybinder.org/v2/gh/executablebooks/jupyter-book/stable?urlpath=lab/tree/book/page.ipynb",
        "https://github.com/executablebooks/jupyter-book",
    ]
    assert links == (expected if address else [])
