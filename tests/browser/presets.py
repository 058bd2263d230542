"""The pass that every lab gets in each language, beside a twin in this process that is given the same moves."""

from pathlib import Path

from playwright.sync_api import expect

from tools.screenshots import NARROWEST, set_width

FAULTS, SWEEP = (
    Path(__file__).with_name(name).read_text(encoding="utf-8").rstrip(";\n")
    for name in ("lab_faults.js", "preset_sweep.js")
)
NO_STILLS = Path(__file__).parents[1].joinpath("no_stills.py").read_text(encoding="utf-8")


def words_of(twin):
    return [*(item.shown for item in twin.scene.readings.values()), twin.scene.caption]


def expect_alike(view, twin):
    expect(view.root.locator(".ls-reading-value, .ls-caption")).to_have_text(words_of(twin))


def expect_sound_presets(view, twin):
    """On a laptop and a phone, each preset shows its numbers, no words overlap, and the lab's height stays."""
    wanted = {}
    for name, state in (twin.presets | {"Reset": twin.start}).items():
        twin.show(state)
        wanted[name] = words_of(twin)
    for width in (None, NARROWEST):
        set_width(view, width)
        height = view.root.bounding_box()["height"]
        assert width or height < 620  # what a laptop leaves of 768 px
        expected = [{"words": words, "faults": [], "height": height} for words in wanted.values()]
        reports = view.root.evaluate(f"(lab, wanted) => ({SWEEP})(lab, wanted, {FAULTS})", expected)
        for name, report, sound in zip(wanted, reports, expected, strict=True):
            assert report == sound, f"{name} at width {width}: {report} is not {sound}"
