"""The second day: a saved notebook, a fresh kernel, and a learner who does what the page says."""

import secrets
import shutil

import pytest
from playwright.sync_api import expect

from coursekit.course.progress import read_progress
from tools.browser import LabView, serious_faults

OFFER = "Run all cells down to here"


@pytest.fixture
def reopen(server, open_notebook):
    """Opens a copy of one of the course's notebooks."""
    (server.folder / "progress.json").unlink(missing_ok=True)

    def open_copy(path):
        copy = path.replace(".ipynb", f"-{secrets.token_hex(4)}.ipynb")
        shutil.copy(server.folder / path, server.folder / copy)
        return open_notebook(copy)

    return open_copy


def expect_no_error(notebook):
    assert not [
        output for cell in notebook.cells() for output in cell.get("outputs", []) if "ename" in output
    ]


def test_the_first_start_shows_no_news_and_a_stills_cell_wakes_it_where_it_is(reopen):
    notebook = reopen("notebooks/00_start.ipynb")
    plugins = notebook.page.evaluate("jupyterapp.listPlugins()")
    assert "@jupyterlab/apputils-extension:notification" in plugins
    assert not [name for name in plugins if "announcements" in name or "voila" in name]

    cell = notebook.unveil("labs.three_views()")
    top = cell.bounding_box()["y"]
    notebook.page.keyboard.press("Control+Enter")
    expect(cell.locator(".ls-view[data-frames]")).to_be_in_viewport()
    assert cell.bounding_box()["y"] == pytest.approx(top, abs=30)
    lab = LabView(cell.locator(".ls-lab"))
    with lab.redrawn():
        lab.drag(lab.handles.first, 0, -30)
    expect_no_error(notebook)


def test_a_card_wakes_with_the_lab_that_it_checks_and_a_double_clicked_text_cell_takes_the_typing(reopen):
    notebook = reopen("exercises/01_loss.ipynb")
    cell = notebook.go_to('lib.check("tip_the_line"')
    notebook.page.keyboard.press("Control+Enter")
    expect(cell.locator(".ls-card .ls-verdict")).to_contain_text("Not attempted")
    expect(notebook.page.locator(".ls-lab")).to_have_count(1)
    expect(notebook.page.locator(".ls-card")).to_have_count(1)

    count = len(notebook.cells())
    notebook.go_to("## 1.2").get_by_role("heading").dblclick(position={"x": 10, "y": 10})
    expect(notebook.page.locator(".jp-MarkdownCell .cm-focused")).to_be_visible()
    notebook.page.keyboard.type("xdda")
    assert len(notebook.cells()) == count
    assert any("xdda" in cell["source"] for cell in notebook.cells())


def test_only_setup_runs_unasked_and_the_offer_gives_what_run_all_gives(server, open_notebook):
    cells = [
        "import lib",
        "open('written', 'a').write('once')",
        "table = {'income': 473000}",
        "for each in [table]: each['income'] /= 1000",
        "print(table['income'])",
        "misspelt",
    ]
    notebook = open_notebook(server.write(*cells, setup=1))
    offer, written = notebook.page.locator(".ls-offer"), server.folder / "notebooks/written"
    notebook.run_cell(4)
    expect(offer).to_be_visible()
    assert [cell["execution_count"] for cell in notebook.cells()] == [1, None, None, None, 2, None]
    assert not written.exists() and serious_faults(notebook.page, ".ls-offer") == []

    offer.get_by_role("button", name=OFFER).click()
    expect(notebook.page.get_by_text("473.0")).to_be_visible()
    assert written.read_text() == "once" and notebook.cells()[5]["execution_count"] is None
    notebook.run_cell(5)
    expect(notebook.page.get_by_text("NameError").first).to_be_visible()
    expect(offer).to_have_count(0)


def test_an_undefined_name_in_a_check_brings_the_offer_and_is_no_attempt(server, open_notebook):
    progress = server.folder / "progress.json"
    progress.unlink(missing_ok=True)
    answer = 'lib.check("loss", lambda w, b, x, y: half * ((y - w * x - b) ** 2).mean())'
    notebook = open_notebook(server.write("import lib", "half = 0.5", answer, setup=1))
    notebook.run_cell(2)
    notebook.page.get_by_role("button", name=OFFER).click()
    expect(notebook.page.locator(".ls-verdict")).to_contain_text("Right.")
    assert read_progress(progress)["loss"].attempts == 1


def test_a_notebook_with_no_setup_tag_gets_the_offer_and_stays_where_it_is(server, open_notebook):
    text = (server.folder / "notebooks/zh/03_projection.ipynb").read_text(encoding="utf-8")
    (server.folder / "notebooks/zh/earlier.ipynb").write_text(text.replace('"setup"', ""), encoding="utf-8")
    notebook = open_notebook("notebooks/zh/earlier.ipynb")
    cell = notebook.unveil("labs.three_views()")
    top = cell.bounding_box()["y"]
    notebook.page.keyboard.press("Control+Enter")
    cell.get_by_role("button", name="从头运行到此单元格").click()
    expect(cell.locator(".ls-view[data-frames]")).to_be_in_viewport()
    assert cell.bounding_box()["y"] == pytest.approx(top, abs=30)
    expect_no_error(notebook)


def test_the_link_to_your_progress_shows_the_true_count_and_run_all_stays_where_it_is(reopen):
    notebook = reopen("exercises/01_loss.ipynb")
    for done, name in enumerate(["loss_by_hand", "still_linear"], start=1):
        cell = notebook.go_to(f'lib.exercise("{name}")')
        notebook.page.keyboard.press("Control+Enter")
        cell.get_by_role("button", name="Mark complete").click()
        expect(cell.locator(".ls-badge")).to_have_text("Self-marked")
        notebook.go_to("[your progress]").get_by_role("link", name="your progress").click()
        expect(notebook.page.get_by_text(f"0 checked and {done} self-marked")).to_be_in_viewport()
        notebook.page.get_by_role("tab", name="01_loss").click()

    cell = notebook.go_to('lib.exercise("still_linear")')
    notebook.run_all()
    expect(cell.locator(".ls-card")).to_be_in_viewport()
