"""Run every notebook of a built site in Chromium, and fail at any error: python -m tools.site FOLDER"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from tools.browser import PATIENCE, NotebookPage, chromium

# JupyterLite reads this setting, which gives scripts `window.jupyterapp` and changes nothing that a user sees.
EXPOSED = b'"jupyter-config-data": {"exposeAppInBrowser": true,'


class Host(ThreadingHTTPServer):
    """A plain file server, with the site under a sub-path."""

    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Files, directory=str(site.parent)))
        self.url = f"http://127.0.0.1:{self.server_port}/{site.name}/"
        self.served: list[Path] = []  # every file that was asked for
        self.sent: list[Path] = []  # those that were there, and not in the browser's cache

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A page may stop a download.
            super().handle_error(request, client_address)


class _Files(SimpleHTTPRequestHandler):
    server: Host

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        self.server.served.append(path)
        if path.name != "jupyter-lite.json" or not path.is_file():
            return super().do_GET()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(path.read_bytes().replace(b'"jupyter-config-data": {', EXPOSED))
        return None

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        if code == HTTPStatus.OK:
            self.server.sent.append(Path(self.translate_path(self.path)))

    def log_message(self, *_arguments: Any) -> None:
        pass


@contextmanager
def hosting(site: Path) -> Iterator[Host]:
    with Host(site.resolve()) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class SitePage(NotebookPage):
    def __init__(self, page: Page, url: str) -> None:
        self.page, self.thrown = page, []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.thrown.append(str(error)))
        page.goto(url)
        self.wait_for_kernel()

    def wait_for_kernel(self) -> None:
        """Wait until the kernel takes requests. Pyodide may still be starting, and answers them afterwards."""
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")

    def failures(self) -> list[str]:
        outputs = [(cell, output) for cell in self.cells() for output in cell.get("outputs", [])]
        return [
            f"{cell['source']}\n{out['ename']}: {out['evalue']}" for cell, out in outputs if "ename" in out
        ]


def main(site: Path) -> int:
    failed = False
    with hosting(site) as host, chromium() as browser:
        for path in sorted(site.glob("files/**/*.ipynb")):
            name = path.relative_to(site / "files").as_posix()
            with browser.new_context() as context:
                notebook = SitePage(context.new_page(), f"{host.url}lab/index.html?path={name}")
                notebook.run_all()
                faults = notebook.failures() + notebook.errors
            print(name, *(faults or ["ran"]), sep="\n    ", flush=True)
            failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
