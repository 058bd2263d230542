"""The progress in what a learner downloads from the browser edition. docs/progress.md has the format."""

import json
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory

from coursekit.course.progress import FILE_NAME, ProgressError, Record, read_handed_in
from coursekit.language import _

FORMAT = b'"least-squares-work"'
MOST_BYTES = 50_000_000  # as in coursekit/cli/site/extension/work.js


def is_downloaded_work(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return FORMAT in file.read(60)
    except OSError:
        return False


def read_work(path: Path) -> tuple[dict[str, Record], dict[str, int]]:
    if path.stat().st_size > MOST_BYTES:
        raise ProgressError(
            _("{path} is not read: it is larger than {limit:,} bytes.", path=path, limit=MOST_BYTES)
        )
    try:
        files = json.loads(path.read_bytes())["files"]
        if FILE_NAME not in files:  # They have not answered anything yet.
            return {}, {}
        with TemporaryDirectory() as folder:
            (inner := Path(folder, FILE_NAME)).write_bytes(b64decode(files[FILE_NAME]["content"]))
            return read_handed_in(inner)
    except (ValueError, TypeError, KeyError, RecursionError, ProgressError) as error:
        raise ProgressError(_("{path} is damaged: the progress in it cannot be read.", path=path)) from error
