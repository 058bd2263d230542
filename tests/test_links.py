"""Every link between the course's pages leads to a file, and to a heading if it names one."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from mistune import HTMLRenderer, create_markdown

from lib import labs

ROOT = Path(__file__).parents[1]
# Mistune would take the colon in the anchor "Going-deeper:-…" for that of a protocol.
html = create_markdown(renderer=HTMLRenderer(escape=False, allow_harmful_protocols=True), plugins=["table"])
PAGES = [
    path
    for pattern in (
        "*.md",
        "docs/*.md",
        "notebooks/*.ipynb",
        "exercises/*.ipynb",
        "solutions/*.ipynb",
        "*/zh/*.ipynb",
    )
    for path in sorted(ROOT.glob(pattern))
]


def rendered(path):
    if path.suffix == ".md":
        return BeautifulSoup(html(path.read_text(encoding="utf-8")), "html.parser")
    cells = nbformat.read(path, as_version=4).cells
    return BeautifulSoup(
        "".join(html(cell.source) for cell in cells if cell.cell_type == "markdown"), "html.parser"
    )


@cache
def anchors(path):
    page = rendered(path)
    headings = [heading.text for heading in page.select("h1, h2, h3, h4")]
    if path.suffix == ".md":  # as GitHub spells them; JupyterLab keeps case and punctuation
        headings = [re.sub(r"[^\w\- ]", "", heading.lower()) for heading in headings]
    return [heading.replace(" ", "-") for heading in headings] + [node["id"] for node in page.select("a[id]")]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_its_links_lead_somewhere(page):
    for node in rendered(page).select("a[href], img[src]"):
        address = urlsplit(node.get("href") or node["src"])
        if not address.scheme:
            target = page.parent / unquote(address.path) if address.path else page
            assert target.exists(), node
            assert not address.fragment or unquote(address.fragment) in anchors(target.resolve()), node


def test_the_readme_lists_every_chapter_and_every_page_of_the_docs():
    linked = {ROOT / link["href"] for link in rendered(ROOT / "README.md").select("a")}
    assert {*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")} <= linked


def test_the_map_of_topics_names_every_lab():
    named = {code.text for code in rendered(ROOT / "docs/topics.md").select("td code")}
    assert named == set(labs.__all__)
