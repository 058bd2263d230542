"""A real JupyterLab in a real Chromium, for the browser tests, the screenshots and the drag benchmark."""

import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import nbformat
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Browser, Error, Locator, Page, expect, sync_playwright

from tools.servers import serving

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = 120_000  # milliseconds; generous, because a shared machine can be slow to start a kernel
# anywidget throws this on a busy machine, before our script is there to hear it. life.js makes it harmless.
LATE_SCRIPT = "[anywidget] Failed to initialize model."
# A timer of JupyterLab's own throws from here if a notebook is closed just after it was scrolled.
LATE_TIMER = "at Throttler.invoke"
# The headless shell is the same engine with no window around it, so a page opens sooner.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
NO_OUTSIDE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
expect.set_options(timeout=30_000)


def find_browser() -> str | None:
    """Return the program named by LEAST_SQUARES_BROWSER, or else a Chromium on the PATH."""
    names = [os.environ.get("LEAST_SQUARES_BROWSER", ""), *BROWSERS]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=[*QUIET_FLAGS, *flags])


@dataclass(frozen=True)
class Server:
    url: str
    token: str
    folder: Path  # a copy of the course, with its own progress file

    def write(self, *cells: str, setup: int = 0) -> str:
        """Make a notebook of these code cells, the first `setup` of them so tagged, and return its path."""
        name = f"notebooks/scratch-{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        for cell in notebook.cells[:setup]:
            cell.metadata.tags = ["setup"]
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name


