"""The problems that stand on no sheet, and are served by practice and quizzes."""

from __future__ import annotations

import numpy as np

from lib import kit
from lib.kit import _
from lib.kit.problems import line, slope


def five_places(rng: np.random.Generator) -> dict:
    """Draw x values whose centred squares add up to a round number."""
    u = rng.choice([-1, 1]) * rng.choice(
        [(-2, -1, 0, 1, 2), (-3, -1, 0, 1, 3), (-4, -2, 0, 2, 4), (-4, -3, 0, 3, 4), (-3, -2, -1, 0, 6)]
    )
    x = np.sort(u) - u.min() + rng.integers(0, 5)
    return {"x": x, "a": rng.choice(x[x != x.mean()]), "c": 5 * rng.integers(1, 7)}


def after_raising(x: np.ndarray, a: float, c: float) -> dict:
    u, spread = a - x.mean(), np.sum((x - x.mean()) ** 2)
    leverage = 1 / len(x) + u**2 / spread
    return {
        "xbar": x.mean(),
        "u": u,
        "spread": spread,
        "tilt": c * u / spread,
        "leverage": leverage,
        "followed": c * leverage,
        "left": c * (1 - leverage),
    }


def tilt(x: np.ndarray, a: float, c: float) -> float:
    return after_raising(x, a, c)["tilt"]


def left(x: np.ndarray, a: float, c: float) -> float:
    return after_raising(x, a, c)["left"]


mistyped_value = kit.ByHand(
    given={"x": (1, 3, 4, 5, 7), "a": 7, "c": 10},
    fresh=five_places,
    right=lambda x, a, c: (tilt(x, a, c), left(x, a, c)),
    mistakes={
        "not_centred": lambda x, a, c: (tilt(x, a + x.mean(), c), left(x, a, c)),
        "line_stays": lambda x, a, c: (tilt(x, a, c), c),
        "prediction": lambda x, a, c: (tilt(x, a, c), c - left(x, a, c)),
        "mean_stays": lambda x, a, c: (tilt(x, a, c), left(x, a, c) + c / len(x)),
    },
    steps=after_raising,
)

MARKED = "pqrs"  # the first four points


def changes_of_slope(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return how far the slope moves when each marked point is deleted."""
    return np.abs([slope(np.delete(x, i), np.delete(y, i)) - slope(x, y) for i in range(len(MARKED))])


def cloud_and_four_points(rng: np.random.Generator) -> dict:
    """Mark a point that is far out in x, one that is far from the trend, one that is both, and one that is neither."""
    while True:
        u = rng.choice([-1, 1]) * rng.uniform([-5, -0.2, 4, -1.8], [-4, 0.2, 5, -1.2])
        off = rng.choice([-1, 1], 4) * rng.uniform([0, 5.5, 4.5, 2], [0.2, 7, 5.5, 2.5])
        order = rng.permutation(4)
        u, off = np.r_[u[order], np.linspace(-2.5, 2.5, 20)], np.r_[off[order], rng.uniform(-0.7, 0.7, 20)]
        x, y = np.round([6 + u, 10 + rng.uniform(-0.7, 0.7) * u + off], 1)
        *_, second, first = np.sort(changes_of_slope(x, y))
        if first > 3 * second:
            return {"x": x, "y": y}


def decisive_point(x: np.ndarray, y: np.ndarray) -> str:
    return MARKED[changes_of_slope(x, y).argmax()]


def without_each(x: np.ndarray, y: np.ndarray) -> dict:
    values = {"xbar": x.mean(), "w": slope(x, y), "point": decisive_point(x, y).upper()}
    for i, name in enumerate(MARKED):
        w, b = line(np.delete(x, i), np.delete(y, i))
        values |= {f"u_{name}": abs(x[i] - x.mean()), f"gap_{name}": abs(y[i] - b - w * x[i]), f"w_{name}": w}
    return values


def marked_cloud(x: np.ndarray, y: np.ndarray) -> kit.Panel:
    across, (w, b) = kit.Axis("x", 0, 12), line(x, y)
    marks = [
        kit.line(across.ends, b + w * across.ends, "best"),
        kit.points(x[4:], y[4:]),
        kit.points(x[:4], y[:4], "residual", shape="diamond", size=10),
        *(
            kit.text(x[i], y[i], name, side="above" if y[i] > b + w * x[i] else "below", bold=True)
            for i, name in enumerate(MARKED.upper())
        ),
    ]
    return kit.Panel(_("The points and their least-squares line"), across, kit.Axis("y", -1, 21), marks)


most_influential = kit.Choice(
    given=cloud_and_four_points(np.random.default_rng(0)),
    fresh=cloud_and_four_points,
    right=decisive_point,
    steps=without_each,
    shows=marked_cloud,
)


def huber_residuals(rng: np.random.Generator) -> dict:
    """Draw four residuals, one of them beyond delta, which leave the fifth within it."""
    while True:
        delta = rng.integers(2, 6)
        r = np.r_[rng.integers(1 - delta, delta, 3), rng.choice([-1, 1]) * rng.integers(delta + 3, 16)]
        if 0 < abs(np.clip(r, -delta, delta).sum()) < delta:
            return {"r": rng.permutation(r), "delta": delta}


def balance(r: np.ndarray, delta: float) -> float:
    return -np.clip(r, -delta, delta).sum()


def largest_loss(r: np.ndarray, delta: float) -> float:
    return delta * np.abs(r).max() - delta**2 / 2


huber_balance = kit.ByHand(
    given={"r": (-2, 12, 1, -1), "delta": 4},
    fresh=huber_residuals,
    right=lambda r, delta: (largest_loss(r, delta), balance(r, delta)),
    mistakes={
        "squared": lambda r, delta: (np.max(r**2) / 2, balance(r, delta)),
        "no_join": lambda r, delta: (delta * np.abs(r).max(), balance(r, delta)),
        "not_limited": lambda r, delta: (largest_loss(r, delta), -r.sum()),
        "outlier_dropped": lambda r, delta: (largest_loss(r, delta), -r[np.abs(r) < delta].sum()),
    },
    steps=lambda r, delta: {
        "size": np.abs(r).max(),
        "loss": largest_loss(r, delta),
        "psi": np.clip(r, -delta, delta),
        "total": -balance(r, delta),
        "fifth": balance(r, delta),
    },
)

PAIRS = ("first", "second", "third", "fourth")


def rival_weights(rng: np.random.Generator) -> dict:
    """Offer one move that keeps the total slope, and three that look as if they might."""
    k, c = rng.choice([3, 4, 10, 12]), rng.choice([-3, -2, -1, 1, 2, 3])
    w = rng.integers(1, 10, 2)
    return {"k": k, "w": w, "pairs": w + c * rng.permutation([(k, -1), (1, -1), (-1, k), (k, 1)])}


def same_total(k: float, w: np.ndarray, pairs: np.ndarray) -> str:
    return PAIRS[np.abs((pairs - w) @ [1, k]).argmin()]


def total_slopes(k: float, w: np.ndarray, pairs: np.ndarray) -> dict:
    named = dict(zip(PAIRS, pairs, strict=True))
    new = named[same_total(k, w, pairs)]
    totals = {f"s_{name}": pair @ [1, k] for name, pair in named.items()}
    return named | totals | {"w1": w[0], "w2": w[1], "s": w @ [1, k], "new1": new[0], "new2": new[1]}


equal_predictions = kit.Choice(
    given={"k": 3, "w": (2, 5), "pairs": ((4, 3), (8, 3), (0, 11), (8, 7))},
    fresh=rival_weights,
    right=same_total,
    steps=total_slopes,
)
