"""The problems that stand on no sheet, and are served by practice and quizzes."""

from __future__ import annotations

import numpy as np

from lib import kit
from lib.kit import _

DEGREES = np.arange(1, 6)


def loss_table(rng: np.random.Generator) -> dict:
    """Draw training losses that always fall, and validation losses that fall and then rise."""
    best = rng.integers(1, 5)
    falls = np.where(DEGREES[:-1] < best, rng.integers(25, 70, 4), rng.integers(2, 8, 4))
    training = rng.integers(20, 60) + np.r_[np.cumsum(falls[::-1])[::-1], 0]
    gaps = np.cumsum(np.where(best < DEGREES, rng.integers(15, 45, 5), rng.integers(2, 9, 5)))
    return {"training": training / 100, "validation": (training + gaps) / 100}


choose_a_degree = kit.Choice(
    given={"training": (1.21, 0.74, 0.42, 0.38, 0.35), "validation": (1.25, 0.83, 0.56, 0.71, 1.04)},
    fresh=loss_table,
    right=lambda training, validation: f"degree_{DEGREES[validation.argmin()]}",
    steps=lambda training, validation: {"best": DEGREES[validation.argmin()], "lowest": validation.min()},
    shows=lambda training, validation: kit.Table(
        [_("degree"), _("training loss"), _("validation loss")],
        [[d, f"{a:.2f}", f"{b:.2f}"] for d, a, b in zip(DEGREES, training, validation, strict=True)],
    ),
)


def confounded_city(rng: np.random.Generator) -> dict:
    """The product of the two slopes is a squared correlation, so it lies between 0 and 1."""
    slopes = rng.choice([(0.2, 3), (0.2, 4), (0.4, 2), (0.5, 1.5), (1.5, 0.4), (2, 0.3), (3, 0.2)])
    t_on_x, x_on_t = rng.choice([-1, 1]) * slopes
    effect, gamma = rng.choice([-3, -2, -1, 2, 3, 4]), rng.choice([-8, -5, -4, 4, 5, 6, 10])
    return {"effect": effect, "gamma": gamma, "t_on_x": t_on_x, "x_on_t": x_on_t}


omitted_slope = kit.ByHand(
    given={"effect": 2, "gamma": 4, "t_on_x": 0.4, "x_on_t": 2},
    fresh=confounded_city,
    right=lambda effect, gamma, t_on_x, x_on_t: (effect + gamma * t_on_x, effect),
    mistakes={
        "bias_only": lambda effect, gamma, t_on_x, x_on_t: (gamma * t_on_x, effect),
        "wrong_slope": lambda effect, gamma, t_on_x, x_on_t: (effect + gamma * x_on_t, effect),
        "no_bias": lambda effect, gamma, t_on_x, x_on_t: (effect, effect),
        "still_biased": lambda effect, gamma, t_on_x, x_on_t: (effect + gamma * t_on_x,) * 2,
        "no_effect": lambda effect, gamma, t_on_x, x_on_t: (effect + gamma * t_on_x, 0),
    },
    steps=lambda effect, gamma, t_on_x, x_on_t: {"observed": effect + gamma * t_on_x},
)


def three_variables(rng: np.random.Generator) -> dict:
    """`arrows` has a row (cause, effect) for each arrow, where 0 is x, 1 is y and 2 is z."""
    first, second, third = rng.choice([(2, 0, 1), (0, 2, 1), (0, 1, 2)])
    alone, controlled = rng.choice(np.arange(2, 30, 3), 2, replace=False) / 10
    arrows = [(first, second), (first, third), (second, third)]
    return {"arrows": arrows, "corners": rng.permutation(3), "alone": alone, "controlled": controlled}


def role_of_z(arrows: np.ndarray, **_others: np.ndarray) -> str:
    return ("confounder", "mediator", "collider")[np.sum(arrows[:, 1] == 2)]


def total_effect(arrows: np.ndarray, corners: np.ndarray, alone: float, controlled: float) -> dict:
    reasons = {
        "confounder": _(
            "Both arrows point away from z, so it is a confounder. Leaving it out would bias the slope, "
            "so control for it."
        ),
        "mediator": _(
            "The arrows lead from x through z to y, so z is a mediator. Controlling for it would remove "
            "the part of the effect that works through z, so leave it out."
        ),
        "collider": _(
            "Both arrows point into z, so it is a collider. Controlling for it would create a false link "
            "between x and y, so leave it out."
        ),
    }
    role = role_of_z(arrows)
    return {"reason": reasons[role], "estimate": controlled if role == "confounder" else alone}


def causal_diagram(arrows: np.ndarray, corners: np.ndarray, **_slopes: float) -> kit.Panel:
    places = np.array([(-1, 0), (1, 0), (0, 1.2)])[corners.astype(int)]
    cause, effect = places[arrows.astype(int).T]
    margin = 0.2 * (effect - cause) / np.linalg.norm(effect - cause, axis=1, keepdims=True)
    (x0, y0), (x1, y1) = (cause + margin).T, (effect - margin).T
    marks = [
        kit.arrows(x0, y0, x1, y1, "data"),
        *(kit.text(x, y, name, bold=True, size=1.5) for (x, y), name in zip(places, "xyz", strict=True)),
    ]
    across, up = kit.Axis("", -1.5, 1.5), kit.Axis("", -0.3, 1.5)
    # The title is for screen readers.
    in_words = ",  ".join(sorted(f"{'xyz'[a]} → {'xyz'[b]}" for a, b in arrows.astype(int)))
    return kit.Panel(in_words, across, up, marks, equal=True, bare=True)


