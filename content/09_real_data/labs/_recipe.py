"""What is to be fitted, and the rows and columns that it takes from a table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lib import TableError
from lib.kit import _

from ._dates import as_dates
from ._source import Source

MOST_LEVELS = 50


@dataclass(frozen=True)
class Recipe:
    target: str | None
    numbers: tuple[str, ...] = ()  # A column of dates among them counts days.
    categories: tuple[str, ...] = ()
    degree: int = 1
    standardise: bool = False
    ridge: float = 0.0
    shuffle: bool = True
    test_percent: int = 20
    logs: tuple[str, ...] = ()  # those of the target and the numbers whose logarithm is used
    products: tuple[tuple[str, str], ...] = ()  # pairs of features
    left_out: tuple[int, ...] = ()  # rows of the table, from 0
    date_formats: tuple[str, ...] = ()  # the answers to "day or month first?"


class Selection:
    """The complete rows that are kept. `recipe` and `columns` use the names of terms, such as "log(rent)"."""

    def __init__(self, source: Source, asked: Recipe) -> None:
        table = source.table
        _check_choice(table, asked)
        used = (str(asked.target), *asked.numbers, *asked.categories)
        self.formats = {
            name: _date_format(source, name, asked) for name in asked.numbers if name in source.dates
        }
        self.logs = [
            name for name in asked.logs if name in used and name not in (*self.formats, *asked.categories)
        ]
        self.names = {name: self._term_name(name, used) for name in used}
        self.recipe = replace(
            asked,
            target=self.names[str(asked.target)],
            numbers=tuple(map(self.names.__getitem__, asked.numbers)),
            products=tuple(
                (self.names[a], self.names[b]) for a, b in asked.products if {a, b} <= {*used[1:]}
            ),
        )

        dates = {name: as_dates(table[name], form) for name, form in self.formats.items()}
        self.first_days = {self.names[name]: column.min() for name, column in dates.items()}
        days = {name: (column - column.min()) / pd.Timedelta(days=1) for name, column in dates.items()}
        chosen = {name: days.get(name, table[name]).to_numpy() for name in used}
        rows = _complete_rows(chosen)
        self.size, self.dropped = len(table), len(table) - len(rows)

        # The split comes first, so that leaving out one row moves no other between training and test.
        self.split_size = max(2, len(rows) - len(rows) * asked.test_percent // 100)
        order = np.random.default_rng(0).permutation(len(rows)) if asked.shuffle else np.arange(len(rows))
        kept = ~np.isin(rows, asked.left_out)
        self.row_numbers, self.train = rows[kept], (order < self.split_size)[kept]
        if self.train.sum() < 2:
            raise TableError(_("Too many rows are left out: a fit needs two training rows."))
        self.columns = {self.names[name]: self._values(name, chosen[name][self.row_numbers]) for name in used}

    def _term_name(self, name: str, used: tuple[str, ...]) -> str:
        if name not in (*self.formats, *self.logs):
            return name
        term = f"log({name})" if name in self.logs else _("{column} (days)", column=name)
        return f"{term}′" if term in used else term

    def _values(self, name: str, values: np.ndarray) -> np.ndarray:
        if name not in self.logs:
            return values
        if len(rows := self.row_numbers[values <= 0]):
            message = _(
                "Only numbers above 0 have a logarithm, and {column!r} has {value:g} in row {row} (counting "
                "from 0). Rows like it: {count:,}.",
                column=name,
                value=values[values <= 0][0],
                row=rows[0],
                count=len(rows),
            )
            raise TableError(message, *([{"left_out": rows.tolist()}] if len(rows) <= 20 else []))
        return np.log(values.astype(float))


def _date_format(source: Source, name: str, recipe: Recipe) -> str:
    formats = [form for form in source.dates[name] if form in recipe.date_formats] or source.dates[name]
    if len(formats) > 1:
        cell = source.table[name].dropna().iloc[0]
        message = _(
            "The dates in {column!r}, such as {cell}, can be read in more than one order. Which is it?",
            column=name,
            cell=cell,
        )
        raise TableError(message, *({"date_format": form} for form in formats))
    return formats[0]


def _check_choice(table: pd.DataFrame, recipe: Recipe) -> None:
    if recipe.target is None:
        raise TableError(_("The table has no column of numbers, so there is nothing to predict."))
    if not recipe.numbers and not recipe.categories:
        raise TableError(_("Tick at least one feature."))
    for name in recipe.categories:
        if (count := table[name].nunique()) > MOST_LEVELS:
            raise TableError(
                _(
                    "Column {column!r} has {count:,} different values, and the limit for categories is {limit}: "
                    "each would need its own coefficient. Untick it. Names and identifiers are seldom features.",
                    column=name,
                    count=count,
                    limit=MOST_LEVELS,
                )
            )
        if len({isinstance(level, str) for level in table[name].dropna().unique()}) > 1:
            raise TableError(
                _("Column {column!r} mixes text with other values. Make it all one kind.", column=name)
            )


def _complete_rows(columns: dict[str, np.ndarray]) -> np.ndarray:
    blanks = {name: pd.isna(column) for name, column in columns.items()}
    rows = np.flatnonzero(~np.any(list(blanks.values()), axis=0))
    if len(rows) < 2:
        emptiest = max(blanks, key=lambda name: blanks[name].sum())
        raise TableError(
            _(
                "Only {count} of the {total:,} rows have a value in every chosen column, and a fit needs "
                "two. The column with the most blanks is {column!r}.",
                count=len(rows),
                total=len(blanks[emptiest]),
                column=emptiest,
            )
        )
    return rows
