"""Reasons to doubt a fit, in plain words. Each is a rule of thumb; docs/your-data.md lists the thresholds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lib.kit import _, look_alikes

from ._analysis import Analysis
from ._words import listed

TITLES = {
    "perfect": _("Suspiciously perfect"),
    "rank": _("Lost rank"),
    "collinearity": _("Collinearity"),
    "leverage": _("High leverage"),
    "variance": _("Changing variance"),
    "dependence": _("Dependent rows"),
    "test": _("Poor on test rows"),
    "unseen": _("New categories"),
    "spelling": _("Two spellings"),
}
CENTRE_FIRST = _("Powers of one column are alike until it is centred: try standardising.")
THIRDS = (
    _("lowest"),
    _("middle"),
    _("highest"),
)
SPLIT_IN_ORDER = _("If the order is time, split in order.")
WORSE_THAN_MEAN = _("On the test rows, the model does worse than predicting the training mean for every row.")
WHY_POOR = _("Either it has fitted noise, or the test rows differ from the training rows.")
GAP = _("The test error is {ratio:.1f} times the training error.")


@dataclass(frozen=True)
class Caution:
    kind: str
    text: str
    row: int | None = None  # of the table, if the warning is about one

    @property
    def title(self) -> str:
        return TITLES[self.kind]


def cautions(analysis: Analysis) -> list[Caution]:
    checks = [_perfect, _columns, _leverage, _test_error, _categories]
    if not analysis.is_exact:  # Rounding error has patterns too, and they mean nothing.
        checks += [_variance, _dependence]
    return [caution for check in checks for caution in check(analysis)]


def _perfect(analysis: Analysis) -> Iterator[Caution]:
    fit = analysis.fit
    if not fit.degrees_of_freedom and not analysis.recipe.ridge:
        yield Caution(
            "perfect",
            _(
                "There are as many coefficients as training rows, so the fit passes through every row, "
                "whatever the data. That is no evidence for the model. Use fewer terms or more rows."
            ),
        )
    elif not fit.why_no_r_squared and fit.r_squared > 0.999:
        yield Caution(
            "perfect",
            _(
                "The fit explains more than 99.9% of the variation. Outside a laboratory, that usually means "
                "that a feature is a copy or a part of the target. Would you know every feature before you "
                "knew the target?"
            ),
        )


def _columns(analysis: Analysis) -> Iterator[Caution]:
    fit = analysis.fit
    if analysis.training_size < len(fit.theta):
        yield Caution(
            "rank",
            _(
                "{rows} training rows cannot settle {terms} coefficients. Many sets of them fit equally "
                "well, so the ones shown cannot be read one by one. Use fewer terms or more rows.",
                rows=analysis.training_size,
                terms=len(fit.theta),
            ),
        )
    elif lost := len(fit.theta) - fit.rank:
        involved = np.abs(_directions(analysis)[1][-lost:]).max(axis=0) > 1e-6
        yield Caution(
            "rank",
            _(
                "Some terms are constant or are combinations of others: {names}. Many sets of coefficients "
                "fit equally well, so the ones shown cannot be read one by one. Untick one of these features.",
                names=listed(analysis.terms[j] for j in np.flatnonzero(involved)),
            ),
        )
    elif len(fit.theta) > 2 and (inflation := variance_inflation_of(analysis)).max() > 10:
        names = listed(fit.names[1 + j] for j in np.argsort(-inflation, kind="stable") if inflation[j] > 10)
        text = _(
            "These terms can be predicted well from the others: {names}. That widens the interval of the "
            "first about {factor:,.0f} times. The predictions may be sound, but do not read these "
            "coefficients one by one.",
            names=names,
            factor=np.sqrt(inflation.max()),
        )
        raw_powers = analysis.curved and not analysis.recipe.standardise
        yield Caution("collinearity", f"{text} {CENTRE_FIRST}" if raw_powers else text)


def _directions(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """The singular values and directions of the training columns, centred and scaled to length 1."""
    X = analysis.X[analysis.train]
    X = (X - X.mean(axis=0)) * (np.ptp(X, axis=0) > 0)
    R = np.linalg.qr(X, mode="r")
    lengths = np.hypot.reduce(R, axis=0)
    return np.linalg.svd(R / np.where(lengths > 0, lengths, 1))[1:]


def variance_inflation_of(analysis: Analysis) -> np.ndarray:
    """At full rank, `lib.variance_inflation` with one factorisation in place of a fit for each column."""
    singular, directions = _directions(analysis)
    return np.sum((directions / singular[:, None]) ** 2, axis=0)


def _leverage(analysis: Analysis) -> Iterator[Caution]:
    leverage = analysis.fit.leverage
    average = leverage.mean()
    if analysis.fit.degrees_of_freedom and leverage.max() > max(0.2, min(3 * average, (1 + average) / 2)):
        row = analysis.row_numbers[analysis.train][leverage.argmax()]
        yield Caution(
            "leverage",
            _(
                "Row {row} of the table (counting from 0) has leverage {leverage:.2f}, where the average is "
                "{average:.2g}. Its features are unusual, so it pulls the fit towards itself. Check that it "
                "is right.",
                row=row,
                leverage=leverage.max(),
                average=average,
            ),
            int(row),
        )


def _variance(analysis: Analysis) -> Iterator[Caution]:
    fit = analysis.fit
    # Cutting at values, not at ranks, keeps rows with equal predictions together.
    third = np.searchsorted(np.quantile(fit.fitted, [1 / 3, 2 / 3]), fit.fitted)
    sizes = [np.abs(fit.residuals[third == k]) for k in range(3)]
    counts, totals = [len(each) for each in sizes], [each.sum() for each in sizes]
    spreads = {k: totals[k] / counts[k] for k in range(3) if counts[k] >= 8 and totals[k] > 0}
    if len(spreads) < 2:
        return
    narrow, *_between, wide = sorted(spreads, key=spreads.__getitem__)
    ratio = spreads[wide] / spreads[narrow]
    # The log ratio's spread, for normal noise.
    chance = 0.76 * np.sqrt(1 / counts[wide] + 1 / counts[narrow])
    if ratio > max(1.5, np.exp(3 * chance)):
        thirds = {"wide": THIRDS[wide], "narrow": THIRDS[narrow]}
        yield Caution(
            "variance",
            _(
                "The residuals are {ratio:.1f} times as large for the {wide} third of the predictions as for "
                "the {narrow} third. That does not bias the coefficients, but the intervals assume an equal "
                "spread. After running the code, fit.confidence_intervals(robust=True) gives ones that do "
                "not.",
                ratio=ratio,
                **thirds,
            ),
        )


def _dependence(analysis: Analysis) -> Iterator[Caution]:
    r = analysis.fit.residuals / np.abs(analysis.fit.residuals).max()
    correlation = r[1:] @ r[:-1] / (r @ r)
    if correlation > max(0.3, 3 / np.sqrt(len(r))):
        text = _(
            "Neighbouring rows have similar residuals (correlation {correlation:.2f}), as happens when "
            "rows are in order of time or of group. The intervals assume independent rows, so they are "
            "probably too narrow.",
            correlation=correlation,
        )
        yield Caution("dependence", f"{text} {SPLIT_IN_ORDER}" if analysis.recipe.shuffle else text)


def _test_error(analysis: Analysis) -> Iterator[Caution]:
    (training, test), baseline = analysis.model_errors, analysis.baseline_errors[1]
    if test is None or baseline is None or analysis.fit.why_no_r_squared:
        return
    if test > 1.01 * baseline:
        yield Caution("test", f"{WORSE_THAN_MEAN} {WHY_POOR}")
    elif test > 2 * training and not analysis.is_exact:
        yield Caution("test", f"{GAP.format(ratio=test / training)} {WHY_POOR}")


def _categories(analysis: Analysis) -> Iterator[Caution]:
    for name, cells in analysis.unseen.items():
        fields = {
            "column": name,
            "names": listed(dict.fromkeys(cells)),
            "first": str(analysis.levels[name][0]),
        }
        yield Caution(
            "unseen",
            _(
                "In {count:,} of the test rows, {column!r} has a category that no training row has "
                "({names}). They are predicted as if it were {first!r}.",
                count=len(cells),
                **fields,
            ),
        )
    for name in analysis.levels:
        if doubt := look_alikes(name, analysis.levels[name]):
            yield Caution("spelling", doubt)
