from __future__ import annotations

import numpy as np

from lib import kit
from lib.kit import _
from lib.kit.problems import (
    descend,
    line_and_points,
    small_points,
    standardise,
    theta_and_design,
    tiny_steps,
    two_tables,
    whole,
)

from ._problems import (
    fastest_rate,
    read_a_loss_curve,
    two_errors_by_hand,
    undo_standardising,
    will_it_converge,
)

sheet = kit.Sheet()


def step(w: float, b: float, x: np.ndarray, y: np.ndarray, eta: float) -> tuple[float, float]:
    r = y - (w * x + b)
    return w + eta * np.mean(r * x), b + eta * np.mean(r)


def slope_first(w: float, b: float, x: np.ndarray, y: np.ndarray, eta: float) -> tuple[float, float]:
    w = step(w, b, x, y, eta)[0]
    return w, step(w, b, x, y, eta)[1]


def intercept_first(w: float, b: float, x: np.ndarray, y: np.ndarray, eta: float) -> tuple[float, float]:
    b = step(w, b, x, y, eta)[1]
    return step(w, b, x, y, eta)[0], b


def step_working(w: float, b: float, x: np.ndarray, y: np.ndarray, eta: float) -> dict:
    r = y - (w * x + b)
    new_w, new_b = step(w, b, x, y, eta)
    return {
        "predicted": w * x + b,
        "r": r,
        **dict(zip(("r1", "r2", "x1", "x2"), (*r, *x), strict=True)),
        "dw": -np.mean(r * x),
        "db": -np.mean(r),
        "new_w": new_w,
        "new_b": new_b,
    }


sheet.add(
    "step_by_hand",
    "warm-up",
    kit.ByHand(
        given={"w": 1, "b": 0, "x": (1, 3), "y": (3, 7), "eta": 0.1},
        fresh=lambda rng: {"w": 1, "b": rng.integers(0, 3), **small_points(rng, 2), "eta": 0.1},
        right=step,
        mistakes={
            "climbs": lambda eta, **g: step(**g, eta=-eta),
            "no_mean": lambda eta, **g: step(**g, eta=2 * eta),
            "no_rate": lambda eta, **g: step(**g, eta=1),
            "one_at_a_time": slope_first,
            "only_gradient": lambda w, b, eta, **g: np.subtract((w, b), step(w, b, **g, eta=1)),
            "no_x": lambda w, b, **g: np.add((w, b), step(w, b, **g)[1] - b),
            "product_of_means": lambda w, b, x, **g: np.add(
                (w, b), (step(w, b, x, **g)[1] - b) * np.array([x.mean(), 1])
            ),
        },
        steps=step_working,
    ),
)

LOSSES = ("8.00", "2.79", "0.98", "0.46", "1.78", "22.95", "315.78", "4353.04")  # at every fifth step

sheet.add(
    "read_the_losses",
    "warm-up",
    kit.Choice(
        right="too_large",
        shows=lambda: kit.Table([_("step"), "J"], [[5 * k, loss] for k, loss in enumerate(LOSSES)]),
    ),
)


def descend_safely(
    theta: np.ndarray, X: np.ndarray, y: np.ndarray, eta: float, steps: int, *, always_moves: bool = False
) -> np.ndarray:
    for _step in range(steps):
        trial = theta - eta * X.T @ (X @ theta - y) / len(y)
        is_worse = np.sum((X @ trial - y) ** 2) > np.sum((X @ theta - y) ** 2)
        if is_worse:
            eta = eta / 2
        if always_moves or not is_worse:
            theta = trial
    return theta


def retrying(theta: np.ndarray, X: np.ndarray, y: np.ndarray, eta: float, steps: int) -> np.ndarray:
    """Only the tries that succeed are counted."""
    for _step in range(steps):
        while np.sum((X @ descend(theta, X, y, eta, 1) - y) ** 2) > np.sum((X @ theta - y) ** 2):
            eta = eta / 2
        theta = descend(theta, X, y, eta, 1)
    return theta


def first_unchecked(theta: np.ndarray, X: np.ndarray, y: np.ndarray, eta: float, steps: int) -> np.ndarray:
    return descend_safely(descend(theta, X, y, eta, 1), X, y, eta, steps - 1)


