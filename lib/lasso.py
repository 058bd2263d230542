"""The lasso: least squares with a penalty on Σ|w|, which puts some weights at exactly zero."""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.language import _
from lib.inputs import Array, Sample, as_amount
from lib.model import Model, Solution, warn_of_lost_rank
from lib.triangle import Triangle, lengths, upper_triangle_of

ROUNDING = 1e-14  # relative to the numbers that went into a result
MOST_SWEEPS = 1000


class LassoFit(Model):
    """`theta`, `names`, `rank`, `predict`, `fitted`, `residuals`, and `loss`: J, without the penalty."""

    def __init__(self, sample: Sample, triangle: Triangle, w: Array) -> None:
        b = triangle.y_centre - triangle.centre @ w  # The best intercept puts the fit through the means.
        super().__init__(triangle, np.append(b, w) if sample.intercept else w, triangle.y_centre)
        self.fitted = self._predict(sample.features)
        self.residuals = sample.y - self.fitted
        misfit = sample.length(self.residuals)
        self.loss = misfit / (2 * triangle.total_weight) * misfit


def fit_lasso(
    features: ArrayLike,
    y: ArrayLike,
    penalty: float,
    *,
    intercept: bool = True,
    weights: ArrayLike | None = None,
) -> LassoFit:
    """Minimise J + penalty·Σ|w|. The intercept is not penalised, and the columns are not standardised.

    If several θ tie, as they do when a column is repeated, this returns one of them.

    >>> fit_lasso([0, 1, 2], [1, 2, 2], 0.1)
    LassoFit(theta=[1.316667, 0.35])
    """
    penalty, sample = as_amount(penalty, "penalty"), Sample(features, y, weights, intercept)
    triangle = Triangle(sample)
    if penalty:
        return LassoFit(sample, triangle, _slopes(triangle, penalty))
    warn_of_lost_rank(triangle)
    return LassoFit(sample, triangle, Solution(triangle).theta[sample.intercept :])


def soft_threshold(value: float, threshold: float) -> float:
    """Move `value` towards zero by `threshold`, and stop at zero."""
    return value - min(max(value, -threshold), threshold)


def _slopes(triangle: Triangle, penalty: float) -> Array:
    """Restate the problem with columns of length 1, so that units do not decide what counts as rounding."""
    first = int(triangle.intercept)  # Without its first row and column, R stands for the centred data.
    rows = triangle.R[first:, first:] / triangle.total_weight**0.5
    sizes = lengths(rows)
    w = np.zeros(len(sizes) - 1)
    used = sizes[:-1] * sizes[-1] > penalty  # No other column can ever pass its threshold.
    if used.any():
        scale, y_scale = sizes[:-1][used], sizes[-1]
        X, y = rows[:, :-1][:, used] / scale, rows[:, -1] / y_scale
        w[used] = _coordinate_descent(X, y, penalty / scale / y_scale) * y_scale / scale
    return w


def _coordinate_descent(X: Array, y: Array, thresholds: Array) -> Array:
    """Minimise ‖y − Xw‖²/2 + Σ threshold·|w|, where y and each column of X have length 1."""
    w = np.zeros(X.shape[1])
    for _sweep in range(MOST_SWEEPS):
        residuals = y - X @ w
        rounding = ROUNDING * (1 + np.abs(w).sum())
        # The other weights are at their best already, so only a zero weight can still want to move.
        urge = (np.abs(X.T @ residuals) - thresholds) * (w == 0)
        if urge.max() <= rounding:
            return np.where(np.abs(w) > ROUNDING, w, 0.0)
        # Only the keenest are tried, since most of the rest would have to be sent back to zero.
        for j in np.argsort(-urge)[: min(np.count_nonzero(urge > rounding), 10 + np.count_nonzero(w) // 2)]:
            w[j] = soft_threshold(float(X[:, j] @ residuals), thresholds[j])
            residuals -= w[j] * X[:, j]
        _settle(X, y, thresholds, w)
    raise ValueError(_("The lasso did not settle. Standardise the columns, or use a larger penalty."))


def _settle(X: Array, y: Array, thresholds: Array, w: Array) -> None:
    """Move the weights that are not zero to their best values together: one at a time, correlated ones crawl.

    While no sign changes the penalty is linear, so the best values solve a linear system. A weight that
    reaches zero on the way stays there, and the rest set out again.
    """
    while (active := np.flatnonzero(w)).size:
        now = w[active]
        push = thresholds[active] * np.sign(now)  # the penalty's gradient
        R = upper_triangle_of(np.column_stack([X[:, active], y]))
        # The first k columns are independent.
        k = int(np.cumprod(np.abs(R[:, :-1].diagonal()) > ROUNDING).sum())
        if k == len(active):
            best = np.linalg.solve(R[:k, :k], R[:k, k] - np.linalg.solve(R[:k, :k].T, push))
            direction, distance = best - now, 1.0
        else:  # Trading the next column for those k changes no prediction, so do it for a smaller penalty.
            trade = np.r_[np.linalg.solve(R[:k, :k], R[:k, k]), -1, np.zeros(len(active) - k - 1)]
            direction, distance = -np.copysign(1, push @ trade) * trade, np.inf
        to_zero = np.divide(-now, direction, out=np.full(len(now), np.inf), where=now * direction < 0)
        w[active] += min(distance, to_zero.min()) * direction
        if to_zero.min() > distance:
            return
        w[active[to_zero.argmin()]] = 0
