"""Timing a real page: a key press until the page changes, and the changes during a drag."""

import time
from dataclasses import dataclass
from itertools import cycle

from playwright.sync_api import Locator

from tools.browser import centre

PRESSES, DRAG_SECONDS = 40, 3

# Notes the time of each key press, and of each change to what `output` shows.
WATCH = """(output, selector) => {
    window.watcher?.disconnect();
    Object.assign(window, { pressed: 0, changes: [] });
    window.addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
    let last = output.querySelector(selector);
    const isNew = (changes) => {
        const now = output.querySelector(selector);
        const replaced = now && now !== last;
        last = now ?? last;
        return selector === "img" ? replaced : changes.length;
    };
    window.watcher = new MutationObserver((changes) => isNew(changes) && window.changes.push(performance.now()));
    const whole = selector === "img" || selector === "*";
    window.watcher.observe(output, whole ? { childList: true, subtree: true } : { attributeFilter: ["data-frames"] });
}"""
DELAY = """() => new Promise((resolve) => {
    const poll = () => {
        const first = changes.find((time) => time > pressed);
        if (first || performance.now() - pressed > 3000) setTimeout(() => resolve(first && first - pressed), 30);
        else setTimeout(poll, 20);
    };
    poll();
})"""
SETTLED = "() => performance.now() - Math.max(changes.at(-1) ?? 0, window.movedAt ?? 0) > 600"


@dataclass(frozen=True)
class Timing:
    delays: list[float]  # milliseconds from each key press to the change on the page
    rate: float  # changes a second during a drag
    ends_in_place: bool  # after a fast drag the page shows what a slow drag to the same place shows


def key_delays(control: Locator, output: Locator, selector: str) -> list[float]:
    """`control` is a slider's knob or a handle."""
    page = control.page
    output.evaluate(WATCH, selector)
    is_slider = control.get_attribute("role") == "slider"
    control.focus()
    at_top = is_slider and control.get_attribute("aria-valuenow") == control.get_attribute("aria-valuemax")
    keys = ["ArrowUp", "ArrowDown"] if is_slider else ["ArrowDown", "ArrowLeft", "ArrowUp", "ArrowRight"]
    keys = keys[::-1] if at_top else keys
    delays = []
    for _, key in zip(range(PRESSES + 4), cycle(keys)):
        page.keyboard.press(key)
        delays.append(page.evaluate(DELAY))
    return [delay for delay in delays[4:] if delay]


def measure(control: Locator, output: Locator, selector: str, stride: float = 3) -> Timing:
    """`stride` is the pixels that it takes to change the control's value."""
    page, delays = control.page, key_delays(control, output, selector)
    is_slider = control.get_attribute("role") == "slider"
    x, y = centre(control)
    page.mouse.move(x, y)
    page.mouse.down()
    if is_slider:
        x, _ = centre(control.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]"))
    steps = max(round(36 / stride), 1)
    offsets = [stride * step for step in (*range(-steps, steps), *range(steps, -steps, -1))]
    page.evaluate("changes.length = 0")
    started = time.perf_counter()
    for offset in cycle(offsets):
        place = (x + offset, y if is_slider else y + offset / 2)
        page.mouse.move(*place)
        if (seconds := time.perf_counter() - started) >= DRAG_SECONDS:
            break
    rate = page.evaluate("changes.length") / seconds

    def shown() -> str:
        page.evaluate("window.movedAt = performance.now()")
        page.wait_for_function(SETTLED)
        return output.evaluate("node => node.querySelector('img')?.src ?? node.textContent")

    after_the_drag = shown()
    page.mouse.move(place[0] + 2 * stride, place[1])
    shown()
    page.mouse.move(*place)
    ends_in_place = shown() == after_the_drag
    page.mouse.up()
    return Timing(delays, rate, ends_in_place)