def too_fast(rng: np.random.Generator, rows: int) -> dict:
    """On the larger tables the loss falls before it rises, so it must be compared with the latest, not the first."""
    problem = {**theta_and_design(rng, rows), "eta": 1.5, "steps": 7 + rows // 6}
    if rows < 10:
        return problem
    X, y = problem["X"], problem["y"]
    curvatures, directions = np.linalg.eigh(X.T @ X / rows)
    start = np.linalg.lstsq(X, y)[0] + 5 * directions[:, 0] + 0.01 * directions[:, -1]
    return problem | {"theta": start, "eta": 3 / curvatures[-1]}


def ends_badly(rng: np.random.Generator, rows: int) -> dict:
    """Every try raises the loss, the last one too."""
    return {**theta_and_design(rng, rows), "eta": 40.0, "steps": 1 + rows % 2}


sheet.add(
    "descend_safely",
    "core",
    kit.Function(
        problem=too_fast,
        right=descend_safely,
        mistakes={
            "never_halves": descend,
            "moves_anyway": lambda *a: descend_safely(*a, always_moves=True),
            "never_moves": lambda theta, *a: theta,
            "retries": retrying,
            "first_try_kept": first_unchecked,
        },
        traps={"stops_early": tiny_steps, "last_try_kept": ends_badly},
    ),
)

sheet.add(
    "both_at_once",
    "core",
    kit.Function(
        problem=lambda rng, rows: {**line_and_points(rng, rows), "eta": 0.4 / rows},
        right=step,
        bug=slope_first,
        mistakes={
            "other_order": intercept_first,
            "climbs": lambda w, b, x, y, eta: step(w, b, x, y, -eta),
        },
    ),
)

sheet.add(
    "rate_limit",
    "core",
    kit.Formula(
        symbols=lambda rng, rows: {"x": rng.normal(1, 2, rows), "n": rows},
        right="2 / mean(x^2)",
        mistakes={
            "no_overshoot": "1 / mean(x^2)",
            "no_mean": "2 / sum(x^2)",
            "upside_down": "mean(x^2) / 2",
            "squares_the_mean": "2 / mean(x)^2",
        },
    ),
)


def error_at_start(lab: kit.Lab) -> np.ndarray:
    """How far the start is from the minimum, along the gentle direction and along the steep one."""
    return np.abs(
        np.subtract(lab.state.start, (7 / 6, 1 / 2)) @ np.linalg.eigh([[3, 3], [3, 5]]).eigenvectors
    )


sheet.add(
    "hole_in_one",
    "core",
    kit.InLab(
        "descent",
        goal=lambda lab: abs(lab.readout["steep"]) < 0.06,
        mistakes={
            "starts_too_near": lambda lab: np.hypot(*error_at_start(lab)) < 0.7,
            "gentle_axis": lambda lab: error_at_start(lab)[1] < 0.15,
            "off_axis": lambda lab: error_at_start(lab)[0] > 0.15,
        },
    ),
)


def rescaled(table: np.ndarray, by: np.ndarray) -> np.ndarray:
    low, high = by.min(axis=0), by.max(axis=0)
    return (table - low) / (high - low)


def far_from_zero(rng: np.random.Generator, rows: int) -> dict:
    """One column is negative throughout, and one is positive."""
    tables = two_tables(rng, rows)
    return {name: table + np.resize([-20, 20], table.shape[1]) for name, table in tables.items()}


sheet.add(
    "rescale",
    "core",
    kit.Function(
        problem=two_tables,
        right=lambda train, test: (rescaled(train, train), rescaled(test, train)),
        mistakes={
            "own_statistics": lambda train, test: (rescaled(train, train), rescaled(test, test)),
            "pooled": lambda *tables: tuple(rescaled(table, np.vstack(tables)) for table in tables),
            "clipped": lambda train, test: (rescaled(train, train), rescaled(test, train).clip(0, 1)),
            "standardised": [standardise, lambda train, test: standardise(train, test, ddof=1)],
        },
        traps={"whole_numbers": whole(two_tables, "train", "test"), "special_case": far_from_zero},
    ),
)


def landing_working(k: float, s: float, start: np.ndarray) -> dict:
    slope = start @ [1, k]
    m = (s - slope) / (1 + k**2)
    return {"slope": slope, "gain": 1 + k**2, "m": m, "end": start + m * np.array([1, k])}


sheet.add(
    "where_it_lands",
    "challenge",
    kit.ByHand(
        given={"k": 2, "s": 8, "start": (3, 0)},
        fresh=lambda rng: {
            "k": rng.integers(2, 4),
            "s": rng.integers(4, 13),
            "start": rng.integers(-2, 4, 2),
        },
        right=lambda k, s, start: start + np.array([1, k]) * (s - start @ [1, k]) / (1 + k**2),
        mistakes={
            "smallest_norm": lambda k, s, start: np.array([1, k]) * s / (1 + k**2),
            "equal_shares": lambda k, s, start: start + (s - start @ [1, k]) / (1 + k),
            "first_only": lambda k, s, start: (s - k * start[1], start[1]),
        },
        steps=landing_working,
    ),
)

sheet.add("will_it_converge", "practice", will_it_converge)
sheet.add("read_a_loss_curve", "practice", read_a_loss_curve)
sheet.add("fastest_rate", "practice", fastest_rate)
sheet.add("undo_standardising", "practice", undo_standardising)
sheet.add("two_errors_by_hand", "practice", two_errors_by_hand)
