"""The progress file: what it records, where it is, and how it is read and changed. See docs/progress.md."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from coursekit.course.folder import current_course
from coursekit.files import write_whole
from coursekit.language import N_, _

FORMAT = "least-squares-progress"
VERSION = 1
FILE_NAME = "progress.json"
VARIABLE = "LEAST_SQUARES_PROGRESS"
MAX_BYTES = 1_000_000
MAX_ANSWER_CHARACTERS = 5000  # so that a class's files stay small
LOCK_SECONDS = 5
NOT_IN_THIS_BROWSER = N_(
    "This browser cannot keep your answers here. Use an ordinary window, and an https address."
)

Document = dict[str, Any]
State = Literal["open", "self-marked", "checked"]
Entry = TypeVar("Entry", bound=Any)  # a frozen dataclass, with a default for each field


class ProgressError(Exception):
    """Progress cannot be read or saved. The message says why, in a sentence fit to show."""


@dataclass(frozen=True)
class Record:
    """What is remembered of one exercise."""

    state: State = "open"
    attempts: int = 0
    mistakes: dict[str, int] = field(default_factory=dict)
    hints: int = 0
    solution_shown: bool = False
    last_answer: str = ""  # a hash, which tells a new attempt from a cell run again

    @property
    def done(self) -> bool:
        return self.state != "open"

    def after_attempt(self, answer_hash: str, right: bool, mistake: str | None) -> "Record":
        if answer_hash == self.last_answer:
            return self
        if self.state == "checked":  # Experiments after a pass say nothing about how hard it was.
            return self
        met = {mistake: self.mistakes.get(mistake, 0) + 1} if mistake else {}
        return replace(
            self,
            state="checked" if right else self.state,
            attempts=self.attempts + 1,
            mistakes=self.mistakes | met,
            last_answer=answer_hash,
        )

    def after_help(self, hints: int = 0, solution: bool = False) -> "Record":
        if self.state == "checked":
            return self
        return replace(self, hints=max(self.hints, hints), solution_shown=self.solution_shown or solution)

    def after_marking(self, complete: bool) -> "Record":
        if self.state == "checked":
            return self
        return replace(self, state="self-marked" if complete else "open")


@dataclass(frozen=True)
class Work:
    """What a learner has typed, chosen or opened on an exercise's card."""

    answer: list[str] = field(default_factory=list)  # the text of each box, or one string of letters
    checked: list[str] = field(default_factory=list)  # the answer when Check was last pressed
    seed: int = 0  # of the numbers that New numbers drew; 0 for those that the exercise began with
    numbers: str = ""  # their hash, which changes if the author changes how they are drawn
    hints: int = 0
    solution_open: bool = False
    ticks: list[int] = field(default_factory=list)  # on the checklist of a written answer


def is_off() -> bool:
    return os.environ.get(VARIABLE) == "off"


def progress_path() -> Path:
    if is_off():
        raise ProgressError(_("Progress is switched off here, so nothing is saved."))
    if chosen := os.environ.get(VARIABLE):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path's own raises on an unknown user)
    if (folder := current_course()) is None:
        if sys.platform == "emscripten":  # The kernel was started without the browser's files.
            raise ProgressError(_(NOT_IN_THIS_BROWSER))
        raise ProgressError(
            _("Nothing is saved, because {folder} is not inside a course folder.", folder=Path.cwd())
        )
    return folder / FILE_NAME


def why_unwritable() -> str:
    """Return why nothing can be saved in the progress file's folder, or "" if it can be written to."""
    folder = Path(os.path.realpath(progress_path())).parent
    if sys.platform == "emscripten":
        # The page answers for this file: see coursekit/cli/site/extension/lock.js.
        return _(NOT_IN_THIS_BROWSER) if (folder / ".least-squares-no-storage").exists() else ""
    nearest = next(filter(os.path.exists, (folder, *folder.parents)), folder)  # The rest is made on saving.
    return (
        ""
        if os.access(nearest, os.W_OK)
        else _("Nothing is saved, because the folder {folder} cannot be written to.", folder=folder)
    )


def read_progress(path: str | Path) -> dict[str, Record]:
    """Return the records in a progress file, by exercise id. Raises ProgressError if the file cannot be used."""
    return _records(_read_document(Path(path)), Path(path))


def read_handed_in(path: Path) -> tuple[dict[str, Record], dict[str, int]]:
    """Return a file's records, and the place of the option that was chosen for each question."""
    document = _read_document(path)
    questions = _table(document, "questions")
    chosen = {name: _table(questions, name).get("chosen") for name in questions}
    return _records(document, path), {name: place for name, place in chosen.items() if type(place) is int}


def own_progress() -> dict[str, Record]:
    """Return this learner's records, by exercise id."""
    return _own_records(_own_document())


def update(exercise_id: str, change: Callable[[Record], Record]) -> Record:
    """Change one of this learner's records, and return it as saved."""
    with _transaction() as document:
        before = _own_records(document).get(exercise_id, Record())
        after = change(before)
        if after != before:
            # Updating the entry in place keeps any keys that a later release has added.
            document["exercises"].setdefault(exercise_id, {}).update(asdict(after))
    return after


def recall_work(exercise_id: str) -> Work:
    return recall("cards", exercise_id, Work())


def keep_work(exercise_id: str, **changes: Any) -> None:
    refuse_long_answer(changes)
    keep("cards", exercise_id, **changes)


