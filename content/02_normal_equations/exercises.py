import numpy as np
from numpy.linalg import qr

from lib import kit
from lib.kit.problems import (
    design,
    sample_symbols,
    small_points,
    solve,
    tenths,
    theta_and_design,
    whole,
)

sheet = kit.Sheet()

sheet.add("gram_shape", "warm-up", kit.Choice(right="parameters"))

sheet.add(
    "normal_by_hand",
    "warm-up",
    kit.ByHand(
        given={"x": (1, 2, 4), "y": (3, 1, 5)},
        fresh=small_points,
        right=lambda x, y: (len(x), np.sum(x), np.sum(x**2), np.sum(y), np.sum(x * y)),
        mistakes={
            "ones_last": lambda x, y: (x @ x, x.sum(), 3, x @ y, y.sum()),
            "squares_the_sum": lambda x, y: (3, x.sum(), x.sum() ** 2, y.sum(), x @ y),
            "product_of_sums": lambda x, y: (3, x.sum(), x @ x, y.sum(), x.sum() * y.sum()),
            "one_for_n": lambda x, y: (1, x.sum(), x @ x, y.sum(), x @ y),
        },
    ),
)

sheet.add(
    "through_origin",
    "core",
    kit.Formula(
        symbols=sample_symbols,
        right="sum(x y) / sum(x^2)",
        mistakes={
            "ratio_of_means": "ybar / xbar",
            "mean_of_ratios": "mean(y / x)",
            "centred": "sum((x - xbar)(y - ybar)) / sum((x - xbar)^2)",
            "squares_the_sum": "sum(x y) / sum(x)^2",
            "upside_down": "sum(x^2) / sum(x y)",
        },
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
    replaced_by="gradient_from_sums",
)


def sums_only(rng: np.random.Generator, rows: int) -> dict:
    theta, X, y = theta_and_design(rng, rows).values()
    return {"theta": theta, "gram": X.T @ X, "moments": X.T @ y}


def small_features(rng: np.random.Generator, rows: int) -> dict:
    """Their sums of squares are below n, so n is neither the largest nor the smallest entry in every problem."""
    problem = sums_only(rng, rows)
    scale = np.where(np.arange(len(problem["theta"])), 0.1, 1)
    return problem | {"gram": problem["gram"] * np.outer(scale, scale), "moments": problem["moments"] * scale}


sheet.add(
    "gradient_from_sums",
    "core",
    kit.Function(
        problem=sums_only,
        right=lambda theta, gram, moments: (gram @ theta - moments) / gram[0, 0],
        mistakes={
            "no_mean": lambda theta, gram, moments: gram @ theta - moments,
            "divides_by_columns": lambda theta, gram, moments: (gram @ theta - moments) / len(gram),
            "solves": lambda theta, gram, moments: solve(gram, moments),
        },
        traps={"special_case": small_features},
    ),
)

sheet.add("every_season", "core", kit.Choice(right="many"))


sheet.add(
    "untangle",
    "core",
    kit.InLab(
        "matrix_form",
        goal=lambda lab: abs(sum(lab.state.x)) < 1e-9,
        mistakes={
            "only_heights": lambda lab: lab.state.x == lab.start.x,
            "all_at_zero": lambda lab: not any(lab.state.x),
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
    replaced_by="back_substitute",
)


def factored(rng: np.random.Generator, rows: int) -> dict:
    X, y = design(rng, rows).values()
    return {"Q": qr(X).Q, "R": qr(X).R, "y": y}


def from_the_bottom_up(Q: np.ndarray, R: np.ndarray, y: np.ndarray) -> np.ndarray:
    target, theta = Q.T @ y, np.zeros(len(R))
    for i in reversed(range(len(R))):
        theta[i] = (target[i] - R[i] @ theta) / R[i, i]
    return theta


sheet.add(
    "back_substitute",
    "challenge",
    kit.Function(
        problem=factored,
        right=from_the_bottom_up,
        mistakes={
            "stops_early": lambda Q, R, y: Q.T @ y,
            "diagonal_only": lambda Q, R, y: Q.T @ y / np.diag(R),
            "multiplies_by_r": lambda Q, R, y: R @ Q.T @ y,
        },
        traps={"whole_numbers": whole(factored, "y")},
        forbidden=[
            "solve",
            "solve_triangular",
            "inv",
            "pinv",
            "lstsq",
            "matrix_power",
            "lu_solve",
            "I",
            "fit",
        ],
    ),
)

sheet.add(
    "truly_a_minimum",
    "challenge",
    kit.Proof(
        needs={
            "split": [],
            "expand": ["split"],
            "normal": [],
            "cross": ["expand", "normal"],
            "conclude": ["cross"],
        }
    ),
)
