"""The problems that stand on no sheet, and are served by practice and quizzes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from lib import kit
from lib.kit import _
from lib.kit.problems import rmse

# Sizes of four errors, under their RMSE.
ERRORS = {
    2: [(0, 0, 0, 4)],
    3: [(1, 1, 3, 5), (0, 2, 4, 4)],
    4: [(0, 0, 0, 8)],
    5: [(1, 1, 7, 7), (1, 5, 5, 7), (2, 4, 4, 8), (1, 3, 3, 9)],
    6: [(2, 2, 6, 10), (0, 4, 8, 8)],
    7: [(1, 5, 7, 11), (3, 5, 9, 9), (4, 4, 8, 10)],
    9: [(3, 5, 11, 13), (2, 8, 0, 16), (4, 8, 10, 12)],
    10: [(2, 2, 14, 14), (2, 10, 10, 14), (4, 8, 8, 16)],
    12: [(4, 4, 12, 20), (0, 8, 16, 16)],
    14: [(2, 10, 14, 22), (8, 8, 16, 20)],
    15: [(5, 5, 15, 25), (0, 10, 20, 20)],
    20: [(4, 20, 20, 28), (8, 16, 16, 32)],
    25: [(5, 25, 25, 35), (10, 20, 20, 40)],
}


def two_forecasts(rng: np.random.Generator) -> dict:
    """Draw two whole RMSEs that differ by a whole percentage, and then errors that have them."""
    scores = rng.choice([(a, b) for a in ERRORS for b in ERRORS if a < b and 100 * a % b == 0])
    riders = 10 * rng.integers(5, 20, 4)
    model, baseline = (
        riders + rng.choice([-1, 1], 4) * rng.permutation(rng.choice(ERRORS[s])) for s in scores
    )
    return {"riders": riders, "model": model, "baseline": baseline}


def gain(ours: float, theirs: float) -> float:
    return (theirs - ours) / theirs


def compared(score: Callable = rmse, compare: Callable = gain) -> Callable:
    """Return a method that scores both forecasts, and then compares the scores."""

    def method(riders: np.ndarray, model: np.ndarray, baseline: np.ndarray) -> tuple:
        ours, theirs = score(model, riders), score(baseline, riders)
        return ours, theirs, compare(ours, theirs)

    return method


beat_the_baseline = kit.ByHand(
    given={"riders": (60, 120, 90, 150), "model": (62, 114, 100, 148), "baseline": (56, 128, 106, 142)},
    fresh=two_forecasts,
    right=compared(),
    mistakes={
        "absolute": compared(lambda forecast, y: np.mean(np.abs(y - forecast))),
        "no_root": compared(lambda forecast, y: rmse(forecast, y) ** 2),
        "no_mean": compared(lambda forecast, y: np.linalg.norm(y - forecast)),
        "half": compared(lambda forecast, y: rmse(forecast, y) / np.sqrt(2)),
        "wrong_base": compared(compare=lambda ours, theirs: -gain(theirs, ours)),
        "share_left": compared(compare=lambda ours, theirs: 1 - gain(ours, theirs)),
        "per_cent": compared(compare=lambda ours, theirs: 100 * gain(ours, theirs)),
    },
    steps=lambda riders, model, baseline: {
        "model_errors": riders - model,
        "baseline_errors": riders - baseline,
        "model_squares": np.sum((riders - model) ** 2),
        "baseline_squares": np.sum((riders - baseline) ** 2),
        **dict(zip(("ours", "theirs", "gain"), compared()(riders, model, baseline), strict=True)),
    },
    shows=lambda riders, model, baseline: kit.Table(
        [_("riders"), _("model's forecast"), _("baseline's forecast")],
        np.column_stack([riders, model, baseline]).tolist(),
    ),
)


def model_of_logarithms(rng: np.random.Generator) -> dict:
    """`factors` are the exponentials of the weights. The ratios multiply to 1, since residuals sum to 0."""
    ratios = rng.choice([(0.5, 1, 1, 1, 2), (0.5, 0.5, 1, 2, 2), (0.25, 1, 1, 2, 2), (0.5, 0.5, 1, 1, 4)])
    choices = ([20, 40, 50, 60, 80, 100], [2, 3, 4, 5], [0.4, 0.5, 0.6, 0.8], [0.3, 0.7, 0.9])
    return {"factors": [rng.choice(values) for values in choices], "ratios": rng.permutation(ratios)}


def weights_and_factors(factors: np.ndarray, ratios: np.ndarray) -> kit.Table:
    names = _("intercept"), _("rush hour"), _("wet weather"), _("holiday")
    rows = [[name, kit.number(np.log(f), ".3f"), f] for name, f in zip(names, factors, strict=True)]
    return kit.Table([_("column"), "$w$", "$e^w$"], rows)


transform_back = kit.ByHand(
    given={"factors": (50, 4, 0.6, 0.7), "ratios": (1, 0.5, 2, 1, 1)},
    fresh=model_of_logarithms,
    right=lambda factors, ratios: (ratios.mean(), factors[:3].prod() * ratios.mean()),
    mistakes={
        "factor_one": lambda factors, ratios: (1, factors[:3].prod()),
        "not_smeared": lambda factors, ratios: (ratios.mean(), factors[:3].prod()),
        "added": lambda factors, ratios: (ratios.mean(), factors[:3].sum() * ratios.mean()),
        "every_row": lambda factors, ratios: (ratios.mean(), factors.prod() * ratios.mean()),
    },
    steps=lambda factors, ratios: {
        **dict(zip(("base", "rush", "wet"), factors[:3], strict=True)),
        "total": ratios.sum(),
        "factor": ratios.mean(),
        "plain": factors[:3].prod(),
        "forecast": factors[:3].prod() * ratios.mean(),
    },
    shows=weights_and_factors,
)

FAIR_FEATURES = 6  # The first so many of `extra_features` are known on the evening before.
TRAINING, VALIDATION, TEST = range(3)


def extra_features() -> list[str]:
    return [
        _("riders in the same hour a week earlier"),
        _("the forecast temperature"),
        _("the forecast chance of rain"),
        _("the time of sunset that day"),
        _("whether the schools are open that day"),
        _("last month's total of riders"),
        _("registered riders in that hour"),
        _("that day's total of riders"),
        _("riders in the hour before"),
        _("bikes returned in that hour"),
    ]


def five_models(rng: np.random.Generator) -> dict:
    """One or two models leak, and score best. Variants in which two ways to choose agree are redrawn as clashes."""
    leaks = rng.integers(1, 3)
    features = np.r_[rng.permutation(FAIR_FEATURES)[leaks + 1 :], FAIR_FEATURES + rng.permutation(4)[:leaks]]
    level = rng.integers(50, 80) - 15 * (features >= FAIR_FEATURES)
    scores = np.column_stack([level + offset + rng.permutation(10)[:5] for offset in (-10, 0, 5)])
    order = rng.permutation(5)
    return {"features": features[order], "scores": scores[order]}


def chosen(by: int = VALIDATION, report: int = TEST, leaks: bool = False) -> Callable:
    """Return a method that chooses a model by one column of scores, and reports another."""

    def method(features: np.ndarray, scores: np.ndarray) -> tuple:
        row = np.where(leaks | (features < FAIR_FEATURES), scores[:, by], np.inf).argmin()
        return row + 1, scores[row, report]

    return method


choose_without_a_leak = kit.ByHand(
    given={
        "features": (1, 7, 0, 3, 4),
        "scores": ((55, 64, 66), (38, 47, 52), (54, 61, 68), (51, 67, 72), (58, 66, 70)),
    },
    fresh=five_models,
    right=chosen(),
    mistakes={
        "leak": chosen(leaks=True),
        "chosen_on_training": chosen(by=TRAINING),
        "chosen_on_test": chosen(by=TEST),
        "reports_validation": chosen(report=VALIDATION),
    },
    steps=lambda features, scores: {
        "fair": np.flatnonzero(features < FAIR_FEATURES) + 1,
        "model": chosen()(features, scores)[0],
        "chosen_by": chosen(report=VALIDATION)(features, scores)[1],
        "reported": chosen()(features, scores)[1],
    },
    shows=lambda features, scores: kit.Table(
        [_("model"), _("extra feature"), _("training"), _("validation"), _("test")],
        [[row + 1, extra_features()[int(feature)], *scores[row]] for row, feature in enumerate(features)],
    ),
)

HOURS = np.array([6, 9, 12, 15, 18])


def two_kinds_of_day(rng: np.random.Generator) -> dict:
    """Draw the means of day B, and put those of day A above them in one of four ways."""
    low = 20 * rng.permutation(np.r_[rng.integers(2, 4), 4, rng.integers(5, 7), 7, rng.integers(8, 11)])
    straight = 20 * rng.integers(2, 5) + 10 * rng.integers(2, 5) * np.arange(5)
    gap = 10 * rng.integers(5, 13)
    cases = [
        (straight + gap, straight),
        (low + gap, low),
        (low * rng.choice([1.5, 2, 2.5]), low),
        (low + 30 * rng.permutation(np.arange(1, 6)), low),
    ]
    a, b = cases[rng.integers(4)]
    return {"a": a, "b": b}


def simplest_model(a: np.ndarray, b: np.ndarray) -> str:
    if np.ptp(a - b) == 0:
        return "indicators" if np.diff(b, 2).any() else "number"
    return "logarithm" if np.allclose(a / b, a[0] / b[0]) else "products"


def how_the_days_differ(a: np.ndarray, b: np.ndarray) -> dict:
    reasons = {
        "number": _(
            "The difference is always the same, and each curve is a straight line. "
            "So the hour as a number is enough, and the model has 3 parameters."
        ),
        "indicators": _(
            "The difference is always the same, so one indicator for the kind of day can supply it. "
            "The curves bend, so the hour needs indicators. That makes 6 parameters."
        ),
        "logarithm": _(
            "The difference changes, but the ratio is always {ratio:g}. A logarithm turns a fixed ratio into "
            "a fixed difference, so fit the logarithm, with the hour as indicators. That makes 6 parameters.",
            ratio=a[0] / b[0],
        ),
        "products": _(
            "The difference changes, and so does the ratio. Each kind of day needs its own shape, "
            "so the model needs the products. That makes 10 parameters."
        ),
    }
    return {"differences": a - b, "reason": reasons[simplest_model(a, b)]}


def daily_profiles(a: np.ndarray, b: np.ndarray) -> kit.Panel:
    marks = [
        kit.line(HOURS, a, "data"),
        kit.line(HOURS, b, "test", dashed=True),
        kit.points(HOURS, a),
        kit.points(HOURS, b, "test", shape="square"),
        kit.text(18.3, a[-1], "A", side="right", bold=True),
        kit.text(18.3, b[-1], "B", "test", "right", bold=True),
    ]
    across = kit.Axis(_("hour of the day"), 4.5, 20, names={hour: str(hour) for hour in HOURS.tolist()})
    up = kit.Axis(_("mean riders"), 0, 1.1 * a.max())
    return kit.Panel(_("Two kinds of day, A and B"), across, up, marks)


shape_of_the_effect = kit.Choice(
    given={"a": (80, 320, 160, 200, 280), "b": (40, 160, 80, 100, 140)},
    fresh=two_kinds_of_day,
    right=simplest_model,
    steps=how_the_days_differ,
    shows=daily_profiles,
)
