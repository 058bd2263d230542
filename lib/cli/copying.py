"""`least-squares copy`: write the course to a folder, and later update it without touching anyone's work."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

import nbformat

from lib.cli.blank import blank
from lib.cli.editions import Delivery, byte_hash, fingerprint
from lib.cli.handout.choosing import misnamed
from lib.course.content import own_folders
from lib.course.folder import NOTEBOOK_FOLDERS, ORIGINAL, PROGRAM, CourseError, in_language, notebooks_of
from lib.files import write_whole
from lib.language import SOURCE_LANGUAGE, _, current_language

RECORD = ".least-squares-copy.json"
FOR_TEACHERS = {
    "tests",
    "teaching.md",
    "notebooks.po",
}  # in a chapter's content; the last has the solutions' text


@dataclass
class Record:
    """What a folder remembers of earlier copies. Files go by their names in the course."""

    solutions: bool = True
    written: dict[str, str] = field(default_factory=dict)  # the byte hash of what was last offered
    editions: dict[str, list[str]] = field(default_factory=dict)  # the fingerprints of all that was
    own_course: bool = False  # whether they came from somebody's course folder, and not from the package
    languages: list[str] = field(default_factory=list)  # every one that a copy has asked for

    @classmethod
    def read(cls, path: Path) -> "Record":
        if not path.exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            written = dict(stored["written"])
            editions = {name: [mark] for name, mark in written.items()} | stored.get("editions", {})
            editions = {name: [*marks] for name, marks in editions.items()}
            languages = list(map(str, stored.get("languages", [])))
            return cls(
                bool(stored["solutions"]), written, editions, bool(stored.get("own_course")), languages
            )
        except (ValueError, TypeError, KeyError) as error:
            raise CourseError(
                _(
                    "{path} is damaged. Delete it and copy again: every file that differs will be kept.",
                    path=path,
                )
            ) from error

    def write(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self), indent=1))


def copy(target: Path, solutions: bool | None, source: Path = ORIGINAL) -> None:
    if target.is_file():
        raise CourseError(_("{target} is a file. Name a folder to copy the course to.", target=target))
    if target.resolve() == source.resolve():
        raise CourseError(
            _("{target} is where the course is copied from. Name another folder.", target=target)
        )
    record = Record.read(target / RECORD)
    if record.own_course and source == ORIGINAL:  # The package must not undo an instructor's changes.
        record = Record(record.solutions, languages=record.languages)
    record.languages = sorted({*record.languages, current_language()})
    record.own_course = source != ORIGINAL
    if solutions is not None:
        record.solutions = solutions
    record.write(target / RECORD)

    files = course_files(source, record.solutions, record.languages)
    for name, content in files.items():
        record.editions[name] = sorted({*record.editions.get(name, []), fingerprint(name, content)})
    record.write(target / RECORD)  # Before any file, so that an interrupted copy knows its own files.

    delivery = Delivery(target)
    for name, content in files.items():
        delivery.offer(name, content, record.editions[name], record.written.get(name) != byte_hash(content))
        record.written[name] = byte_hash(content)
    record.write(target / RECORD)

    if not record.solutions:
        _take_back_answers(delivery, record)
    for path in misnamed(source, record.solutions) if record.own_course else []:
        print(_("{name} is left out. To include it, name it like notebooks/20_my_topic.ipynb.", name=path))
    print(delivery.summary())
    option = "" if current_language() == SOURCE_LANGUAGE else f" --language {current_language()}"
    print(_('Open the course with: {program} start "{target}"', program=PROGRAM, target=target) + option)
    print(_("On a JupyterHub, open that folder in the file browser instead."))


def course_files(source: Path, solutions: bool, languages: Iterable[str]) -> dict[str, bytes]:
    """The English notebooks always come too, since the translations are made from them."""
    english = notebooks_of(source, solutions)
    translated = (in_language(path, language) for language in languages for path in english)
    notebooks = {
        path: path.read_bytes() if solutions else (nbformat.writes(blank(source, path)) + "\n").encode()
        for path in dict.fromkeys([*english, *filter(Path.is_file, translated)])
    }
    others = [path for folder in (source / "docs", *own_folders(source)) for path in files_in(folder)]
    # Whatever else lies beside the notebooks is private, unless it is data or a picture that they name.
    mentioned = b"".join(notebooks.values())
    for folder in (*NOTEBOOK_FOLDERS, "data"):
        beside = (path for path in files_in(source / folder) if path.suffix != ".ipynb")
        others += [path for path in beside if os.fsencode(path.name) in mentioned]
    files = notebooks | {path: path.read_bytes() for path in others}
    named = {path.relative_to(source).as_posix(): content for path, content in files.items()}
    return {name: content for name, content in named.items() if solutions or not _gives_answers(name)}


def files_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)
    )


def _gives_answers(name: str) -> bool:
    match PurePosixPath(name).parts:
        case ("solutions", *_rest):
            return True
        case ("content", _chapter, *parts):
            return not FOR_TEACHERS.isdisjoint(parts)
    return False


def _take_back_answers(delivery: Delivery, record: Record) -> None:
    """Remove what an earlier copy with solutions wrote, and name whatever remains."""
    paths = [*files_in(delivery.folder / "solutions"), *files_in(delivery.folder / "content")]
    names = (path.relative_to(delivery.folder).as_posix() for path in paths)
    for name in filter(_gives_answers, names):
        if not delivery.withdraw(name, record.editions.get(name, [])):
            print(_("{name} may hold answers. It has been edited, so it has not been removed.", name=name))