def refuse_long_answer(work: Document) -> None:
    if any(len("".join(work.get(key, []))) > MAX_ANSWER_CHARACTERS for key in ("answer", "checked")):
        raise ProgressError(
            _(
                "This answer is not saved, because it is longer than {limit:,} characters.",
                limit=MAX_ANSWER_CHARACTERS,
            )
        )


def recall(section: str, name: str, blank: Entry) -> Entry:
    return as_entry(_table(recall_section(section), name), blank)


def as_entry(kept: Document, blank: Entry) -> Entry:
    """Return a stored entry. A field that is missing, or of the wrong type, takes its value from `blank`."""
    usable = [key.name for key in fields(blank) if type(kept.get(key.name)) is type(getattr(blank, key.name))]
    return replace(blank, **{key: kept[key] for key in usable})


def recall_section(section: str) -> Document:
    """Return a section's entries as they are stored, or none if the file cannot be used."""
    try:
        return _table(_own_document(), section)
    except ProgressError:  # Said when there is something to save.
        return {}


def keep(section: str, name: str, **changes: Any) -> None:
    """Save these values alone, so that a second open notebook undoes nothing that it did not touch."""
    with _transaction() as document:
        _table(_table(document, section), name).update(changes)


def _table(parent: Document, key: str) -> Document:
    if not isinstance(parent.get(key), dict):
        parent[key] = {}
    return parent[key]


def _own_document() -> Document:
    path = progress_path()
    if not os.path.exists(path):  # noqa: PTH110 (Path's own raises in a folder that cannot be entered)
        return {"format": FORMAT, "version": VERSION, "exercises": {}}
    with _explaining_damage():
        return _read_document(path)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    """Add to a ProgressError that the learner's file is untouched, and that nothing is being saved."""
    try:
        yield
    except ProgressError as error:
        raise ProgressError(
            _(
                "{problem} It has been left as it is, and nothing is saved until it is repaired or moved away.",
                problem=error,
            )
        ) from error


@contextmanager
def _transaction() -> Iterator[Document]:
    """Lock and yield this learner's document, then save it if the block changed it."""
    path = progress_path()
    try:
        with _lock(path):
            document = _own_document()
            before = _text(document)
            yield document
            if len(after := _text(document)) > MAX_BYTES:
                raise ProgressError(_("This was not saved, because {path} is full.", path=path))
            if after != before:
                write_whole(path, after)
    except TimeoutError as error:
        raise ProgressError(
            _("Nothing was saved this time, because another program is holding {path}.", path=path)
        ) from error
    except OSError as error:
        raise ProgressError(
            _(
                "Nothing is saved, because {path} cannot be written ({reason}).",
                path=path,
                reason=error.strerror,
            )
        ) from error


def _lock(path: Path) -> AbstractContextManager[Any]:
    if sys.platform == "emscripten":
        return _browser_lock(path.parent)
    from filelock import FileLock

    return FileLock(f"{os.path.realpath(path)}.lock", timeout=LOCK_SECONDS)


@contextmanager
def _browser_lock(folder: Path) -> Iterator[None]:
    """Hold the page's Web Lock, which a test for these files requests: see coursekit/cli/site/extension/lock.js."""
    if problem := why_unwritable():  # JupyterLite would never answer a write that fails.
        raise ProgressError(problem)
    (folder / ".least-squares-acquire").exists()
    try:
        yield
    finally:
        (folder / ".least-squares-release").exists()


def _text(document: Document) -> str:
    return json.dumps(document, indent=1) + "\n"


def _read_document(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ProgressError(
                _(
                    "{path} is not a progress file: it is larger than {limit:,} bytes.",
                    path=path,
                    limit=MAX_BYTES,
                )
            )
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise ProgressError(
            _("{path} cannot be read ({reason}).", path=path, reason=error.strerror)
        ) from error
    except (ValueError, RecursionError) as error:
        raise ProgressError(_("{path} is damaged: it is not valid JSON.", path=path)) from error
    match document:
        case {"format": name, "version": int(version)} if name == FORMAT and version > VERSION:
            raise ProgressError(
                _(
                    "{path} was written by a newer edition of the course (format {version}).",
                    path=path,
                    version=version,
                )
            )
        case {"format": name, "version": version, "exercises": dict()} if (name, version) == (
            FORMAT,
            VERSION,
        ):
            return document
    raise ProgressError(_("{path} is not a progress file of this course.", path=path))


def _own_records(document: Document) -> dict[str, Record]:
    with _explaining_damage():
        return _records(document, progress_path())


def _records(document: Document, path: Path) -> dict[str, Record]:
    known = {f.name for f in fields(Record)}
    records = {}
    for exercise_id, entry in document["exercises"].items():
        record = Record(**{key: entry[key] for key in known & entry.keys()}) if type(entry) is dict else None
        if record is None or not _is_valid(record):
            raise ProgressError(
                _(
                    "{path} is damaged: the entry for {exercise!r} is not valid.",
                    path=path,
                    exercise=exercise_id,
                )
            )
        records[exercise_id] = record
    return records


def _is_valid(record: Record) -> bool:
    return (
        record.state in get_args(State)
        and type(record.mistakes) is dict
        and all(type(n) is int and n >= 0 for n in (record.attempts, record.hints, *record.mistakes.values()))
        and type(record.solution_shown) is bool
        and type(record.last_answer) is str
    )
