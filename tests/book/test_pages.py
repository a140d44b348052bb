"""Every page of the built book, opened from disk."""

import json
import re
from urllib.parse import unquote, urldefrag, urljoin, urlparse

import pytest
import yaml
from bs4 import BeautifulSoup
from helpers import ROOT
from pages import BUILT, brightness, chapter, settle, sideways_scroll
from playwright.sync_api import expect

import mdswidgets

CONTENTS = yaml.safe_load((ROOT / "_toc.yml").read_text())
CHAPTERS = [entry for part in CONTENTS["parts"] for entry in part["chapters"]]
PAGES = [CONTENTS["root"], *(page["file"] for entry in CHAPTERS for page in [entry, *entry.get("sections", [])])]
every_page = pytest.mark.parametrize("name", PAGES)


def figures_in(name):
    notebook = ROOT / f"{name}.ipynb"
    cells = json.loads(notebook.read_text())["cells"] if notebook.exists() else []
    texts = ["".join(out.get("data", {}).get("text/plain", "")) for cell in cells for out in cell.get("outputs", [])]
    return [text.split(":")[0] for text in texts if text.split(":")[0] in mdswidgets.__all__]


@every_page
def test_page_works_offline_on_a_phone(visit, name):
    page = visit((BUILT / f"{name}.html").as_uri(), width=360)
    expect(page.locator(".mds")).to_have_count(len(figures_in(name)))
    assert page.locator(".mds").evaluate_all("(all) => all.map((el) => el.dataset.widget)") == figures_in(name)
    if figures_in(name):
        settle(page)
    page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    assert sideways_scroll(page) == 0
    cut_off = "(all) => all.filter((el) => el.scrollWidth > el.clientWidth + 2).map((el) => el.textContent)"
    assert page.locator(".katex-display .katex-html, .prev-next-title").evaluate_all(cut_off) == []
    assert page.locator("article img").evaluate_all("(all) => all.filter((img) => !img.naturalWidth).length") == 0


@every_page
def test_maths_is_typeset(name):
    article = BeautifulSoup((BUILT / f"{name}.html").read_text(), "html.parser").article
    assert "katex-error" not in str(article)
    assert "#cc0000" not in str(article)
    assert all(formula.select(".katex") for formula in article.select(".math"))
    for element in article.select(".math, .cell, pre, code, .sig, .field-list strong"):
        element.decompose()
    assert re.findall(r".{0,20}(?:\$(?!\d\d,)|\\|\*\*).{0,20}", article.text) == []


@every_page
def test_page_is_light_and_its_links_lead_somewhere(name):
    path = BUILT / f"{name}.html"
    assert path.stat().st_size < 1_000_000
    for link in BeautifulSoup(path.read_text(), "html.parser").select("article a[href]"):
        url, anchor = urldefrag(urljoin(path.as_uri(), link["href"]))
        if url.startswith("file:"):
            target = (BUILT / unquote(urlparse(url).path)).read_text()
            assert not anchor or f'id="{unquote(anchor)}"' in target, link["href"]


def test_the_front_door_and_the_phone_menu(visit):
    page = visit((BUILT / "index.html").as_uri(), width=360)
    settle(page)
    page.locator(".primary-toggle:visible").click()
    page.locator("a:visible", has_text="6. Dogs and wolves").click()
    expect(page.locator("article h1")).to_contain_text("Dogs and wolves")


def test_figures_leave_a_description_where_scripts_do_not_run(visit):
    page = visit((BUILT / "book/06-dogs-and-wolves.html").as_uri(), java_script_enabled=False)
    assert "The 2 axes carry 97.3" in page.locator(".mds-fallback").first.inner_text()


def test_the_chapters_have_25_live_figures_and_the_gallery_has_every_widget():
    figures = [figure for name in PAGES if "reference" not in name for figure in figures_in(name)]
    assert len(figures) - figures.count("Quiz") >= 25
    assert sorted(figures_in("book/reference/gallery")) == sorted(mdswidgets.__all__)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_plots_and_widgets_follow_the_theme(visit, scheme):
    page = visit(chapter("03-power-method"), color_scheme=scheme)
    settle(page)
    for selector in (".mds", "article img"):
        assert (brightness(page.locator(selector).first) < 128) == (scheme == "dark")
