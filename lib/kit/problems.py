"""Random problems that several exercises share, and their answers.

The numbers are short, so a failing case can be done by hand. The answers are plain NumPy, and do not call
`lib`, because the checker recognises a learner's slip by making it in their source.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

Problem = dict[str, Any]
MakeProblem = Callable[[Generator, int], Problem]

FITTING_FUNCTIONS = [  # to forbid, where the learner is to write the fit
    "polyfit",
    "lstsq",
    "linregress",
    "fit",
    "curve_fit",
    "least_squares",
    "minimize",
    "minimize_scalar",
    "linear_regression",
    "solve",
    "inv",
    "pinv",
]


def tenths(rng: Generator, *shape: int) -> np.ndarray:
    """Numbers between −3 and 5 with one decimal. Their mean is not zero, or centring would go untested."""
    return rng.integers(-30, 51, shape) / 10


def points(rng: Generator, rows: int) -> Problem:
    return {"x": tenths(rng, rows), "y": tenths(rng, rows)}


def line_and_points(rng: Generator, rows: int) -> Problem:
    w, b = rng.choice([-2.5, -1.5, 0.5, 1.5, 2.0, 3.0], 2, replace=False).tolist()
    return {"w": w, "b": b, **points(rng, rows)}


def design(rng: Generator, rows: int, features: int = 0) -> Problem:
    """`X` with its column of ones, and `y`. Unless told, larger problems have more features."""
    columns = tenths(rng, rows, features or min(rows // 3, 5))
    return {"X": np.column_stack([np.ones(rows), columns]), "y": tenths(rng, rows)}


def theta_and_design(rng: Generator, rows: int, features: int = 0) -> Problem:
    problem = design(rng, rows, features)
    return {"theta": tenths(rng, problem["X"].shape[1]), **problem}


def dependent_columns(rng: Generator, rows: int) -> Problem:
    """A column doubled, and in the larger problems a column of zeros, on which no inverse succeeds by luck."""
    X, y = design(rng, rows, features=1).values()
    return {"X": np.column_stack([X, 2 * X[:, 1], np.zeros((rows, int(rows > 10)))]), "y": y}


def no_ones(rng: Generator, rows: int) -> Problem:
    X, y = design(rng, rows).values()
    return {"X": X[:, 1:], "y": y}


def tiny_steps(rng: Generator, rows: int) -> Problem:
    """A descent whose steps are so short that a test for convergence would stop it at once."""
    theta, X, y = theta_and_design(rng, rows).values()
    return {"theta": 0 * theta, "X": X, "y": y * 1e-8, "eta": 0.2 / rows, "steps": 6}


def two_tables(rng: Generator, rows: int) -> Problem:
    columns = 2 + rows // 12
    return {"train": tenths(rng, rows, columns), "test": tenths(rng, rows - 1, columns) + 2}


def past_and_future(rng: Generator, rows: int) -> Problem:
    return {"y_train": tenths(rng, rows), "y_test": tenths(rng, rows // 2 + 1) + 2}


def whole(problem: MakeProblem, *names: str) -> MakeProblem:
    """The same problems with these arrays as integers, for `traps={"whole_numbers": whole(design, "X", "y")}`."""

    def make(rng: Generator, rows: int) -> Problem:
        made = problem(rng, rows)
        for name in names:
            is_whole = np.all(made[name] % 1 == 0, axis=0)  # such as the column of ones
            made[name] = np.round(made[name] * np.where(is_whole, 1, 10)).astype(int)
        return made

    return make


def small_points(rng: Generator, rows: int = 3) -> Problem:
    """Whole numbers, for working on paper."""
    return {"x": np.sort(rng.choice(6, rows, replace=False)), "y": rng.integers(0, 8, rows)}


def sample_symbols(rng: Generator, rows: int) -> Problem:
    """The symbols of a formula about one feature."""
    x, y = rng.normal(1, 2, (2, rows))
    return {"x": x, "y": y, "xbar": x.mean(), "ybar": y.mean(), "n": rows}


def errors(w: float, b: float, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y - (w * x + b)


def loss(w: float, b: float, x: np.ndarray, y: np.ndarray) -> float:
    return np.sum(errors(w, b, x, y) ** 2) / (2 * len(y))


def rmse(predictions: np.ndarray, truth: np.ndarray) -> float:
    return np.sqrt(np.mean((truth - predictions) ** 2))


def slope(x: np.ndarray, y: np.ndarray) -> float:
    return np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)


def through_means(w: float, x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    return w, y.mean() - w * x.mean()


def line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    return through_means(slope(x, y), x, y)


def solve(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(X, y)[0]


def residuals(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return y - X @ solve(X, y)


def project(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X @ solve(X, y)


def noise_variance(X: np.ndarray, y: np.ndarray) -> float:
    return np.sum(residuals(X, y) ** 2) / (len(y) - X.shape[1])


def standard_errors(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.sqrt(noise_variance(X, y) * np.diag(np.linalg.inv(X.T @ X)))


def descend(theta: np.ndarray, X: np.ndarray, y: np.ndarray, eta: float, steps: int) -> np.ndarray:
    for _ in range(steps):
        theta = theta - eta * X.T @ (X @ theta - y) / len(y)
    return theta


def standardise(train: np.ndarray, test: np.ndarray, ddof: int = 0) -> tuple[np.ndarray, np.ndarray]:
    centre, spread = train.mean(axis=0), train.std(axis=0, ddof=ddof)
    return (train - centre) / spread, (test - centre) / spread
