from collections.abc import Callable

import numpy as np
from numpy.linalg import qr

from lib import kit
from lib.kit.problems import (
    FITTING_FUNCTIONS,
    dependent_columns,
    descend,
    design,
    errors,
    line,
    line_and_points,
    loss,
    no_ones,
    noise_variance,
    past_and_future,
    points,
    project,
    residuals,
    rmse,
    slope,
    solve,
    standard_errors,
    standardise,
    tenths,
    theta_and_design,
    through_means,
    tiny_steps,
    two_tables,
    whole,
)

sheet = kit.Sheet(folder="notebooks")


sheet.add(
    "loss",
    "core",
    kit.Function(
        problem=line_and_points,
        right=loss,
        mistakes={
            "no_half": lambda *a: 2 * loss(*a),
            "sum_for_mean": lambda *a: np.sum(errors(*a) ** 2) / 2,
            "bare_sum": lambda *a: np.sum(errors(*a) ** 2),
            "times_n": lambda *a: np.sum(errors(*a) ** 2) / 2 * len(a[-1]),
            "squares_the_sum": [
                lambda *a: np.mean(errors(*a)) ** 2 / 2,
                lambda *a: np.sum(errors(*a)) ** 2 / (2 * len(a[-1])),
                lambda *a: np.sum(errors(*a)) ** 2 / 2,
            ],
            "absolute_values": [
                lambda *a: np.mean(abs(errors(*a))) / 2,
                lambda *a: np.mean(abs(errors(*a))),
            ],
            "not_squared": [lambda *a: np.mean(errors(*a)) / 2, lambda *a: -np.mean(errors(*a)) / 2],
            "no_intercept": lambda w, b, x, y: loss(w, 0, x, y),
            "no_brackets": lambda w, b, x, y: loss(w, -b, x, y),
        },
        traps={"whole_numbers": whole(line_and_points, "x", "y")},
        properties={"never_negative": lambda J, *_: J >= 0},
    ),
)


def gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X.T @ (X @ theta - y) / len(y)


