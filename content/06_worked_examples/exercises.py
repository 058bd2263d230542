from __future__ import annotations

import numpy as np

from lib import kit
from lib.kit.problems import (
    FITTING_FUNCTIONS,
    design,
    line,
    points,
    slope,
    small_points,
    through_means,
    whole,
)

from ._problems import equal_predictions, huber_balance, mistyped_value, most_influential

sheet = kit.Sheet()


def centred_sums(x: np.ndarray, y: np.ndarray) -> dict:
    u, v = x - x.mean(), y - y.mean()
    w, b = line(x, y)
    return {
        "xbar": x.mean(),
        "ybar": y.mean(),
        "u": u,
        "v": v,
        "uv": u @ v,
        "uu": u @ u,
        "w": w,
        "b": b,
        "r": v - w * u,
    }


sheet.add(
    "line_by_hand",
    "warm-up",
    kit.ByHand(
        given={"x": (0, 1, 3, 4), "y": (1, 4, 3, 8)},
        fresh=lambda rng: {"x": rng.integers(0, 3) + np.array([0, 1, 3, 4]), "y": small_points(rng, 4)["y"]},
        right=line,
        mistakes={
            "not_centred": lambda x, y: through_means(x @ y / (x @ x), x, y),
            "x_on_y": lambda x, y: through_means(slope(y, x), x, y),
            "end_points": lambda x, y: through_means((y[-1] - y[0]) / (x[-1] - x[0]), x, y),
            "mean_for_intercept": lambda x, y: (slope(x, y), y.mean()),
            "intercept_sign": lambda x, y: (slope(x, y), y.mean() + slope(x, y) * x.mean()),
            "ratio_of_means": lambda x, y: (y.mean() / x.mean(), 0),
        },
        steps=centred_sums,
    ),
)

sheet.add("wild_point", "warm-up", kit.Choice(right="look"))


def points_and_pivot(rng: np.random.Generator, rows: int) -> dict:
    return {**points(rng, rows), "x0": rng.choice([-1.25, 2.25, 3.75]), "y0": rng.choice([-2.0, 1.5, 3.0])}


def a_point_at_the_pivot(rng: np.random.Generator, rows: int) -> dict:
    problem = points_and_pivot(rng, rows)
    return problem | {"x0": problem["x"][1]}


def line_through(x: np.ndarray, y: np.ndarray, x0: float, y0: float) -> tuple[float, float]:
    w = np.sum((x - x0) * (y - y0)) / np.sum((x - x0) ** 2)
    return w, y0 - w * x0


sheet.add(
    "line_through",
    "core",
    kit.Function(
        problem=points_and_pivot,
        right=line_through,
        mistakes={
            "free_line": lambda x, y, x0, y0: line(x, y),
            "free_slope": lambda x, y, x0, y0: (slope(x, y), y0 - slope(x, y) * x0),
            "height_for_intercept": lambda x, y, x0, y0: (line_through(x, y, x0, y0)[0], y0),
            "means_for_intercept": lambda x, y, x0, y0: through_means(line_through(x, y, x0, y0)[0], x, y),
        },
        traps={"whole_numbers": whole(points_and_pivot, "x", "y"), "special_case": a_point_at_the_pivot},
        forbidden=FITTING_FUNCTIONS,
    ),
)


def one_point_raised(rng: np.random.Generator, rows: int) -> dict:
    x = rng.normal(1, 2, rows)
    return {"c": rng.uniform(1, 3), "a": x[0], "x": x, "xbar": x.mean(), "n": rows}


sheet.add(
    "pull_of_a_point",
    "core",
    kit.Formula(
        symbols=one_point_raised,
        right="c (a - xbar) / sum((x - xbar)^2)",
        mistakes={
            "not_centred": "c a / sum((x - xbar)^2)",
            "through_origin": "c a / sum(x^2)",
            "mean_moves": "c (1 - 1/n)(a - xbar) / sum((x - xbar)^2)",
            "leverage": "c (1/n + (a - xbar)^2 / sum((x - xbar)^2))",
        },
    ),
)


def has_largest_residual(lab: kit.Lab) -> bool:
    x, y = lab.state.points
    w, b = line(x, y)
    return np.abs(y - (w * x + b)).argmax() == lab.state.stray


sheet.add(
    "hide_a_stray",
    "core",
    kit.InLab(
        "outlier",
        goal=lambda lab: lab.readout["squared"] < 0,
        mistakes={
            "too_few": lambda lab: lab.state.n < 10,
            "robust_loss": lambda lab: lab.state.loss != "squared",
            "in_plain_sight": lambda lab: lab.readout["squared"] < 0 and has_largest_residual(lab),
        },
    ),
)

sheet.add(
    "smallest_norm",
    "core",
    kit.ByHand(
        given={"k": 3, "s": 20},
        fresh=lambda rng: {"k": (k := rng.choice([2, 3, 4, 10])), "s": (1 + k**2) * rng.integers(1, 6)},
        right=lambda k, s: (s / (1 + k**2), k * s / (1 + k**2)),
        mistakes={
            "equal_weights": lambda k, s: (s / (1 + k), s / (1 + k)),
            "equal_shares": lambda k, s: (s / 2, s / (2 * k)),
            "swapped": lambda k, s: (k * s / (1 + k**2), s / (1 + k**2)),
            "second_only": lambda k, s: (0, s / k),
            "first_only": lambda k, s: (s, 0),
        },
        steps=lambda k, s: {"w1": s / (1 + k**2), "w2": k * s / (1 + k**2)},
    ),
)


def ridge(X: np.ndarray, y: np.ndarray, strength: float, on_intercept: bool = False) -> np.ndarray:
    penalised = np.diag([on_intercept] + [1] * (X.shape[1] - 1))
    return np.linalg.solve(X.T @ X + strength * penalised, X.T @ y)


def design_and_penalty(rng: np.random.Generator, rows: int) -> dict:
    return {**design(rng, rows), "lam": (rows % 5 + 2) / 4 + 0.01}


sheet.add(
    "ridge",
    "challenge",
    kit.Function(
        problem=design_and_penalty,
        right=lambda X, y, lam: ridge(X, y, len(y) * lam),
        mistakes={
            "intercept_penalised": lambda X, y, lam: ridge(X, y, len(y) * lam, on_intercept=True),
            "no_n": ridge,
            "textbook_formula": lambda X, y, lam: ridge(X, y, lam, on_intercept=True),
            "factor_two": [
                lambda X, y, lam: ridge(X, y, 2 * len(y) * lam),
                lambda X, y, lam: ridge(X, y, len(y) * lam / 2),
            ],
            "every_entry": lambda X, y, lam: np.linalg.solve(X.T @ X + len(y) * lam, X.T @ y),
            "no_penalty": lambda X, y, lam: ridge(X, y, 0),
        },
        traps={"whole_numbers": whole(design_and_penalty, "X", "y")},
        properties={"free_intercept": lambda theta, X, y, lam: np.isclose(np.mean(y - X @ theta), 0)},
    ),
)

sheet.add("mistyped_value", "practice", mistyped_value)
sheet.add("most_influential", "practice", most_influential)
sheet.add("huber_balance", "practice", huber_balance)
sheet.add("equal_predictions", "practice", equal_predictions)
