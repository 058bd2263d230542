"""The small edits that can be made to a syntax tree, each named for the slip that it mends or makes."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import combinations, groupby, product
from typing import Any

from lib.checking.diagnosis.patterns import Fits, as_call, build, is_count, is_module, matches, pattern
from lib.checking.diagnosis.rules import Rule


class Reach(IntEnum):
    """How much an edit supposes. There are about five times as many of each as of the one before."""

    ALTER = 1  # change or remove something that is there
    WRAP = 2  # put a fixed step around something, or use another variable
    INSERT = 3  # bring in a variable as a new term or factor


@dataclass(frozen=True)
class Slot:
    """A place in a tree: a node's field, or one entry of it."""

    parent: ast.AST
    field: str
    index: int | None = None

    def get(self) -> Any:
        held = getattr(self.parent, self.field)
        return held if self.index is None else held[self.index]

    def put(self, value: Any) -> None:
        if self.index is None:
            setattr(self.parent, self.field, value)
        else:
            getattr(self.parent, self.field)[self.index] = value


@dataclass(frozen=True)
class Edit:
    slip: str
    part: ast.AST  # what is changed
    changes: Sequence[tuple[Slot, Any]]
    about: ast.AST | None = None  # what is dropped, brought in or replaced

    @contextmanager
    def made(self) -> Iterator[None]:
        """The tree is changed in place and put back, which is far quicker than copying it."""
        before = [(slot, slot.get()) for slot, _new in self.changes]
        for slot, new in self.changes:
            _locate(new)
            slot.put(new)
        try:
            yield
        finally:
            for slot, old in reversed(before):
                slot.put(old)


def _locate(new: Any) -> None:
    """`compile` wants a position on every node. Only those that an edit has built lack one."""
    if isinstance(new, list):
        for node in new:
            _locate(node)
    elif isinstance(new, ast.AST) and new._attributes and not hasattr(new, "lineno"):
        vars(new).update(lineno=1, col_offset=0)
        _locate([getattr(new, field, None) for field in new._fields])


@dataclass(frozen=True)
class Vocabulary:
    """What edits may use in one function or formula."""

    rules: list[Rule]
    variables: list[str]
    counts: list[ast.expr]  # expressions for the number of rows
    function: Callable[[str], ast.expr]  # what to call for a rule's `sum`, `sqrt` and so on

    def new_counts(self) -> list[ast.expr]:
        """Copies, since a second edit could put a count inside the very one that the first brought in."""
        return deepcopy(self.counts)


def slots(tree: ast.AST) -> Iterator[Slot]:
    """Every expression that gives a value: later lines first, and the whole before its parts."""
    for field, held in ast.iter_fields(tree):
        entries = reversed(list(enumerate(held))) if isinstance(held, list) else [(None, held)]
        for index, node in entries:
            if not isinstance(node, ast.AST) or is_module(node) or _says_nothing(node):
                continue
            is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
            is_index = isinstance(node, ast.Slice | ast.Starred) or (
                field == "slice" and isinstance(node, ast.Tuple)
            )
            if isinstance(node, ast.expr) and is_read and field != "func" and not is_index:
                yield Slot(tree, field, index)
            yield from slots(node)


def names_in(tree: ast.AST, use: type[ast.expr_context]) -> list[str]:
    return [
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), use)
    ]


def unused_names(tree: ast.AST) -> set[str]:
    """Those that are given a value, and never read."""
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return (parameters | set(names_in(tree, ast.Store))) - set(names_in(tree, ast.Load))


def expression_edits(
    tree: ast.AST, words: Vocabulary, fits: Fits, reach: Reach, mending: bool
) -> Iterator[Edit]:
    """With `mending`, each edit undoes its slip. Without, it makes the slip."""
    places = [(slot, slot.get()) for slot in slots(tree)]
    if reach == Reach.WRAP:
        yield from also_everywhere(list(_other_variables(places, words)))
    for slip, written, needed in words.rules:
        old, new = (written, needed) if mending else (needed, written)
        if _reach(old, new) == reach:
            edits = _by_rule(slip, old, new, places, words, fits)
            yield from also_everywhere(list(edits)) if reach == Reach.ALTER else edits
    if reach == Reach.ALTER:
        yield from _regroupings(places)
        yield from _other_constants(places)


def _says_nothing(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Constant) and not isinstance(node.value, int | float)
    return is_text or isinstance(node, ast.JoinedStr | ast.arguments) or as_call(node)[0] == "print"


def _is_bare(text: str) -> bool:
    return len(text) == 1 and text != "N"


def _reach(old: str, new: str) -> Reach:
    if pattern(new)[1] - pattern(old)[1] - {"N"}:
        return Reach.INSERT
    return Reach.WRAP if _is_bare(old) else Reach.ALTER


Places = list[tuple[Slot, Any]]


def _by_rule(slip: str, old: str, new: str, places: Places, words: Vocabulary, fits: Fits) -> Iterator[Edit]:
    (wanted, known), (template, used) = pattern(old), pattern(new)
    free = sorted(used - known)
    choices = [
        words.new_counts()
        if name == "N"
        else [each for each in map(_name, words.variables) if fits(name, each)]
        for name in free
    ]
    for slot, node in places:
        bound: dict[str, ast.expr] = {}
        if (_is_bare(old) and isinstance(node, ast.Constant)) or not matches(wanted, node, bound, fits):
            continue
        dropped = next((bound[name] for name in known - used), None)
        for chosen in product(*choices):
            made = build(template, bound | dict(zip(free, chosen, strict=True)), words.function)
            if (
                isinstance(wanted, ast.Call)
                and isinstance(template, ast.Call)
                and len(wanted.args) == len(template.args)
            ):
                made.args += as_call(node)[1][len(wanted.args) :]
                made.keywords = node.keywords
            is_a_range = slip == "n_minus_one" and as_call(slot.parent)[0] == "range"
            yield Edit(
                "off_by_one" if is_a_range else slip,
                node,
                [(slot, made)],
                chosen[0] if chosen and free != ["N"] else dropped,
            )


