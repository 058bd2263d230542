"""The course as `python run.py start --language zh` opens it."""

import sys
from contextlib import closing

import pytest

import lib
from lib import labs
from tests.browser.presets import NO_STILLS, expect_sound_presets
from tools.browser import ROOT, NotebookPage, jupyterlab

CHINESE = 'import lib\nlib.set_language("zh")\n'


@pytest.fixture(scope="module")
def notebook(browser):
    lib.set_language("zh")
    with jupyterlab([sys.executable, ROOT / "run.py", "start", "--language", "zh"]) as server:
        opened = NotebookPage(browser, server, server.write(""))
        opened.page.evaluate(
            """Promise.all(["", "bold"].map((weight) => document.fonts.load(`${weight} 1em "Course Han"`, "残")))"""
        )
        yield opened
        opened.close()
    lib.set_language("en")


def test_the_menus_are_chinese_and_in_the_bundled_font(notebook):
    menu = notebook.page.get_by_role("menuitem", name="运行", exact=True)
    assert "Course Han" in menu.evaluate("node => getComputedStyle(node).fontFamily")
    loaded = "[...document.fonts].filter((font) => font.family.includes('Han')).map((font) => font.status)"
    assert notebook.page.evaluate(loaded) == ["loaded", "loaded"]


@pytest.mark.parametrize("name", labs.__all__)
def test_nothing_overlaps_or_jumps_at_any_preset(notebook, name):
    view = notebook.show(f"{NO_STILLS}{CHINESE}lib.labs.{name}()")
    with closing(getattr(labs, name)()) as twin:
        expect_sound_presets(view, twin)


@pytest.mark.parametrize("composing", [{"isComposing": True}, {"keyCode": 229}], ids=["Chrome", "Safari"])
def test_the_enter_that_ends_a_composition_submits_nothing(notebook, composing):
    notebook.run_cell(0, f'{CHINESE}lib.exercise("loss_by_hand")')
    submits = """(field, how) => {
        let submitted = false;
        field.form.addEventListener("submit", () => (submitted = true));
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true, ...how }));
        return submitted;
    }"""
    field = notebook.page.locator(".ls-card input").first
    assert [field.evaluate(submits, how) for how in (composing, {})] == [False, True]
