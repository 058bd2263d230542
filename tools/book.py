"""Move every lab of a built book in Chromium, beside a twin on the desktop: python -m tools.book FOLDER"""

import re
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Locator, Page, expect

import lib
from tools.browser import PATIENCE, LabView, chromium
from tools.site import hosting

LAB = '.live[data-kind="lab"]'
ANYTHING = re.compile(".*")
# Notes each gesture on its way to the worker, so that the twin is given the very same numbers.
OVERHEAR = """{
    window.gestures = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request, ...rest) {
        if (request.message?.kind) gestures.push(request.message);
        return post.call(this, request, ...rest);
    };
}"""


class NotStarted(Exception):
    """A lab kept its still. The message is the reason that the page gives."""


def book_page(browser: Browser, **options: Any) -> Page:
    """Return a page in a fresh profile, whose gestures `move_beside_twin` can read."""
    page = browser.new_page(viewport={"width": 1366, "height": 1000}, **options)
    page.set_default_timeout(PATIENCE)
    page.add_init_script(OVERHEAR)
    return page


def alive(place: Locator) -> LabView:
    """Scroll to a lab, and return it once it has come alive."""
    place.scroll_into_view_if_needed()
    # `expect` would look only once a second, which the benchmark would count.
    has_ended = "(place) => ['alive', 'failed'].includes(place.dataset.state)"
    place.page.wait_for_function(has_ended, arg=place.element_handle(), polling=20)
    if place.get_attribute("data-state") == "failed":
        raise NotStarted(place.locator(".live-status span").inner_text())
    place.locator(".ls-reset").focus()  # This lifts a prediction's veil.
    return LabView(place.locator(".ls-lab"))


def move_beside_twin(place: Locator) -> None:
    """Drag a lab's first handle, move its first slider and press a preset. Fail if its readings are not its twin's."""
    view, page = alive(place), place.page
    call = place.get_attribute("data-call") or ""
    with closing(eval(call, {"np": np, "lib": lib, "labs": lib.labs})) as twin:
        frames = {twin.encoded()["vertices"]}

        def compare() -> None:
            for gesture in page.evaluate("gestures.splice(0)"):
                twin.perform(gesture)
            frames.add(twin.encoded()["vertices"])
            # A reading that is not portable depends on the machine's BLAS, and so may the caption.
            shown = [each.shown if each.portable else ANYTHING for each in twin.scene.readings.values()]
            shown.append(ANYTHING if ANYTHING in shown else twin.scene.caption)
            expect(view.root.locator(".ls-reading-value, .ls-caption")).to_have_text(shown)

        compare()
        if view.handles.count():
            view.drag(view.handles.first, 25, -35, steps=1)
            page.wait_for_function("gestures.at(-1)?.kind === 'release'")
            compare()
        for slider in view.root.locator("[type=range]").all()[:1]:
            with view.redrawn():
                slider.press(slider.evaluate("knob => +knob.value < +knob.max ? 'PageUp' : 'PageDown'"))
            compare()
        for button in [button for button in twin.buttons() if button.kind == "preset"][-1:]:
            view.press(button.label)
            twin.press(button)
            compare()
        assert len(frames) > 1, "Nothing moved."


def pages_with_labs(site: Path) -> list[Path]:
    """Return the book's pages that hold a lab, in the site's own language."""
    pages = sorted(site.glob("book/notebooks/*.html")) + sorted(site.glob("book/exercises/*.html"))
    return [path for path in pages if 'data-kind="lab"' in path.read_text(encoding="utf-8")]


def main(site: Path) -> int:
    moved = failed = 0
    with hosting(site) as host, chromium() as browser, closing(book_page(browser)) as page:
        for path in pages_with_labs(site):
            name = path.relative_to(site).as_posix()
            page.goto(host.url + name)
            for place in page.locator(LAB).all():
                print(name, place.get_attribute("data-call"), flush=True)
                try:
                    move_beside_twin(place)
                    moved += 1
                except (AssertionError, NotStarted) as fault:
                    print(f"    {fault}")
                    failed += 1
    print(f"{moved} labs moved as on the desktop, and {failed} did not.")
    return int(failed > 0 or not moved)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