def also_everywhere(edits: list[Edit]) -> Iterator[Edit]:
    """A misunderstanding is repeated wherever it applies, or along one line, and is still one slip."""
    yield from edits
    alike = defaultdict(list)
    for edit in edits:
        renaming = (
            (edit.part.id, getattr(edit.changes[0][1], "id", "")) if isinstance(edit.part, ast.Name) else ()
        )
        for line in (None, getattr(edit.part, "lineno", 0)):
            alike[edit.slip, renaming, line].append(edit)
    for group in {tuple(map(id, group)): group for group in alike.values()}.values():
        if len({id(edit.part) for edit in group}) == len(group) > 1 and group[0].slip != "exchanged":
            yield replace(group[-1], changes=[change for edit in group for change in edit.changes])


def _other_variables(places: Places, words: Vocabulary) -> Iterator[Edit]:
    named = [(slot, node) for slot, node in places if isinstance(node, ast.Name)]
    for (slot, node), name in product(named, words.variables):
        if name != node.id:
            yield Edit("wrong_variable", node, [(slot, _name(name))], node)
    for (slot, node), name in product(places, words.variables):
        if (
            isinstance(node, ast.Constant)
            and isinstance(slot.parent, ast.BinOp | ast.Call)
            and not _is_exponent(slot)
        ):
            yield Edit("wrong_number", slot.parent, [(slot, _name(name))])
    for pair in combinations(sorted({node.id for _slot, node in named} & set(words.variables)), 2):
        found = [(slot, node) for slot, node in named if node.id in pair]
        lines = [list(line) for _number, line in groupby(found, lambda place: getattr(place[1], "lineno", 0))]
        for group in [found, *(line for line in lines if len(line) < len(found))]:
            if len({node.id for _slot, node in group}) == 2:
                changes = [(slot, _name(pair[node.id == pair[0]])) for slot, node in group]
                yield Edit(
                    "exchanged", ast.copy_location(ast.Tuple([*map(_name, pair)]), group[-1][1]), changes
                )
    for (slot, node), count in product(places, words.new_counts()):
        if isinstance(node, ast.Name | ast.Constant) or is_count(node):
            slip = "wrong_number" if isinstance(node, ast.Constant) else "wrong_count"
            yield Edit(slip, node, [(slot, count)])


def _regroupings(places: Places) -> Iterator[Edit]:
    alike = defaultdict(list)
    for slot, node in places:
        for way, (slip, new) in enumerate(_regrouped(node)):
            alike[way, type(getattr(node, "op", None))].append(Edit(slip, node, [(slot, new)]))
    for edits in alike.values():
        yield from also_everywhere(edits)


def _regrouped(node: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(node, ast.BinOp):
        left, op, right = node.left, node.op, node.right
        if isinstance(left, ast.BinOp):
            yield "brackets", ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
        if isinstance(right, ast.BinOp) and not isinstance(op, ast.Pow):
            yield "brackets", ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
        if isinstance(left, ast.Call) and len(left.args) == 1:
            yield "brackets", _called(left, ast.BinOp(left.args[0], op, right))
    elif isinstance(node, ast.Call) and len(node.args) == 1:
        [inner] = node.args
        if isinstance(inner, ast.BinOp):
            yield "brackets", ast.BinOp(_called(node, inner.left), inner.op, inner.right)
            yield "brackets", ast.BinOp(inner.left, inner.op, _called(node, inner.right))
            yield "brackets", ast.BinOp(_called(node, inner.left), inner.op, _called(node, inner.right))
        if isinstance(inner, ast.Call) and len(inner.args) == 1:
            yield "order_of_steps", _called(inner, _called(node, inner.args[0]))


def _other_constants(places: Places) -> Iterator[Edit]:
    shifted = defaultdict(list)  # Whoever counts from 1 has every index off by the same amount.
    for slot, node in places:
        if isinstance(node, ast.Constant) and not isinstance(node.value, bool):
            is_power = _is_exponent(slot)
            is_index = slot.field in ("slice", "lower", "upper", "elts") or as_call(slot.parent)[0] == "range"
            slip = "wrong_power" if is_power else "off_by_one" if is_index else "wrong_number"
            part = slot.parent if isinstance(slot.parent, ast.expr) else node
            number: Any = node.value
            for other in dict.fromkeys(
                [number + 1, number - 1, *([] if is_index or is_power else [0, 1, 2])]
            ):
                if other != number and (other or not is_power):
                    yield (edit := Edit(slip, part, [(slot, ast.Constant(other))]))
                    if slot.field in ("slice", "elts"):
                        shifted[slot.field, other - number].append(edit)
    for edits in shifted.values():
        if len(edits) > 1:
            yield replace(edits[0], changes=[change for edit in edits for change in edit.changes])


def _is_exponent(slot: Slot) -> bool:
    return isinstance(getattr(slot.parent, "op", None), ast.Pow) and slot.field == "right"


def _called(call: ast.Call, argument: ast.expr) -> ast.Call:
    return ast.Call(call.func, [argument], call.keywords)


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())
