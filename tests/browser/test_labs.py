"""Labs live in JupyterLab, in one page and one kernel: the layout of every lab, and the engine through a few."""

from contextlib import closing

import pytest

from coursekit.cli.authoring.moves import handles
from coursekit.labs.controls import Slider, Switch, declared_controls
from lib import labs
from tests.browser.presets import NO_STILLS, expect_alike, expect_sound_presets
from tools.browser import serious_faults

# Between them: plain, logarithmic and playing sliders, a switch, a menu, actions, a 3-D view and a table's desk.
EXAMPLES = ["three_views", "scaling", "sampling", "your_data"]


@pytest.fixture(scope="module", params=EXAMPLES)
def pair(request, notebook):
    with closing(getattr(labs, request.param)()) as twin:
        yield notebook.show(f"{NO_STILLS}from lib import labs\nlabs.{request.param}()"), twin
    assert notebook.errors == []


def press(view, twin, words, state):
    view.root.get_by_role("button", name=words, exact=True).press("Enter")
    twin.show(state)
    expect_alike(view, twin)


def test_the_keyboard_works_every_control(pair):
    view, twin = pair
    for name, control in declared_controls(twin.start).items():
        press(view, twin, "Reset", twin.start)
        value = getattr(twin.state, name)
        if isinstance(control, Slider):
            key, value = ("Home", control.low) if value == control.high else ("End", control.high)
            view.slider(control.label).press(key)
        elif isinstance(control, Switch):
            value = not value
            view.root.get_by_role("checkbox", name=control.label, exact=True).press("Space")
        else:
            first, *_, last = control.options
            key, value = ("Home", first) if value == last else ("End", last)
            view.root.get_by_role("combobox", name=control.label).press(key)
        twin.set(**{name: value})
        expect_alike(view, twin)


def test_the_keyboard_moves_every_kind_of_handle_and_presses_every_action(pair):
    view, twin = pair
    press(view, twin, "Reset", twin.start)
    for handle in [handle for handle in handles(twin) if handle["index"] == 0]:
        panel = view.root.locator(".ls-panel").nth(handle["panel"])
        ring = panel.locator(".ls-rings > div").nth(handle["group"]).locator(".ls-handle").first
        before = twin.view.frame
        for key, u, v in (("Shift+ArrowUp", 0, 5), ("Shift+ArrowLeft", -5, 0), ("ArrowDown", 0, -1)):
            with view.redrawn():
                ring.press(key)
            twin.perform({"kind": "nudge", "u": u, "v": v, **handle})
        assert twin.view.frame != before
        expect_alike(view, twin)
    for words, action in twin.actions.items():
        press(view, twin, words, action(twin.state))


def test_it_is_accessible(pair):
    view, twin = pair
    spoken = view.root.aria_snapshot().replace("''", "'")  # the snapshot is YAML
    assert all(words in spoken for words in [twin.title, *(panel.title for panel in twin.scene.panels)])
    assert serious_faults(view.page, ".ls-lab") == []


@pytest.mark.parametrize("name", labs.__all__)
def test_nothing_overlaps_or_jumps_at_any_preset(notebook, name):
    view = notebook.show(f"{NO_STILLS}import lib\nlib.labs.{name}()")
    with closing(getattr(labs, name)()) as twin:
        expect_sound_presets(view, twin)
    assert notebook.errors == []
