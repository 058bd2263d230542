"""Write the learner's notebooks from the solutions.

`coursekit/grading/worked.py` describes how a solutions notebook is laid out.
"""

import ast
import json
from hashlib import sha256
from pathlib import Path
from symtable import symtable

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coursekit.cli.sync import editable_parts
from coursekit.course.content import ContentError
from coursekit.course.folder import in_language, read_notebook
from coursekit.files import write_whole
from coursekit.grading.catalogue import all_chapters, find
from coursekit.grading.worked import CALL, sections, tags
from coursekit.language import N_, SOURCE_LANGUAGE, _

FINGERPRINT = "generated_from_solutions"  # in a notebook's metadata: its cells as they were written
WITHHELD = N_(
    "{path}: these are defined in a cell tagged answer, so the learner must write them too: {names}. "
    "To give one, move it to a cell with no tag."
)


class _Unusable(Exception):
    """An answer cell from which no question can be made."""


def generate(root: Path, stem: str, language: str = SOURCE_LANGUAGE) -> list[Path]:
    """Bring the learner's notebooks up to date, and return those that nobody has edited, ready to be run."""
    ours = []
    for solution, path in pairs(root, stem, language):
        notebook = read_notebook(solution)
        try:
            wanted = for_learner(notebook)
        except _Unusable as error:
            raise ContentError(solution, str(error)) from None
        if names := withheld(notebook):
            print(_(WITHHELD, path=solution, names=", ".join(names)))
        if write_unless_edited(path, wanted):
            ours.append(path)
    return ours


def write_unless_edited(path: Path, wanted: NotebookNode, key: str = FINGERPRINT) -> bool:
    """Write a generated notebook, whose metadata has its fingerprint under `key`."""
    if path.exists() and is_edited(path, key):
        print(
            _("{path} has been edited, so it stays as it is. Move or delete it to get a new one.", path=path)
        )
        return False
    if not path.exists() or fingerprint(nbformat.read(path, as_version=4)) != fingerprint(wanted):
        write_whole(path, nbformat.writes(wanted) + "\n")
    return True


def pairs(root: Path, stem: str, language: str = SOURCE_LANGUAGE) -> list[tuple[Path, Path]]:
    """Return a chapter's solutions notebook, if it has one, with the notebook that is made from it."""
    solutions = root / "solutions" / f"{stem}.ipynb"
    targets = [root / chapter.notebook for chapter in all_chapters() if chapter.stem == stem]
    return [
        (in_language(solutions, language), in_language(target, language))
        for target in targets
        if solutions.is_file()
    ]


def written_by_hand(root: Path, chapter: Path) -> list[Path]:
    """Return a chapter's English notebooks, without the one that is made from its solutions."""
    sheets = [sheet for _solutions, sheet in pairs(root, chapter.stem)]
    solutions = [root / "solutions" / chapter.name] if sheets else []
    return solutions if chapter in sheets else [chapter, *solutions]


def is_edited(path: Path, key: str = FINGERPRINT) -> bool:
    """Return whether a notebook was changed other than by running it. An unreadable one counts as edited."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        return True
    return fingerprint(notebook) != notebook.metadata.get(key)


def fingerprint(notebook: NotebookNode) -> str:
    # A cell with no slide type and no attachment is hashed without them, as in the stamps that notebooks hold.
    cells = [cell if any(cell[3:]) else cell[:3] for cell in editable_parts(notebook.cells)]
    return sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:16]


def for_learner(solutions: NotebookNode) -> NotebookNode:
    cells = [cell for section in sections(solutions.cells) for cell in _cells_for_learner(section)]
    notebook = new_notebook(cells=cells, metadata=solutions.metadata)
    notebook.metadata[FINGERPRINT] = fingerprint(notebook)
    return notebook


def _cells_for_learner(section: list[NotebookNode]) -> list[NotebookNode]:
    starter = next((cell.source for cell in section if "starter" in tags(cell)), "")
    cells: list[NotebookNode] = []
    for cell in section:
        if "answer" in tags(cell):
            _add_unanswered(cells, cell, starter)
        elif not tags(cell) & {"solution", "starter"}:
            make = new_code_cell if cell.cell_type == "code" else new_markdown_cell
            cells.append(make(cell.source, id=cell.id, metadata=cell.metadata))
    return cells


def _add_unanswered(cells: list[NotebookNode], cell: NotebookNode, starter: str) -> None:
    call = CALL.search(cell.source)
    if call is None:
        raise _Unusable(_("This answer does not end in lib.check or lib.exercise:\n{code}", code=cell.source))
    match find(call["id"]).form.style:
        case "cell":
            code = f"{starter or stub(cell.source, call['answer'])}\n\n\n{call[0]}"
        case "lab":
            code, lab = call[0], call["answer"]
            # A lab that is shown just above joins its card, so that one cell revives both.
            if cells and cells[-1].cell_type == "code" and cells[-1].source.endswith(f"\n{lab}"):
                code = f"{cells.pop().source.removesuffix(lab)}display({lab})\n{code}"
        case _:
            code = f'lib.exercise("{call["id"]}")'
    cells.append(new_code_cell(code, id=cell.id))


def stub(code: str, name: str) -> str:
    """Return the cell's imports, and each function's signature and docstring with `...` for its body."""
    statements, lines = ast.parse(code).body, code.splitlines()
    functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
    if name not in [function.name for function in functions]:
        raise _Unusable(_("This answer does not define the function that it checks:\n{code}", code=code))
    imports = [ast.unparse(node) for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    parts = ["\n".join(imports)] if imports else []
    for function in functions:
        returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
        head = [f"def {function.name}({ast.unparse(function.args)}){returns}:"]
        if ast.get_docstring(function):
            head = lines[function.lineno - 1 : function.body[0].end_lineno]
        parts.append("\n".join([*head, "    ..."]))
    return "\n\n\n".join(parts)


def withheld(solutions: NotebookNode) -> list[str]:
    """Return the names, besides the answers, that `answer` cells define and the sheet does not give whole."""
    names = []
    for cell in solutions.cells:
        call = CALL.search(cell.source) if "answer" in tags(cell) else None
        if call and find(call["id"]).form.style == "cell":
            symbols = symtable(cell.source, "", "exec").get_symbols()
            names += [s.get_name() for s in symbols if s.is_assigned() and s.get_name() != call["answer"]]
    return names