read_the_arrows = kit.Choice(
    given={"arrows": ((0, 2), (0, 1), (2, 1)), "corners": (0, 1, 2), "alone": 1.4, "controlled": 0.5},
    fresh=three_variables,
    right=role_of_z,
    steps=total_effect,
    shows=causal_diagram,
)


def two_hinges(rng: np.random.Generator) -> dict:
    """Draw a model, and an x between its knots."""
    knot, x, later = np.cumsum(rng.integers(1, 4, 3)) + 1
    theta = np.r_[rng.integers(5, 21), rng.choice([-4, -3, -2, 2, 3, 4, 5], 3, replace=False)]
    return {"theta": theta, "knots": (knot, later), "x": x}


def height(theta: np.ndarray, knots: np.ndarray, x: float) -> float:
    return theta @ np.r_[1, x, np.maximum(0, x - knots)]


def hinge_table(theta: np.ndarray, knots: np.ndarray, x: float) -> kit.Table:
    names = [_("intercept"), "x", *(f"max(0, x − {knot:g})" for knot in knots)]
    return kit.Table([_("column"), _("weight")], [list(row) for row in zip(names, theta, strict=True)])


read_hinges = kit.ByHand(
    given={"theta": (10, 2, -3, 4), "knots": (3, 7), "x": 5},
    fresh=two_hinges,
    right=lambda theta, knots, x: (height(theta, knots, x), theta[1] + theta[2]),
    mistakes={
        "never_cut": lambda theta, knots, x: (theta @ np.r_[1, x, x - knots], theta[1:].sum()),
        "not_shifted": lambda theta, knots, x: (theta @ np.r_[1, x, x, 0], theta[1] + theta[2]),
        "weight_for_slope": lambda theta, knots, x: (height(theta, knots, x), theta[2]),
        "all_weights": lambda theta, knots, x: (height(theta, knots, x), theta[1:].sum()),
    },
    steps=lambda theta, knots, x: {
        **dict(zip(("b", "w", "first", "second"), theta, strict=True)),
        "knot": knots[0],
        "hinge": x - knots[0],
        "prediction": height(theta, knots, x),
        "slope": theta[1] + theta[2],
    },
    shows=hinge_table,
)

RESPONSES = ("report", "curve", "outlier", "more_data")


def like_anscombe(rng: np.random.Generator) -> dict:
    """Draw points like one of Anscombe's four sets. `case` is the place of its answer in RESPONSES."""
    case, sign = rng.integers(4), rng.choice([-1, 1])
    u, off = np.linspace(-5, 5, 16), rng.uniform(-0.15, 0.15, 16)
    match RESPONSES[case]:
        case "report":  # Each pair of neighbours straddles the trend, so that chance draws no curve.
            off = rng.permuted(np.tile([-1, 1], (8, 1)), axis=1).ravel() * rng.uniform(0.3, 1.3, 16)
        case "curve":
            off += sign * rng.uniform(0.12, 0.18) * (u**2 - 10)
        case "outlier":
            off[rng.integers(3, 13)] += sign * rng.uniform(3.5, 4.5)
        case "more_data":
            u, off = sign * np.r_[np.full(15, -3), 5], off + np.r_[np.linspace(-2.4, 2.4, 15), 0]
    y = 8 + rng.choice([-1, 1]) * rng.uniform(0.4, 0.7) * u + off
    return {"x": (7 + u).round(2), "y": y.round(2), "case": case}


def what_the_picture_shows(x: np.ndarray, y: np.ndarray, case: float) -> dict:
    reasons = (
        _(
            "The points are spread along the line, with no bend and no point far from the rest. "
            "So the line can be reported as it is."
        ),
        _(
            "The residuals have one sign in the middle, and the other sign at both ends. "
            "A line cannot follow that bend, so add a column x²."
        ),
        _(
            "All the points but one lie close to a straight line. Check the source of that row, "
            "and then consider a robust loss."
        ),
        _(
            "All the points but one have the same x. That one point decides the slope, and the line passes "
            "through it whether it is right or wrong. Only rows at other values of x can test it."
        ),
    )
    return {
        "reason": reasons[int(case)],
        "w": np.polyfit(x, y, 1)[0],
        "r_squared": np.corrcoef(x, y)[0, 1] ** 2,
    }


def points_and_line(x: np.ndarray, y: np.ndarray, case: float) -> kit.Panel:
    across = kit.Axis("x", 0, 14)
    marks = [kit.line(across.ends, np.polyval(np.polyfit(x, y, 1), across.ends), "best"), kit.points(x, y)]
    return kit.Panel(_("The points and their least-squares line"), across, kit.Axis("y", 0, 16), marks)


look_first = kit.Choice(
    given=like_anscombe(np.random.default_rng(1)),
    fresh=like_anscombe,
    right=lambda x, y, case: RESPONSES[int(case)],
    steps=what_the_picture_shows,
    shows=points_and_line,
)
