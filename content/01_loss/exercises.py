from __future__ import annotations

import numpy as np

from lib import kit
from lib.kit.problems import errors, line_and_points, loss, sample_symbols, small_points, whole

from ._problems import choose_and_report, predict_with_features, smaller_loss

sheet = kit.Sheet()

sheet.add(
    "loss_by_hand",
    "warm-up",
    kit.ByHand(
        given={"w": 2, "b": 1, "x": (0, 1, 3), "y": (2, 1, 4)},
        fresh=lambda rng: {"w": rng.integers(1, 3), "b": rng.integers(1, 4), **small_points(rng)},
        right=lambda w, b, x, y: (errors(w, b, x, y).sum(), loss(w, b, x, y)),
        mistakes={
            "backwards": lambda **g: (-errors(**g).sum(), loss(**g)),
            "no_half": lambda **g: (errors(**g).sum(), 2 * loss(**g)),
            "sum_for_mean": lambda **g: (errors(**g).sum(), 3 * loss(**g)),
            "bare_sum": lambda **g: (errors(**g).sum(), 6 * loss(**g)),
            "squares_the_sum": lambda **g: (errors(**g).sum(), errors(**g).sum() ** 2 / 6),
            "no_intercept": lambda w, b, x, y: (errors(w, 0, x, y).sum(), loss(w, 0, x, y)),
            "sizes_added": lambda **g: (abs(errors(**g)).sum(), loss(**g)),
        },
        steps=lambda w, b, x, y: {
            "predictions": w * x + b,
            "r": errors(w, b, x, y),
            "total": errors(w, b, x, y).sum(),
            "squares": errors(w, b, x, y) ** 2,
            "rss": np.sum(errors(w, b, x, y) ** 2),
            "loss": loss(w, b, x, y),
        },
    ),
)

sheet.add("still_linear", "warm-up", kit.Choice(right="exponent"))


def counted_points(rng: np.random.Generator, rows: int) -> dict:
    return {**line_and_points(rng, rows), "counts": rng.integers(1, 6, rows)}


def counted_loss(w: float, b: float, x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> float:
    return np.sum(counts * errors(w, b, x, y) ** 2) / (2 * np.sum(counts))


sheet.add(
    "counted_loss",
    "core",
    kit.Function(
        problem=counted_points,
        right=counted_loss,
        mistakes={
            "counts_ignored": lambda w, b, x, y, counts: loss(w, b, x, y),
            "rows_for_points": lambda w, b, x, y, counts: counted_loss(w, b, x, y, counts) * counts.mean(),
            "counts_squared": lambda w, b, x, y, counts: (
                np.sum((counts * errors(w, b, x, y)) ** 2) / (2 * counts.sum())
            ),
            "no_half": lambda *a: 2 * counted_loss(*a),
        },
        traps={"whole_numbers": whole(counted_points, "x", "y")},
    ),
)


def one_column(rng: np.random.Generator, rows: int) -> dict:
    w, b, x, y = line_and_points(rng, rows).values()
    return {"w": w, "b": b, "table": x[:, np.newaxis], "y": y}


def grid_loss(w: float, b: float, table: np.ndarray, y: np.ndarray) -> float:
    return np.mean(errors(w, b, table, y) ** 2) / 2


sheet.add(
    "column_loss",
    "core",
    kit.Function(
        problem=one_column,
        right=lambda w, b, table, y: loss(w, b, table[:, 0], y),
        bug=grid_loss,
        mistakes={
            "first_row": lambda w, b, table, y: loss(w, b, table[0], y),
            "sums_the_grid": lambda w, b, table, y: grid_loss(w, b, table, y) * len(y),
            "rescaled": lambda w, b, table, y: grid_loss(w, b, table, y) / len(y),
        },
    ),
)


def moved_points(lab: kit.Lab) -> np.ndarray:
    return np.flatnonzero((lab.state.x != lab.start.x) | (lab.state.y != lab.start.y))


sheet.add(
    "tip_the_line",
    "core",
    kit.InLab(
        "drag_points",
        goal=lambda lab: lab.readout.get("w", 0) < 0,
        mistakes={
            "other_points": lambda lab: len(lab.state.x) != len(lab.start.x),
            "several_moved": lambda lab: len(moved_points(lab)) > 1,
            "short_lever": lambda lab: (
                lab.readout["w"] >= 0 and np.all(abs(lab.state.x[moved_points(lab)] - 5) < 2)
            ),
        },
    ),
)

sheet.add(
    "best_intercept",
    "core",
    kit.Formula(
        symbols=lambda rng, rows: {"w": rng.normal(), **sample_symbols(rng, rows)},
        right="ybar - w xbar",
        mistakes={
            "ignores_slope": "ybar",
            "plus": "ybar + w xbar",
            "sum_for_mean": "sum(y - w x)",
            "keeps_half": "(ybar - w xbar) / 2",
        },
    ),
)

sheet.add("honest_error", "core", kit.Choice(right="fresh_rows"))

sheet.add(
    "population_risk",
    "challenge",
    kit.Formula(
        symbols=lambda rng, _: {"w": rng.normal(), "b": rng.normal(), "σ": rng.uniform(0.5, 2)},
        right="((w - 2)^2 + (b - 1)^2 + σ^2) / 2",
        mistakes={
            "no_noise": "((w - 2)^2 + (b - 1)^2) / 2",
            "no_half": "(w - 2)^2 + (b - 1)^2 + σ^2",
            "slope_vanishes": "((b - 1)^2 + σ^2) / 2",
            "deviation_for_variance": "((w - 2)^2 + (b - 1)^2 + σ) / 2",
        },
    ),
)

sheet.add("smaller_loss", "practice", smaller_loss)
sheet.add("predict_with_features", "practice", predict_with_features)
sheet.add("choose_and_report", "practice", choose_and_report)
