"""A least-squares fit and what can be inferred from it. Each quantity is computed when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from coursekit.language import _
from lib.diagnostics import durbin_watson
from lib.inputs import Array, Sample
from lib.model import Model, Solution, describe_lost_rank
from lib.triangle import EPSILON, lengths

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lib.summary import Summary

NOISE = 1e-12  # An effect on y this much smaller than y itself is taken to be rounding error.
INSIDE = 1e-6  # A unit vector this near to a column space is in it, as far as rounding lets us tell.


class Fit(Model):
    """What `fit` returns. Asking for something undefined raises a ValueError that says why."""

    def __init__(self, sample: Sample, solution: Solution) -> None:
        super().__init__(solution.triangle, solution.theta, solution.level)
        self._sample, self._solution = sample, solution
        self.degrees_of_freedom = solution.triangle.rows - len(solution.kept)

    @cached_property
    def fitted(self) -> Array:
        """ŷ = Xθ."""
        return self._predict(self._sample.features)

    @cached_property
    def residuals(self) -> Array:
        """r = y − ŷ."""
        return self._residuals.copy()

    @cached_property
    def loss(self) -> float:
        """J = Σr² / 2n, without any ridge penalty. With weights, Σ weight·r² / (2 Σ weight)."""
        return self._misfit / (2 * self._triangle.total_weight) * self._misfit

    @cached_property
    def r_squared(self) -> float:
        """1 − Σr² / Σ(y − ȳ)². Without an intercept it is uncentred, 1 − Σr² / Σy², and not comparable."""
        _refuse(self.why_no_r_squared)
        return 1 - (self._misfit / self._sample.length(self._sample.y - self._triangle.y_centre)) ** 2

    @cached_property
    def adjusted_r_squared(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom, so that a column has a price."""
        if self._solution.ridge:
            raise ValueError(
                _("Adjusted R² is undefined under ridge, where a column counts for less than one.")
            )
        if not self.degrees_of_freedom:
            raise ValueError(_("Adjusted R² is undefined: no degrees of freedom are left."))
        triangle = self._triangle
        return 1 - (1 - self.r_squared) * (triangle.rows - triangle.intercept) / self.degrees_of_freedom

    @cached_property
    def leave_one_out_residuals(self) -> Array:
        """r / (1 − leverage): each y minus its prediction from a fit to the other rows.

        Under ridge, that fit keeps this one's nλ.
        """
        self._refuse_full_leverage(
            _(
                "Leave-one-out residuals are undefined: row {row} (counting from 0) has leverage 1, so the "
                "other rows cannot predict it.",
                row=self._leverage.argmax(),
            )
        )
        return self._left_out

    @cached_property
    def cooks_distance(self) -> Array:
        """How far ŷ moves when each row is left out: ‖ŷ − ŷ without it‖² / (rank·σ̂²)."""
        _refuse(self.why_no_inference)
        if self._is_exact:
            raise ValueError(
                _("Cook's distance is undefined: the fit is exact, so there is no noise to compare with.")
            )
        self._refuse_full_leverage(
            _(
                "Cook's distance is undefined: row {row} (counting from 0) has leverage 1, so without it the "
                "other rows do not settle the fit.",
                row=self._leverage.argmax(),
            )
        )
        return self._weights * (self._left_out / self._sigma) ** 2 * self._leverage / self.rank

    @cached_property
    def leverage(self) -> Array:
        """How far each ŷᵢ moves when its own yᵢ moves by 1: the diagonal of the projection matrix."""
        return self._leverage.copy()

    @property
    def why_no_r_squared(self) -> str:
        """The reason that `r_squared` is undefined; empty if it is defined."""
        y = self._sample.y[self._weights > 0]
        if self._triangle.intercept:
            return (
                _("R² is undefined: every y is the same, so there is no variation to explain.")
                if (y == y[0]).all()
                else ""
            )
        return "" if y.any() else _("R² is undefined: every y is zero, so there is nothing to explain.")

    @property
    def why_no_inference(self) -> str:
        """The reason that there is no noise variance, standard error or interval; empty if there is."""
        if self._solution.ridge:
            return _(
                "There are no standard errors or intervals under ridge: it biases θ, so the usual ones mislead."
            )
        if self._solution.dependence:
            return _(
                "There are no standard errors or intervals, because the rank is lost. {problem}",
                problem=describe_lost_rank(self._triangle),
            )
        return (
            ""
            if self.degrees_of_freedom
            else _(
                "There are no standard errors or intervals: with as many parameters as rows the fit is "
                "exact, and no degrees of freedom are left to estimate the noise."
            )
        )

    @property
    def why_no_tests(self) -> str:
        """The reason that there are no t or p-values; empty if there are."""
        if not self.why_no_inference and self._is_exact:
            return _("There are no t or p-values: the fit is exact, so there is no noise to compare with.")
        return self.why_no_inference

    @property
    def noise_variance(self) -> float:
        """σ̂² = Σr² / (n − rank). With weights, it is the variance of a row of weight 1."""
        return self._sigma * self._sigma

    @cached_property
    def standard_errors(self) -> Array:
        """The square roots of the diagonal of σ̂²(XᵀX)⁻¹."""
        return self._sigma * lengths(self._root_covariance.T)

    @property
    def t_values(self) -> Array:
        """Each entry of θ over its standard error."""
        _refuse(self.why_no_tests)
        return self.theta / self.standard_errors

    @property
    def p_values(self) -> Array:
        """For each entry of θ: if it were truly zero, the chance of a t at least this far out, on either side."""
        from scipy.special import stdtr  # Student's t distribution; SciPy is slow to import.

        return 2 * stdtr(self.degrees_of_freedom, -np.abs(self.t_values))

    @cached_property
    def robust_standard_errors(self) -> Array:
        """HC3: each row's noise is judged from its own residual, r / (1 − leverage), so it may vary."""
        _refuse(self.why_no_inference)
        self._refuse_full_leverage(
            _(
                "Robust standard errors are undefined: row {row} (counting from 0) has leverage 1, so the "
                "fit passes through it and its residual says nothing about its noise.",
                row=self._leverage.argmax(),
            )
        )
        pull = self._solution.orthonormal(self._sample.features) @ self._root_covariance.T  # X(XᵀX)⁻¹
        return lengths(pull * (self._weights * self._left_out)[:, None])

    def confidence_intervals(self, level: float = 0.95, *, robust: bool = False) -> Array:
        """One row (low, high) for each entry of θ."""
        errors = self.robust_standard_errors if robust else self.standard_errors
        return self._intervals(self.theta, errors, level)

    def mean_intervals(self, features: ArrayLike, level: float = 0.95) -> Array:
        """One row (low, high) for the mean of y at each row of `features`: the confidence band."""
        rows = self._as_rows(features)
        errors = self._sigma * lengths(self._solution.orthonormal(rows).T)
        return self._intervals(self._predict(rows), errors, level)

    def prediction_intervals(self, features: ArrayLike, level: float = 0.95) -> Array:
        """One row (low, high) for a new y (of weight 1) at each row: its own noise widens the band."""
        rows = self._as_rows(features)
        errors = self._sigma * np.hypot(1, lengths(self._solution.orthonormal(rows).T))
        return self._intervals(self._predict(rows), errors, level)

    def plot_diagnostics(self) -> "Figure":
        """Four pictures of the residuals, each looking for a different fault."""
        from lib.plots import diagnostic_figure

        rows = np.flatnonzero(self._weights)
        # An exact fit is drawn with zeros, and not with its rounding error.
        r = np.zeros(len(rows)) if self._is_exact else (np.sqrt(self._weights) * self._residuals)[rows]
        alike = durbin_watson(r) if len(r) > 1 and r.any() else None
        weighted = bool((self._weights != 1).any())
        return diagnostic_figure(rows, r, self.fitted[rows], self.leverage[rows], alike, weighted)

    def __repr__(self) -> str:
        return self._summary().as_text()

    def _repr_html_(self) -> str:
        return self._summary().as_html()

    def _summary(self) -> "Summary":
        """The coefficient table. Rounding error shows as 0, so every machine prints the same."""
        from lib.summary import Summary  # Most fits are never shown, and `import lib` should be quick.

        triangle, ridge, exact = self._triangle, self._solution.ridge, self._is_exact
        title = (
            _("Ridge fit, λ = {ridge:g}: n = {rows}, rank {rank}, J = {loss}")
            if ridge
            else _("Least-squares fit: n = {rows}, rank {rank}, J = {loss}")
        ).format(ridge=ridge, rows=triangle.rows, rank=self.rank, loss="0" if exact else f"{self.loss:.4g}")
        effects = np.abs(self.theta) * lengths(triangle.uncentred_R())
        theta = np.where(effects <= self._rounding, 0, self.theta)
        table = Summary(title, self.names, theta)
        if exact and not self.why_no_inference:
            table.add_uncertainty(0 * theta, theta, theta)
        elif not self.why_no_inference:
            table.add_uncertainty(self.standard_errors, *self.confidence_intervals().T)
        template = (
            "R² = {value:.4f}"
            if triangle.intercept
            else _("R² = {value:.4f} (uncentred, as there is no intercept)")
        )
        table.notes.append(self.why_no_r_squared or template.format(value=round(self.r_squared, 4) + 0.0))
        if self.why_no_tests:
            table.notes.append(self.why_no_tests)
        else:
            table.add_tests(self.t_values, self.p_values)
        return table

    @property
    def _rounding(self) -> float:
        """The length of a change in y that is too small to tell from rounding error."""
        length, y = self._sample.length, self._sample.y
        return NOISE * length(y - self._triangle.y_centre) + 4 * EPSILON * length(y)

    @cached_property
    def _is_exact(self) -> bool:
        return self._misfit <= self._rounding

    @cached_property
    def _weights(self) -> Array:
        return np.ones(len(self._sample.y)) if self._sample.weights is None else self._sample.weights

    # The caller gets copies of these two, and may change them in place without spoiling later results.
    @cached_property
    def _residuals(self) -> Array:
        return self._sample.y - self._predict(self._sample.features)

    @cached_property
    def _leverage(self) -> Array:
        return np.sum(self._orthonormal_columns() ** 2, axis=1)

    @property
    def _left_out(self) -> Array:
        return self._residuals / (1 - self._leverage)

    def _refuse_full_leverage(self, reason: str) -> None:
        if self._leverage.max() > 1 - 1e-12:
            raise ValueError(reason)

    def _orthonormal_columns(self) -> Array:
        return np.sqrt(self._weights[:, None]) * self._solution.orthonormal(self._sample.features)

    @cached_property
    def _misfit(self) -> float:
        return self._sample.length(self._residuals)

    @property
    def _sigma(self) -> float:
        _refuse(self.why_no_inference)
        return self._misfit / self.degrees_of_freedom**0.5

    @cached_property
    def _root_covariance(self) -> Array:
        """A matrix C with CCᵀ = (XᵀX)⁻¹. It is R⁻¹, with the intercept moved from the centre back to zero."""
        C = self._solution.inverse_of_R.copy()
        if self._triangle.intercept:
            C[0] -= self._triangle.centre @ C[1:]
        return C

    def _intervals(self, middle: Array, errors: Array, level: float) -> Array:
        from scipy.special import stdtrit  # Student's t quantile; SciPy is slow to import.

        if not isinstance(level, Real) or not 0 < level < 1:
            raise ValueError(_("level must be between 0 and 1, such as 0.95, but is {level!r}.", level=level))
        reach = stdtrit(self.degrees_of_freedom, (1 + level) / 2) * errors
        return np.column_stack([middle - reach, middle + reach])