sheet.add(
    "gradient",
    "core",
    kit.Function(
        problem=lambda rng, rows: theta_and_design(rng, rows, features=1),
        right=gradient,
        mistakes={
            "sign": lambda *a: -gradient(*a),
            "no_mean": lambda theta, X, y: gradient(theta, X, y) * len(y),
            "factor_two": lambda *a: 2 * gradient(*a),
            "keeps_half": lambda *a: gradient(*a) / 2,
            "divides_by_columns": lambda theta, X, y: gradient(theta, X, y) * len(y) / len(theta),
            "no_transpose": lambda theta, X, y: X @ (X @ theta - y) / len(y),
            "entrywise": lambda theta, X, y: X.T * (X @ theta - y) / len(y),
        },
        traps={
            "two_parameters_only": lambda rng, rows: theta_and_design(rng, rows, features=1 + rows // 4),
            "whole_numbers": whole(theta_and_design, "X", "y"),
        },
    ),
)


def nearly_dependent(rng: np.random.Generator, rows: int) -> dict:
    """Every entry is exact in floating point, and so is y = Xθ: only the solver can lose digits."""
    x, nudge = rng.integers(1, 9, (2, rows))
    X = np.column_stack([np.ones(rows), x, x + nudge * 2.0**-24])
    return {"X": X, "y": X @ np.round(tenths(rng, 3) + np.array([0, 10, -10]))}


sheet.add(
    "careful_solve",
    "challenge",
    kit.Function(
        problem=design,
        right=solve,
        mistakes={
            "stops_early": lambda X, y: qr(X).Q.T @ y,
            "multiplies_by_r": lambda X, y: qr(X).R @ qr(X).Q.T @ y,
            "transposes_r": lambda X, y: solve(qr(X).R.T, qr(X).Q.T @ y),
            "whole_tuple": np.linalg.lstsq,
            "not_square": lambda X, y: np.linalg.solve(X, y),
        },
        traps={"squares_the_condition": nearly_dependent},
    ),
)


sheet.add(
    "projection_matrix",
    "core",
    kit.Formula(
        symbols=lambda rng, rows: {"X": rng.normal(size=(rows, 3))},
        right="X inv(X^T X) X^T",
        mistakes={"gives_theta": "inv(X^T X) X^T", "orthonormal": "X X^T", "no_inverse": "X (X^T X) X^T"},
    ),
)


sheet.add(
    "project",
    "core",
    kit.Function(
        problem=design,
        right=project,
        mistakes={
            "returns_theta": solve,
            "returns_residual": [residuals, lambda X, y: -residuals(X, y)],
            "returns_matrix": lambda X, y: X @ np.linalg.pinv(X),
            "assumes_orthonormal": lambda X, y: X @ X.T @ y,
            "assumes_orthogonal": lambda X, y: X @ (X.T @ y / np.sum(X**2, axis=0)),
        },
        traps={"dependent_columns": dependent_columns, "assumes_ones": no_ones},
        properties={
            "in_the_space": lambda fitted, X, y: np.allclose(project(X, fitted), fitted),
            "right_angle": lambda fitted, X, y: np.allclose(X.T @ (y - fitted), 0),
        },
    ),
)


def diverging(rng: np.random.Generator, rows: int) -> dict:
    return {**theta_and_design(rng, rows), "eta": 2.0, "steps": 3}


sheet.add(
    "descend",
    "core",
    kit.Function(
        problem=lambda rng, rows: {**theta_and_design(rng, rows), "eta": 0.2 / rows, "steps": rows - 2},
        right=descend,
        mistakes={
            "climbs": lambda theta, X, y, eta, steps: descend(theta, X, y, -eta, steps),
            "one_step_short": lambda theta, X, y, eta, steps: descend(theta, X, y, eta, steps - 1),
            "one_step_over": lambda theta, X, y, eta, steps: descend(theta, X, y, eta, steps + 1),
            "only_one_step": lambda theta, X, y, eta, steps: descend(theta, X, y, eta, 1),
            "stale_gradient": lambda theta, X, y, eta, steps: descend(theta, X, y, eta * steps, 1),
            "no_mean": lambda theta, X, y, eta, steps: descend(theta, X, y, eta * len(y), steps),
            "factor_two": lambda theta, X, y, eta, steps: descend(theta, X, y, 2 * eta, steps),
            "ignores_start": lambda theta, *a: descend(0 * theta, *a),
        },
        traps={"stops_early": tiny_steps, "special_case": diverging},
    ),
)


def scaling(own: bool = False, power: int = 1, axis: int | None = 0, keep: bool = False) -> list[Callable]:
    """A way to standardise, dividing by n and by n − 1. With `own`, each table uses its own statistics."""

    def scaled(table: np.ndarray, by: np.ndarray, ddof: int) -> np.ndarray:
        return (table - by.mean(axis, keepdims=keep)) / by.std(axis, ddof=ddof, keepdims=keep) ** power

    return [
        lambda train, test, ddof=ddof: (
            scaled(train, train, ddof),
            scaled(test, test if own else train, ddof),
        )
        for ddof in (0, 1)
    ]


def pooled(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    both = np.vstack([train, test])
    return (train - both.mean(0)) / both.std(0), (test - both.mean(0)) / both.std(0)


sheet.add(
    "standardise",
    "core",
    kit.Function(
        problem=two_tables,
        right=[standardise, scaling()[1]],
        mistakes={
            "own_statistics": scaling(own=True),
            "pooled": pooled,
            "variance": scaling(power=2),
            "not_scaled": scaling(power=0),
            "no_axis": scaling(axis=None),
            "wrong_axis": scaling(axis=1) + scaling(axis=1, keep=True) + scaling(own=True, axis=1, keep=True),
        },
        traps={"whole_numbers": whole(two_tables, "train", "test")},
        properties={
            "centred": lambda z, *_: np.allclose(z[0].mean(0), 0),
            "unit_spread": lambda z, *_: any(np.allclose(z[0].std(0, ddof=ddof), 1) for ddof in (0, 1)),
        },
    ),
)


sheet.add(
    "log_likelihood",
    "core",
    kit.Formula(
        symbols=lambda rng, rows: {"J": rng.uniform(0.5, 3), "σ": rng.uniform(0.5, 2), "n": rows},
        right="-(n/2) log(2πσ^2) - nJ/σ^2",
        mistakes={
            "halved_twice": "-(n/2) log(2πσ^2) - nJ/(2σ^2)",
            "no_n": "-(n/2) log(2πσ^2) - J/σ^2",
            "constant_once": "-(1/2) log(2πσ^2) - nJ/σ^2",
            "no_constant": "-nJ/σ^2",
            "no_root": "-n log(2πσ^2) - nJ/σ^2",
            "rewards_loss": "-(n/2) log(2πσ^2) + nJ/σ^2",
        },
    ),
)


def dividing_by(X: np.ndarray, y: np.ndarray, divisor: int) -> np.ndarray:
    """The standard errors, with another divisor in the noise variance."""
    return standard_errors(X, y) * np.sqrt((len(y) - X.shape[1]) / divisor)


sheet.add(
    "standard_errors",
    "core",
    kit.Function(
        problem=design,
        right=standard_errors,
        mistakes={
            "divides_by_n": lambda X, y: dividing_by(X, y, len(y)),
            "wrong_count": [
                lambda X, y: dividing_by(X, y, len(y) - 1),
                lambda X, y: dividing_by(X, y, len(y) - 2),
                lambda X, y: dividing_by(X, y, len(y) - X.shape[1] - 1),
                lambda X, y: dividing_by(X, y, len(y) - X.shape[1] + 1),
            ],
            "no_noise": lambda X, y: standard_errors(X, y) / np.sqrt(noise_variance(X, y)),
            "diagonal_first": lambda X, y: np.sqrt(noise_variance(X, y) / np.diag(X.T @ X)),
            "whole_matrix": lambda X, y: np.sqrt(noise_variance(X, y) * np.linalg.inv(X.T @ X)),
        },
    ),
)


sheet.add(
    "line",
    "core",
    kit.Function(
        problem=points,
        right=line,
        mistakes={
            "not_centred": [
                lambda x, y: through_means(x @ y / (x @ x), x, y),
                lambda x, y: (x @ y / (x @ x), 0),
                lambda x, y: through_means((x - x.mean()) @ y / (x @ x), x, y),
                lambda x, y: through_means(x @ y / (len(x) * x.var()), x, y),
            ],
            "x_on_y": [
                lambda x, y: line(y, x),
                lambda x, y: through_means(slope(y, x), x, y),
                lambda x, y: through_means(1 / slope(y, x), x, y),
            ],
            "different_divisors": [
                lambda x, y: through_means(slope(x, y) * len(x) / (len(x) - 1), x, y),
                lambda x, y: through_means(slope(x, y) * (len(x) - 1) / len(x), x, y),
            ],
            "swapped": lambda x, y: line(x, y)[::-1],
            "correlation": lambda x, y: through_means(np.corrcoef(x, y)[0, 1], x, y),
            "mean_for_intercept": lambda x, y: (slope(x, y), y.mean()),
            "intercept_sign": lambda x, y: (slope(x, y), y.mean() + slope(x, y) * x.mean()),
        },
        traps={"whole_numbers": whole(points, "x", "y")},
        forbidden=FITTING_FUNCTIONS,
        properties={"through_means": lambda wb, x, y: np.isclose(wb[0] * x.mean() + wb[1], y.mean())},
    ),
)


sheet.add(
    "baseline",
    "warm-up",
    kit.Function(
        problem=past_and_future,
        right=lambda y_train, y_test: rmse(y_train.mean(), y_test),
        mistakes={
            "peeks": lambda y_train, y_test: y_test.std(),
            "training_error": lambda y_train, y_test: y_train.std(),
            "no_root": lambda y_train, y_test: rmse(y_train.mean(), y_test) ** 2,
            "halved": lambda y_train, y_test: rmse(y_train.mean(), y_test) / np.sqrt(2),
            "root_first": lambda y_train, y_test: np.mean(abs(y_test - y_train.mean())),
        },
    ),
)
