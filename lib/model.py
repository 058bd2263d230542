"""From a triangle to θ, with its names and predictions. Ridge and lost rank are dealt with here alone."""

import warnings
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from coursekit.language import _
from lib.inputs import Array, as_new_rows, require_no_overflow
from lib.triangle import Triangle, lengths, upper_triangle_of


class RankWarning(UserWarning):
    """The columns of X are dependent, so the data do not single out one θ."""


class Model:
    """What every kind of fit has. `theta` has the intercept first, and `names` names each of its entries."""

    def __init__(self, triangle: Triangle, theta: Array, level: float) -> None:
        require_no_overflow(theta)
        self.theta = theta.copy()
        self._triangle, self._w, self._level = triangle, theta[triangle.intercept :], level

    @property
    def names(self) -> tuple[str, ...]:
        return _names(self._triangle)

    @property
    def rank(self) -> int:
        dependence = self._triangle.dependence
        return len(dependence.kept if dependence else self.theta)

    def predict(self, features: ArrayLike) -> Array:
        """One prediction for each row of `features`, which are built as the training features were."""
        return self._predict(self._as_rows(features))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(theta={[float(f'{value:.7g}') for value in self.theta + 0.0]})"

    def _predict(self, rows: Array) -> Array:
        """b + wᵀx, measured from the centre so that a large offset cancels before it is multiplied."""
        return self._level + (rows - self._triangle.centre) @ self._w

    def _as_rows(self, features: ArrayLike) -> Array:
        return as_new_rows(features, len(self._w), self._triangle.labels)


class Solution:
    """Solve for the coefficients `a` of independent columns only; then θ = expand @ a.

    At full rank every column is kept and `expand` is the identity. Otherwise it shares each coefficient out
    among the dependent columns in the shortest way, which changes no prediction.
    """

    def __init__(self, triangle: Triangle, ridge: float = 0.0) -> None:
        self.triangle, self.ridge = triangle, ridge
        self.slopes = slice(int(triangle.intercept), None)
        self.dependence = triangle.dependence
        self.kept = self.dependence.kept if self.dependence else list(range(triangle.R.shape[1] - 1))
        R, rank = triangle.R, len(self.kept)
        if self.dependence or ridge:
            R = upper_triangle_of(self.with_penalty(R[:, [*self.kept, -1]]))
        self.R: Array = R[:rank, :rank]
        self.aim_at(triangle.y_centre, R[:rank, rank])

    def aim_at(self, middle: float, heights: Array) -> None:
        """Set θ so that the predictions are middle + Q·heights, where X = QR."""
        a: np.ndarray = np.linalg.solve(self.R, heights)
        self.level = middle  # the prediction at the centre; the intercept is the prediction at zero
        if self.triangle.intercept:
            self.level += a[0]
            centre = self.triangle.centre
            if self.dependence:
                centre = centre[[j - 1 for j in self.kept[1:]]]
            a[0] = self.level - centre.dot(a[1:])
        self.theta: Array = self.expand @ a if self.dependence else a

    @cached_property
    def expand(self) -> Array:
        if self.dependence is None:
            return np.eye(len(self.kept))
        counted = self.slopes if self.ridge else slice(None)  # Ridge leaves the intercept out of the norm.
        null = self.dependence.null / lengths(self.dependence.null)
        identity = np.eye(len(null))[:, self.kept]
        return identity - null @ np.linalg.lstsq(null[counted], identity[counted])[0]

    @cached_property
    def inverse_of_R(self) -> np.ndarray:
        return np.linalg.inv(self.R)

    def with_penalty(self, rows: Array) -> Array:
        """Ridge is least squares on extra rows, which ask for √(nλ)·w = 0. `rows` is [kept columns | y]."""
        if not self.ridge:
            return rows
        penalty = np.zeros((len(self.expand), rows.shape[1]))
        strength = self.triangle.total_weight**0.5 * self.ridge**0.5
        penalty[self.slopes, :-1] = strength * self.expand[self.slopes]
        return np.vstack([penalty, rows])  # QR is most accurate with a heavy penalty on top.

    def adopt(self, a: Array) -> None:
        """Take the kept columns' coefficients from another solver."""
        self.theta = self.expand @ a
        if self.triangle.intercept:
            self.level = self.theta[0] + self.triangle.centre @ self.theta[1:]

    def orthonormal(self, features: Array) -> Array:
        """Rows of X R⁻¹. For the training rows of a plain fit this is Q, whose columns are orthonormal."""
        rows = self.triangle.centred(features)
        kept = rows[:, self.kept] if self.dependence else rows
        # Transposed twice, so that each column lies in one piece of memory, which is quicker to use.
        return (self.inverse_of_R.T @ kept.T).T


def _names(triangle: Triangle) -> tuple[str, ...]:
    d = len(triangle.centre)
    names = triangle.labels or (["x"] if d == 1 else [_("column {index}", index=j) for j in range(d)])
    return (_("intercept"), *names) if triangle.intercept else tuple(names)


def describe_lost_rank(triangle: Triangle) -> str:
    """Why the rank is lost, in words; empty if it is not."""
    if triangle.dependence is None:
        return ""
    names, rows = _names(triangle), triangle.rows
    involved = [names[column] for column in triangle.dependence.involved]
    listed = ", ".join(involved[:12])
    if involved[12:]:
        listed = _("{names} and {count} more", names=listed, count=len(involved[12:]))
    template = (
        _("X has rank {rank} but {columns} columns: {rows} row(s) cannot settle {columns} parameters.")
        if rows < len(names)
        else _("X has rank {rank} but {columns} columns. These columns are dependent: {names}.")
    )
    return template.format(rank=len(triangle.dependence.kept), columns=len(names), names=listed, rows=rows)


def warn_of_lost_rank(triangle: Triangle) -> None:
    """Warn, at the learner's own line, if the columns are dependent."""
    if problem := describe_lost_rank(triangle):
        warnings.warn(
            _(
                "{problem} Many θ fit equally well, and this is the one with the smallest norm. Drop a "
                "redundant or constant column, or add ridge. If the columns are powers of large values, such "
                "as years, centring x before taking powers cures it.",
                problem=problem,
            ),
            RankWarning,
            stacklevel=3,
        )
