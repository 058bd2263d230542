"""Logistic regression: Newton's method on the log loss, in which each step is a weighted least-squares fit."""

import numpy as np
from numpy.typing import ArrayLike

from coursekit.language import N_, _
from lib.inputs import Array, Sample, as_amount
from lib.model import Model, Solution, warn_of_lost_rank
from lib.triangle import EPSILON, Triangle

MOST_STEPS = 200
SEPARATED = N_(
    "A line separates the two classes, perhaps with some points on it. The loss then falls for ever as θ "
    "grows, so there is no best fit. Add ridge, or drop the column that gives the class away."
)
NEARLY_SEPARATED = N_(
    "The search did not settle, because a line all but separates the classes. Add more ridge."
)


class LogisticFit(Model):
    """`theta`, `names`, `rank`, `predict`, `fitted`, and `loss`: the mean log loss, without the penalty."""

    def __init__(self, sample: Sample, solution: Solution) -> None:
        super().__init__(solution.triangle, solution.theta, solution.level)
        scores = self._predict(sample.features)
        self.fitted = logistic(scores)
        self.loss = log_loss((2 * sample.y - 1) * scores) / len(scores)

    def predict(self, features: ArrayLike) -> Array:
        """The probability that y is 1, for each row of `features`."""
        return logistic(super().predict(features))


def fit_logistic(
    features: ArrayLike, y: ArrayLike, *, intercept: bool = True, ridge: float = 0.0
) -> LogisticFit:
    """Minimise the mean log loss + (ridge/2)‖w‖², where each y is 0 or 1. The intercept is not penalised.

    >>> fit_logistic([0, 1, 2, 3], [0, 1, 0, 1]).theta.round(4)
    array([-1.3623,  0.9082])
    """
    ridge, sample = as_amount(ridge, "ridge"), Sample(features, y, None, intercept)
    _require_two_classes(sample.y)
    solution = Solution(Triangle(sample), ridge)
    if not ridge:
        warn_of_lost_rank(solution.triangle)
    # Searching among the scores Qa, where X = QR, takes units and dependent columns out of the search.
    Q = solution.orthonormal(sample.features)
    penalty_rows = solution.with_penalty(np.empty((0, Q.shape[1] + 1)))[:, :-1] @ solution.inverse_of_R
    solution.aim_at(0.0, _newton(Q, 2 * sample.y - 1, penalty_rows.T @ penalty_rows, has_ridge=ridge > 0))
    return LogisticFit(sample, solution)


@np.errstate(over="ignore")  # 1/∞ is the right answer.
def logistic(scores: Array) -> Array:
    return 1 / (1 + np.exp(-scores))


def log_loss(margins: Array) -> float:
    """Σ log(1 + e^−margin), with no overflow. A margin is a score, with its sign turned where y is 0."""
    return float(np.sum(np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)))


def _newton(Q: Array, signs: Array, penalty: Array, has_ridge: bool) -> Array:
    """The `a` that minimises log_loss(signs · Qa) + aᵀ·penalty·a / 2."""
    a = np.zeros(Q.shape[1])
    if len(Q) > 1000 * len(a) and np.ptp(signs[::16]):  # A fit to some of the rows is a cheap place to start.
        a = _newton(Q[::16].copy(), signs[::16], (penalty + np.eye(len(a)) / len(Q)) / 16, has_ridge=True)
    margins, moved = signs * (Q @ a), np.inf

    def objective(a: Array, margins: Array) -> float:
        return log_loss(margins) + float(a @ penalty @ a) / 2

    for _step in range(MOST_STEPS):
        miss = logistic(-margins)  # |y − p|
        if moved > 0.01:  # Otherwise the weights have hardly changed.
            weighted = Q * np.sqrt(miss * logistic(margins))[:, None]  # rows scaled by √(p(1 − p))
            curvature = weighted.T @ weighted + penalty
            curvature += EPSILON * np.diag(curvature.diagonal())  # never quite flat, so it can be solved
        step = np.linalg.solve(curvature, (signs * miss) @ Q - penalty @ a)
        gain = signs * (Q @ step)
        if np.all(np.abs(gain) <= 1e-7 * (1 + np.abs(margins))):
            return a + step
        # A direction that helps some rows and, but for rounding, hurts none is a separating line.
        if not has_ridge and (margins.min() > 0 or gain.min() >= -1e-11 * gain.max()):
            raise ValueError(_(SEPARATED))
        # A step that moves no score by more than 1 cannot overshoot.
        while np.abs(gain).max() > 1 and objective(a + step, margins + gain) > objective(a, margins):
            step, gain = step / 2, gain / 2
        a, margins, moved = a + step, margins + gain, np.abs(gain).max()
    raise ValueError(_(NEARLY_SEPARATED))


def _require_two_classes(y: Array) -> None:
    if (others := np.flatnonzero((y != 0) & (y != 1))).size:
        raise ValueError(
            _(
                "Each y must be 0 or 1, but row {row} (counting from 0) has {value}. "
                "To turn two classes into 0 and 1, pass a comparison, such as y == 2.",
                row=others[0],
                value=y[others[0]],
            )
        )
    if y.min() == y.max():
        raise ValueError(
            _("Every y is {value:g}, so there is only one class. The fit needs rows of both.", value=y[0])
        )
