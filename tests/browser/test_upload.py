"""A learner's own file, from the upload button to the coefficients on screen."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.content import lab_file
from tools.browser import PATIENCE

UPLOAD_LIMIT = lab_file("09_real_data", "_desk").UPLOAD_LIMIT

# The three points at two sites, the second 10 higher, beside a column that must not be used.
SITES = "id,y,site,x,spare\n1,1,A,0,5\n2,2,A,1,3\n3,2,A,2,8\n4,11,B,0,1\n5,12,B,1,9\n6,12,B,2,4\n"


@pytest.fixture
def lab(notebook):
    yield notebook.show("from lib import labs\nlabs.your_data()")
    assert notebook.errors == []


def settle(lab):
    expect(lab.root.locator("[aria-busy]")).to_have_count(0, timeout=PATIENCE)


def go_to(lab, step):
    button = lab.root.get_by_role("group", name="Steps").get_by_role("button", name=step)
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")


def upload(lab, content, name="mine.csv"):
    go_to(lab, "Open a table")
    with TemporaryDirectory() as folder:
        if "<" in name:  # which Windows allows in no file's name
            file = {"name": name, "mimeType": "text/csv", "buffer": content}
        else:  # Playwright is slow to hand over a large buffer.
            (file := Path(folder, name)).write_bytes(content)
        lab.root.get_by_label("Upload a CSV").set_input_files(file)
        expect(lab.root.locator(".ls-sheet")).to_contain_text(name, timeout=PATIENCE)


def choose(lab, target, *features):
    lab.press("Next: fit it")
    lab.root.get_by_label("to predict").select_option(label=target)
    settle(lab)
    lab.press("none of the features")
    for name in features:
        settle(lab)
        lab.root.get_by_role("checkbox", name=name, exact=True).check()
    settle(lab)
    lab.slider("test rows").press("Home")
    expect(lab.reading("test_rows")).to_have_text("0")


def expect_coefficients(lab, known):
    go_to(lab, "Coefficients")
    expect(lab.root.locator(".ls-coefficients tbody th")).to_have_text(list(known))
    expect(lab.root.locator(".ls-coefficients tbody td:nth-child(2)")).to_have_text(list(known.values()))


def test_upload_a_file_pick_columns_and_read_the_coefficients(lab):
    upload(lab, SITES.encode())
    expect(lab.root.locator(".ls-sheet")).to_contain_text("6 rows and 5 columns")
    choose(lab, "y", "x", "site")
    expect_coefficients(lab, {"intercept": "1.1667", "x": "0.5", "site = B": "10"})

    go_to(lab, "Code")
    code = lab.root.get_by_role("region", name="Code").text_content()
    assert "lib.read_table('mine.csv')" in code


def test_a_chinese_spreadsheet_is_read_by_pressing_the_remedies(lab):
    upload(lab, "房价表\n面积;价格\n0,5;1\n1,5;2\n2,5;2\n3,5;未知\n".encode("gbk"), "房价.csv")
    lab.press("Read as Chinese Windows")
    expect(lab.root.locator(".ls-done")).to_contain_text("Commas were read as decimal marks")
    go_to(lab, "Fit")
    lab.root.get_by_label("to predict").select_option(label="价格")
    settle(lab)
    lab.press("Count “未知” as blank")
    settle(lab)
    go_to(lab, "Open a table")
    choose(lab, "价格", "面积")
    expect(lab.caption).to_contain_text("Rows dropped for blanks: 1 of 4.")
    for name in ("面积", "价格"):
        expect(lab.root.locator(".ls-panel text").get_by_text(name, exact=True)).to_be_visible()
    expect_coefficients(lab, {"intercept": "0.91667", "面积": "0.5"})


def test_names_that_look_like_markup_stay_text_on_every_step(lab):
    tag, formula, target = "<img src=x onerror=alert(1)>", "$a^2$ or \\(b\\)", "<i>价格</i> &amp;"
    rows = "".join(f"{i % 4},{2 * (i % 4)},{i % 3}\n" for i in range(9))
    upload(lab, f"{tag},{formula},{target}\n{rows}".encode(), "<u>mine.csv")
    choose(lab, target, tag, formula)
    expect(lab.root.locator(".ls-panel text").get_by_text(target, exact=True)).to_be_visible()
    shown_in = {
        "Open a table": "The first rows",
        "Coefficients": "Coefficients",
        "Warnings": "Warnings",
        "Code": "Code",
    }
    for step, region in shown_in.items():
        go_to(lab, step)
        for name in (tag, "$a^2$"):
            expect(lab.root.get_by_role("region", name=region)).to_contain_text(name)
        expect(lab.root.locator("img, u, i:not(.fa, .ls-quiet), [onerror], mjx-container")).to_have_count(0)


def test_the_largest_upload_is_fitted_and_one_byte_more_is_refused(lab):
    x = np.random.default_rng(0).integers(10**8, 4 * 10**8, UPLOAD_LIMIT // 20 - 1)
    content = ("x,y\n" + "".join(f"{value},{2 * value + 7}\n" for value in x)).encode().ljust(UPLOAD_LIMIT)
    upload(lab, content + b" ", "too large.csv")
    expect(lab.root.locator(".ls-sheet").get_by_role("alert")).to_contain_text(
        "the limit for an upload is 10 MB"
    )
    upload(lab, content)
    lab.press("Next: fit it")
    expect(lab.caption).to_contain_text("a sample of 1,500 rows; the numbers use all 499,999")
    expect_coefficients(lab, {"intercept": "7", "x": "2"})


def test_a_warning_opens_its_section(lab):
    lab.press("A forecast")
    expect(lab.caption).to_contain_text("poor on test rows")
    go_to(lab, "Warnings")
    lab.root.get_by_role("link", name="Chapter 1").click()
    heading = lab.page.get_by_role("heading", name=re.compile("Training rows and new rows"))
    expect(heading).to_be_in_viewport(timeout=PATIENCE)  # Jupyter first renders every cell above it.


# Last, since its notebook takes the place of the one that the others share.
def test_an_analysis_is_built_copied_and_there_again_after_a_restart(open_notebook, server):
    notebook = open_notebook(server.write(""))
    lab, keyboard = notebook.show("from lib import labs\nlabs.your_data()"), notebook.page.keyboard
    rows = "".join(
        f"{day:02}/03/2024,{900 if day == 5 else day % 4 + 1},{day * day + 9}\n" for day in range(1, 13)
    )
    upload(lab, f"date,staff,sales\n{rows}".encode(), "shop.csv")
    lab.press("Next: fit it")
    lab.root.get_by_role("checkbox", name="date", exact=True).check()
    lab.press("day first")
    lab.root.get_by_label("predict its logarithm").check()
    settle(lab)
    lab.root.get_by_label("add a product").select_option(label="date × staff")
    lab.slider("test rows").press("Home")
    go_to(lab, "Warnings")
    lab.press("Leave out row 4")
    expect(lab.reading("training_rows")).to_have_text("11")
    error = lab.reading("training_rmse").text_content()

    go_to(lab, "Code")
    lab.press("Save it there")
    settle(lab)
    lab.root.get_by_role("button", name="Copy the line").click()
    expect(lab.root.get_by_role("button", name="Copied")).to_be_visible()
    keyboard.press("b")
    expect(notebook.page.locator(".jp-Cell")).to_have_count(2)
    notebook.restart()
    notebook.run_cell(1, notebook.page.evaluate("navigator.clipboard.readText()"))
    again = notebook.page.locator(".jp-Cell").nth(1)
    expect(again.locator(".ls-readings")).to_contain_text(error, timeout=PATIENCE)
    expect(again.get_by_role("checkbox", name="date × staff")).to_be_checked()