@contextmanager
def jupyterlab(
    command: Sequence[str | Path] = (sys.executable, ROOT / "run.py", "start"),
) -> Iterator[Server]:
    """Serve a copy of the course, as a new user would. `command` is run in the copy's folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home, folder = Path(temporary), Path(temporary) / "course"
        for part in ("notebooks", "exercises", "solutions", "docs"):
            shutil.copytree(ROOT / part, folder / part)
        # The only setting: it gives scripts `window.jupyterapp`, and changes nothing that a user sees.
        (home / "config").mkdir()
        (home / "config/jupyter_server_config.json").write_bytes(
            b'{"LabApp": {"expose_app_in_browser": true}}'
        )
        with serving(command, home, cwd=folder) as address:
            yield Server(urljoin(address, "/"), address.partition("token=")[2], folder)


def serious_faults(page: Page, selector: str) -> list[tuple[str, str]]:
    """Return what axe finds seriously wrong with the accessibility of these elements."""
    axe = Axe(axe_script="null") if page.evaluate("'axe' in window") else Axe()  # It is slow to load.
    options = {"resultTypes": ["violations"], "preload": False}
    violations = axe.run(page, context=selector, options=options).response["violations"]
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    return [(found["id"], node["html"]) for found in serious for node in found["nodes"]]


class LabView:
    """One live lab on a page."""

    def __init__(self, root: Locator) -> None:
        self.root, self.page = root, root.page
        self.caption, self.handles = root.locator(".ls-caption"), root.locator(".ls-handle")
        root.scroll_into_view_if_needed(timeout=PATIENCE)
        root.locator(".ls-view[data-frames]").wait_for()
        root.locator(".ls-reset").wait_for()
        root.evaluate("lab => lab.scrollIntoView({block: 'center'})")

    def reading(self, name: str) -> Locator:
        return self.root.locator(f'.ls-reading[data-name="{name}"] .ls-reading-value')

    def slider(self, label: str) -> Locator:
        return self.root.get_by_role("slider", name=label)

    @contextmanager
    def redrawn(self) -> Iterator[None]:
        """Wait, after the block, until the lab has drawn a new frame."""
        view = self.root.locator(".ls-view")
        before = view.get_attribute("data-frames") or ""
        yield
        expect(view).not_to_have_attribute("data-frames", before)

    def press(self, words: str) -> None:
        self.root.get_by_role("button", name=words, exact=True).click()

    def drag(self, target: Locator, right: float, down: float, steps: int = 6) -> None:
        """Drag from the middle of `target` by some pixels."""
        x, y = centre(target)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=steps)
        self.page.mouse.up()


def centre(target: Locator) -> tuple[float, float]:
    box = target.bounding_box()
    assert box, "The element is not on the screen."
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class NotebookPage:
    """A notebook open in JupyterLab on a laptop's screen. `errors` collects what the page's scripts threw."""

    def __init__(self, browser: Browser, server: Server, path: str, **page_options: Any) -> None:
        laptop: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
        self.page: Page = browser.new_page(**laptop | page_options)
        self.page.set_default_timeout(PATIENCE)
        self.thrown: list[str] = []
        self.page.on("pageerror", self._record)
        self.page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
        self.server = server
        self.load(path)

    def _record(self, error: Error) -> None:
        if LATE_TIMER not in (error.stack or ""):
            self.thrown.append(str(error))

    def load(self, path: str) -> None:
        """Load JupyterLab anew, with only this notebook open."""
        workspace = secrets.token_hex(4)
        self.page.goto(f"{self.server.url}lab/workspaces/{workspace}/tree/{path}?token={self.server.token}")
        self.wait_for_kernel()

    def open(self, path: str) -> None:
        """Open a notebook in the JupyterLab that is already loaded, which is much quicker."""
        self.command("docmanager:open", path=path)
        self.wait_for_kernel()

    def close_notebooks(self) -> None:
        """Shut down every kernel, and close every document without saving it."""
        self.page.evaluate(
            """async () => {
                await jupyterapp.serviceManager.sessions.shutdownAll();
                for (const widget of [...jupyterapp.shell.widgets("main")]) if (widget.context) widget.dispose();
            }"""
        )
        self.page.locator(".jp-Launcher").wait_for()  # If it came later, it would take the focus.

    @property
    def errors(self) -> list[str]:
        return [error for error in self.thrown if error != LATE_SCRIPT]

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(
            """() => {
                const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }"""
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name: str, **arguments: Any) -> None:
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }", [name, arguments]
        )

    def cells(self) -> list[dict[str, Any]]:
        return self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")

    def go_to(self, text: str) -> Locator:
        """Scroll to the first cell that holds this text, select it, and return it."""
        index = next(index for index, cell in enumerate(self.cells()) if text in cell["source"])
        self.page.evaluate(
            """async (index) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, "start");
                await notebook.activeCell.ready;
                notebook.activeCell.node.focus({preventScroll: true});
            }""",
            index,
        )
        cell = self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]:visible')
        expect(cell).to_be_in_viewport()
        return cell

    def unveil(self, text: str) -> Locator:
        """Press Show anyway under the prediction that veils the cell with this text, then go to that cell."""
        cell = self.go_to(text)
        prediction = cell.locator("xpath=preceding-sibling::*[contains(@class, 'ls-awaits-choice')][1]")
        prediction.scroll_into_view_if_needed()
        prediction.locator(".ls-veil-notice [name=show]").click()
        return self.go_to(text)

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def run_cell(self, index: int, source: str | None = None) -> None:
        """Run one cell, after replacing its text if `source` is given."""
        self.page.evaluate(
            """([index, source]) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = index;
                if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
            }""",
            [index, source],
        )
        self.command("notebook:run-cell")

    def restart(self) -> None:
        self.page.evaluate(
            "async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }"
        )
        self.wait_for_kernel()

    def shut_down(self) -> None:
        self.command("notebook:shutdown-kernel")

    def use_theme(self, theme: str) -> None:
        """Switch to the "Light" or "Dark" theme. The server remembers it for later pages."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.locator(f'body[data-jp-theme-name="JupyterLab {theme}"]').wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def lab(self, index: int = 0) -> LabView:
        return LabView(self.page.locator(".ls-lab").nth(index))

    def show(self, code: str) -> LabView:
        """Run `code` in the notebook's only cell, and return the lab that it displays."""
        self.run_cell(0, code)
        return self.lab()

    def close(self) -> None:
        self.page.evaluate("async () => { await jupyterapp.serviceManager.sessions.shutdownAll(); }")
        self.page.context.close()