def _refuse(reason: str) -> None:
    if reason:
        raise ValueError(reason)


@dataclass(frozen=True)
class FTest:
    statistic: float
    p_value: float
    degrees_of_freedom: tuple[int, int]  # of the extra columns, and of the larger fit's residual

    def __repr__(self) -> str:
        return _(
            "F = {statistic:.5g} on {extra} and {left} degrees of freedom, p = {p:.3g}",
            statistic=self.statistic,
            extra=self.degrees_of_freedom[0],
            left=self.degrees_of_freedom[1],
            p=self.p_value,
        )


def f_test(smaller: Fit, larger: Fit) -> FTest:
    """Compare two fits of the same y, where `larger` can make every prediction that `smaller` can.

    y and the two vectors of fitted values form a right triangle. F is the ratio of its squared legs, each
    divided by its degrees of freedom.

    >>> y = [1, 2, 2]
    >>> from lib import fit
    >>> f_test(fit(np.empty((3, 0)), y), fit([0, 1, 2], y))
    F = 3 on 1 and 1 degrees of freedom, p = 0.333
    """
    from scipy.special import fdtrc  # the upper tail of the F distribution; SciPy is slow to import

    _require_comparable(smaller, larger)
    _require_nested(smaller, larger)
    if larger._is_exact or not larger.degrees_of_freedom:
        raise ValueError(_("F is undefined: the larger fit is exact, so there is no noise to compare with."))
    extra, left = larger.rank - smaller.rank, larger.degrees_of_freedom
    gain = larger._sample.length(smaller._residuals - larger._residuals)
    statistic = (gain / larger._misfit) ** 2 * left / extra
    return FTest(statistic, float(fdtrc(extra, left, statistic)), (extra, left))


