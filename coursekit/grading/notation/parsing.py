"""From tokens to a syntax tree, with the products and brackets that mathematicians leave unsaid."""

import ast
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal

from coursekit.grading.notation.clauses import tokens
from coursekit.grading.notation.evaluating import FUNCTIONS, MAX_SIDE, Undefined, evaluate
from coursekit.grading.notation.spelling import Token, Unreadable
from coursekit.language import N_, _

# Where custom differs. Usually 1/2n is 1/(2n), 1/2 n is (1/2)n, and sum(a - b)^2 is the square of a sum.
Custom = Literal["usual", "short divisor", "long divisor", "sum on paper"]

MAX_PARTS = 400
INCOMPLETE = N_("That is not a whole formula. Does every operator have something on each side?")
UNPAIRED = N_("The brackets do not pair up.")

_END = Token("end", "")
_STARTS_A_FACTOR = {"number", "symbol", "function", "call", "(", "Σ", "⅟", "‾"}
_IN_OTHER_WORDS = {
    ("transpose", 1): "A.T",
    ("dot", 2): "A @ B",
    ("dot", 1): "sum(A)",
    ("solve", 2): "inv(A) @ B",
    ("multiply", 2): "A * B",
    ("divide", 2): "A / B",
    ("power", 2): "A ** B",
    ("square", 1): "A ** 2",
    ("sumsq", 1): "sum(A ** 2)",
    ("devsq", 1): "sum((A - mean(A)) ** 2)",
    ("var", 1): "mean((A - mean(A)) ** 2)",
    ("std", 1): "sqrt(mean((A - mean(A)) ** 2))",
    ("var", 2): "sum((A - mean(A)) ** 2) / (len(A) - B)",
    ("std", 2): "sqrt(sum((A - mean(A)) ** 2) / (len(A) - B))",
    ("var.s", 1): "sum((A - mean(A)) ** 2) / (len(A) - 1)",
    ("stdev.s", 1): "sqrt(sum((A - mean(A)) ** 2) / (len(A) - 1))",
    ("cov", 2): "mean((A - mean(A)) * (B - mean(B)))",
}


def parse(text: str, values: Mapping[str, Any], custom: Custom = "usual") -> ast.expr:
    """Return the text's syntax tree. `values` gives the symbols, and shows which of them are columns."""
    parser = _Parser(tokens(text, values), values, custom)
    try:
        tree = parser.sum()
    except RecursionError:
        raise Unreadable(_(UNPAIRED)) from None
    parser.take("end")
    return tree


def foreign_name(text: str, values: Mapping[str, Any]) -> str:
    """Return a run of letters that was read only by guessing, as `RSS` is for r·S·S, or "" if there is none."""
    for token in tokens(text, values):
        is_letter = token.kind == "symbol" and len(token.typed) == 1 and token.typed.isascii()
        is_in_a_word = len(token.run) > 1 and (is_letter or token.typed == "E")
        is_guessed = token.typed not in values and (is_in_a_word or token.typed == "e")
        # A doubled capital is a name, as in `SS`, but `XXᵀ` is a product.
        is_doubled = token.typed * 2 in token.run and token.run.isupper()
        if is_guessed or (is_letter and is_doubled and not getattr(values.get(token.text), "ndim", 0)):
            return token.run
    return ""


