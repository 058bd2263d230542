"""The edits that code and formulas share: by rule, and to variables, brackets and constants."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, groupby, islice, product
from typing import Any

from lib.checking.diagnosis.edits import Edit, Reach, Slot, also_everywhere, slots, together
from lib.checking.diagnosis.patterns import Fits, as_call, build, is_count, matches, pattern
from lib.checking.diagnosis.rules import SCALING, Rule

Places = list[tuple[Slot, Any]]

_OF_AN_INDEX = ("slice", "lower", "upper")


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


def expression_edits(
    tree: ast.AST, words: Vocabulary, fits: Fits, reach: Reach, mending: bool
) -> Iterator[Edit]:
    """With `mending`, each edit undoes its slip. Without, it makes the slip."""
    places = [(slot, slot.get()) for slot in slots(tree)]
    if reach == Reach.WRAP:
        yield from _other_variables(places, words)
    for slip, written, needed in words.rules:
        old, new = (written, needed) if mending else (needed, written)
        if _reach(old, new) == reach:
            edits = list(_by_rule(slip, old, new, places, words, fits))
            yield from _with_repeats(edits, old, reach)
    if reach == Reach.ALTER:
        yield from _regroupings(places)
        yield from _other_constants(places)


def _with_repeats(edits: list[Edit], old: str, reach: Reach) -> Iterator[Edit]:
    """The edits of one rule, and then the sets of them that would be one slip made several times."""
    if reach == Reach.ALTER:
        yield from also_everywhere(edits)
        return
    yield from edits
    if reach == Reach.WRAP:  # around each use of one variable, or of every array, or each value returned
        named = [edit for edit in edits if isinstance(edit.part, ast.Name)]
        others = (edit for edit in edits if not isinstance(edit.part, ast.Name))
        alike = named + [edit for edit in others if isinstance(edit.changes[0][0].parent, ast.Tuple)]
        yield from islice(also_everywhere(alike), len(alike), None)
        if old == "V" and len(named) > 1:
            yield together(named)
    elif not _is_bare(old):
        bringing_in = defaultdict(list)
        for edit in edits:
            bringing_in[getattr(edit.about, "id", "")].append(edit)
        yield from (together(group) for group in bringing_in.values() if len(group) > 1)


def _is_bare(text: str) -> bool:
    return len(text) == 1 and text not in "NR"


def _reach(old: str, new: str) -> Reach:
    if pattern(new)[1] - pattern(old)[1] - {"N"}:
        return Reach.INSERT
    return Reach.WRAP if _is_bare(old) else Reach.ALTER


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
        if (_is_bare(old) and _is_pointless(slip, slot)) or not matches(wanted, node, bound, fits):
            continue
        dropped = next((bound[name] for name in known - used), None)
        name = "off_by_one" if slip == "n_minus_one" and as_call(slot.parent)[0] == "range" else slip
        for chosen in product(*choices):
            made = build(template, bound | dict(zip(free, chosen, strict=True)), words.function)
            if (
                isinstance(wanted, ast.Call)
                and isinstance(template, ast.Call)
                and len(wanted.args) == len(template.args)
            ):
                made.args += as_call(node)[1][len(wanted.args) :]
                made.keywords = node.keywords
            yield Edit(name, node, [_change(slot, made)], chosen[0] if chosen and free != ["N"] else dropped)


def _is_pointless(slip: str, slot: Slot) -> bool:
    """Constants have edits of their own, an index is not scaled, and a product is scaled as a whole."""
    operator = None if isinstance(slot.parent, ast.AugAssign) else getattr(slot.parent, "op", None)
    is_unscaled = slot.field in _OF_AN_INDEX or isinstance(operator, ast.Mult | ast.Div | ast.USub)
    return isinstance(slot.get(), ast.Constant) or (slip in SCALING and is_unscaled)


def _change(slot: Slot, new: ast.expr) -> tuple[Slot, Any]:
    """Another operator goes into the same node, so that a whole chain of them can be changed at once."""
    old = slot.get()
    if (
        isinstance(old, ast.BinOp)
        and isinstance(new, ast.BinOp)
        and (old.left, old.right) == (new.left, new.right)
    ):
        return Slot(old, "op"), new.op
    return slot, new


def _other_variables(places: Places, words: Vocabulary) -> Iterator[Edit]:
    named = [(slot, node) for slot, node in places if isinstance(node, ast.Name)]
    renamings = sorted(product(named, words.variables), key=lambda pair: -_likeness(pair[0][1].id, pair[1]))
    for _rank, alike in groupby(renamings, lambda pair: _likeness(pair[0][1].id, pair[1])):
        yield from also_everywhere(
            [
                Edit("wrong_variable", node, [(slot, _name(name))], node)
                for (slot, node), name in alike
                if name != node.id
            ]
        )
    for (slot, node), name in product(places, words.variables):
        if (
            isinstance(node, ast.Constant)
            and isinstance(slot.parent, ast.BinOp | ast.Call | ast.Compare)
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
    for count in words.new_counts():
        yield from also_everywhere(
            [
                Edit(
                    "wrong_number" if isinstance(node, ast.Constant) else "wrong_count", node, [(slot, count)]
                )
                for slot, node in places
                if isinstance(node, ast.Name | ast.Constant) or is_count(node)
            ]
        )


@lru_cache(maxsize=1024)
def _likeness(name: str, other: str) -> float:
    """`dx` is more easily typed for `dy` than for `total`."""
    return SequenceMatcher(None, name, other).ratio()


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
            is_index = slot.field in (*_OF_AN_INDEX, "elts") or as_call(slot.parent)[0] == "range"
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
            yield together(edits[::-1])


def _is_exponent(slot: Slot) -> bool:
    return isinstance(getattr(slot.parent, "op", None), ast.Pow) and slot.field == "right"


def _called(call: ast.Call, argument: ast.expr) -> ast.Call:
    return ast.Call(call.func, [argument], call.keywords)


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())