def _require_comparable(smaller: Fit, larger: Fit) -> None:
    if not (isinstance(smaller, Fit) and isinstance(larger, Fit)):
        raise ValueError(_("f_test compares two results of lib.fit: the smaller model, then the larger."))
    if smaller._solution.ridge or larger._solution.ridge:
        raise ValueError(_("There is no F test under ridge: a penalised fit is not a projection."))
    if len(smaller._sample.y) != len(larger._sample.y):
        raise ValueError(
            _(
                "The fits must use the same rows, but one has {first} and the other {second}. Drop the rows "
                "with blanks once, before fitting either.",
                first=len(smaller._sample.y),
                second=len(larger._sample.y),
            )
        )
    if not np.array_equal(smaller._sample.y, larger._sample.y):
        raise ValueError(_("The fits must have the same y, in the same order and the same units."))
    if not np.array_equal(smaller._weights, larger._weights):
        raise ValueError(_("The fits must give each row the same weight."))


def _require_nested(smaller: Fit, larger: Fit) -> None:
    inner, outer = smaller._orthonormal_columns(), larger._orthonormal_columns()
    if _lies_in(inner, outer):
        if smaller.rank == larger.rank:
            raise ValueError(_("The two fits have the same column space, so there is nothing to test."))
    elif _lies_in(outer, inner):
        raise ValueError(_("The first fit is the larger one. Pass the smaller model first."))
    else:
        raise ValueError(
            _(
                "The fits are not nested: some column of the smaller model is not a linear combination of "
                "the larger model's columns. Compare them on validation rows instead."
            )
        )


def _lies_in(inner: Array, outer: Array) -> bool:
    outside = inner - outer @ np.linalg.lstsq(outer, inner)[0]
    return bool((lengths(outside) <= INSIDE).all())