class _Parser:
    def __init__(self, found: list[Token], values: Mapping[str, Any], custom: Custom) -> None:
        self.waiting, self.values, self.custom = [_END, *reversed(found)], values, custom
        self.last = _END
        self.in_sum = False  # where x·y is a product in one row, and not the dot product
        self.open_bars: list[str] = []

    @property
    def next(self) -> Token:
        return self.waiting[-1]

    def accept(self, *kinds: str) -> bool:
        if found := self.next.kind in kinds:
            self.last = self.waiting.pop()
        return found

    def take(self, kind: str) -> None:
        if self.next.kind == ",":
            raise Unreadable(_("A comma cannot be read here. Write a decimal with a point, as in `0.5`."))
        if not self.accept(kind):
            raise Unreadable(_(UNPAIRED if self.next.kind in (")", "end") else INCOMPLETE))

    def sum(self) -> ast.expr:
        tree = self.product()
        while self.accept("+", "-"):
            tree = ast.BinOp(tree, ast.Add() if self.last.kind == "+" else ast.Sub(), self.product())
        return tree

    def product(self, stops: tuple[str, ...] = ()) -> ast.expr:
        tree = self.signed(self.power)
        while self.next.kind not in stops:
            if self.accept("/"):
                tree = ast.BinOp(tree, ast.Div(), self.signed(self.divisor))
            elif self.accept("*", "@", "·"):
                tree = self.times(tree, self.last.kind, self.signed(self.power))
            elif self.factor_follows():
                tree = self.times(tree, "*", self.power())
            else:
                break
        return tree

    def times(self, left: ast.expr, sign: str, right: ast.expr) -> ast.expr:
        is_dot = sign == "·" and not self.in_sum and self.is_column(left) and self.is_column(right)
        return ast.BinOp(left, ast.MatMult() if sign == "@" or is_dot else ast.Mult(), right)

    def factor_follows(self) -> bool:
        if self.next.kind == "number" and self.last.kind != ")":
            raise Unreadable(
                _("An operator is missing before `{number}`. For a power, use `^`.", number=self.next.text)
            )
        opens_bars = self.next.kind in ("|", "‖") and self.next.kind not in self.open_bars[-1:]
        return self.next.kind in _STARTS_A_FACTOR or opens_bars

    def divisor(self) -> ast.expr:
        tree = self.power()
        while True:
            is_row = isinstance(tree, ast.Attribute) and self.is_column(tree.value)
            joined = self.next.kind in ("symbol", "‾") and not self.next.spaced and self.last.kind != ")"
            reaches = {"short divisor": False, "long divisor": True}.get(self.custom, joined)
            if is_row and self.accept("*", "@", "·"):  # Nobody divides by half of a dot product.
                tree = self.times(tree, "*", self.power())
            elif not self.in_sum and self.is_column(tree) and self.accept("·", "@"):
                tree = self.times(tree, self.last.kind, self.power())
            elif (is_row or reaches) and self.factor_follows():
                tree = self.times(tree, "*", self.power())
            else:
                return tree

    def signed(self, operand: Callable[[], ast.expr]) -> ast.expr:
        if self.accept("-"):
            return ast.UnaryOp(ast.USub(), self.signed(operand))
        return self.signed(operand) if self.accept("+") else operand()

    def power(self) -> ast.expr:
        tree = self.atom()
        while self.accept("^", "ᵀ", "method"):
            if self.last.kind == "^":
                tree = ast.BinOp(tree, ast.Pow(), self.signed(self.exponent))
            elif self.last.kind == "ᵀ":
                tree = ast.Attribute(tree, "T")
            else:
                tree = self.applied(self.last.text, [tree, *self.arguments()])
        return tree

    def exponent(self) -> ast.expr:
        tree = self.atom()
        return ast.BinOp(tree, ast.Pow(), self.signed(self.exponent)) if self.accept("^") else tree

    def atom(self) -> ast.expr:
        token = self.next
        if self.accept("number"):
            return ast.Constant(int(token.text) if token.text.isdigit() else float(token.text))
        if self.accept("symbol"):
            return ast.Name(token.text)
        if self.accept("(", "|", "‖"):
            self.open_bars.append(token.kind)
            inner = self.sum()
            self.take(self.open_bars.pop().replace("(", ")"))
            is_length = token.kind == "‖" or (token.kind == "|" and not self.in_sum and self.is_column(inner))
            return inner if token.kind == "(" else _apply("norm" if is_length else "abs", [inner])
        if self.accept("⅟"):
            return ast.BinOp(self.latex_argument(), ast.Div(), self.latex_argument())
        if self.accept("‾"):
            inner = self.summed(self.atom)
            name = f"{getattr(inner, 'id', '')}bar"
            return ast.Name(name) if name in self.values else _apply("mean", [inner])
        if self.accept("Σ"):
            return _apply("sum", [self.summand()])
        if self.accept("function", "call"):
            return self.function(token)
        raise Unreadable(_(INCOMPLETE))

    def function(self, token: Token) -> ast.expr:
        adds_up = token.text in ("sum", "mean")
        if self.next.kind != "(":
            return self.applied(token.text, [self.summand() if adds_up else self.bare_argument(token)])
        before = list(self.waiting)
        arguments = self.summed(self.arguments) if adds_up else self.arguments()
        needs_brackets = arguments and isinstance(getattr(arguments[0], "op", None), ast.Add | ast.Sub)
        if self.custom == "sum on paper" and adds_up and token.kind == "function" and needs_brackets:
            self.waiting = before
            arguments = [self.summand()]
        return self.applied(token.text, arguments)

    def applied(self, name: str, arguments: list[ast.expr]) -> ast.expr:
        match arguments:
            case [column, ast.Constant(0)] if name in ("sum", "mean") and self.is_column(column):  # axis=0
                return _apply(name, [column])
            case [size] if name == "eye" and not self.is_size(size):
                raise Unreadable(_("An identity matrix needs a number of rows in its brackets."))
        return _apply(name, arguments)

    def arguments(self) -> list[ast.expr]:
        self.take("(")
        found = [] if self.next.kind == ")" else [self.sum()]
        while self.accept(","):
            found.append(self.sum())
        self.take(")")
        return found

    def bare_argument(self, function: Token) -> ast.expr:
        """Read an argument with no brackets: all of 2πσ² in log 2πσ², but only the 2 in √2 σ."""
        tree = self.power()
        while self.next.kind == "symbol" and not (function.text == "sqrt" and self.next.spaced):
            tree = self.times(tree, "*", self.power())
        return tree

    def latex_argument(self) -> ast.expr:
        r"""Read a group or, with no braces, one character, so that \frac12 is a half."""
        if self.next.kind == "number" and self.next.text.isdigit() and len(digits := self.next.text) > 1:
            self.waiting[-1:] = [Token("number", digits[1:]), Token("number", digits[0])]
        return self.atom()

    def summand(self) -> ast.expr:
        return self.summed(lambda: self.product(stops=("/", "Σ")))

    def summed(self, read: Callable[[], Any]) -> Any:
        outer, self.in_sum = self.in_sum, True
        found = read()
        self.in_sum = outer
        return found

    def is_column(self, tree: ast.expr) -> bool:
        with suppress(Undefined):
            return evaluate(tree, self.values).ndim == 1
        return False

    def is_size(self, tree: ast.expr) -> bool:
        with suppress(Undefined):
            return evaluate(tree, self.values).tolist() in range(1, MAX_SIDE)
        return False


def _apply(name: str, arguments: list[ast.expr]) -> ast.expr:
    if (name, len(arguments)) in FUNCTIONS:
        return ast.Call(ast.Name(name), arguments, [])
    if (name, len(arguments)) not in _IN_OTHER_WORDS:
        raise Unreadable(_("`{name}` has the wrong number of things in its brackets.", name=name))

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return deepcopy(arguments["AB".index(node.id)]) if node.id in ("A", "B") else node

    tree = Fill().visit(ast.parse(_IN_OTHER_WORDS[name, len(arguments)], mode="eval").body)
    if sum(1 for _node in ast.walk(tree)) > MAX_PARTS:
        raise Unreadable(_("That formula has too many parts. A much shorter one will do."))
    return tree
