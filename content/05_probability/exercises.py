from __future__ import annotations

import numpy as np

from lib import fit, kit
from lib.kit.problems import design, noise_variance, standard_errors, tenths

from ._problems import combined_variance, likeliest_line, name_the_fault, next_study, slope_interval

sheet = kit.Sheet()


def variance_and_error(variance: float, spread: float) -> tuple[float, float]:
    return variance, np.sqrt(variance / spread)


sheet.add(
    "noise_by_hand",
    "warm-up",
    kit.ByHand(
        given={"n": 10, "squares": 32, "spread": 25},
        fresh=lambda rng: {
            "n": (n := rng.integers(5, 15)),
            "squares": (n - 2) * rng.integers(2, 6) ** 2,
            "spread": rng.choice([4, 16, 25, 100]),
        },
        right=lambda n, squares, spread: variance_and_error(squares / (n - 2), spread),
        mistakes={
            "divides_by_n": lambda n, squares, spread: variance_and_error(squares / n, spread),
            "one_parameter": lambda n, squares, spread: variance_and_error(squares / (n - 1), spread),
            "no_root": lambda n, squares, spread: (squares / (n - 2), squares / (n - 2) / spread),
            "early_root": lambda n, squares, spread: np.sqrt(squares / (n - 2) / np.array([1, spread])),
            "half_a_root": lambda n, squares, spread: squares / (n - 2) / np.sqrt([1, spread]),
            "error_of_a_mean": lambda n, squares, spread: variance_and_error(squares / (n - 2), n),
        },
        steps=lambda n, squares, spread: {
            "freedom": n - 2,
            "variance": squares / (n - 2),
            "error": np.sqrt(squares / (n - 2) / spread),
        },
    ),
)

sheet.add("what_95_means", "warm-up", kit.Choice(right="procedure"))


sheet.add(
    "laplace_likelihood",
    "core",
    kit.Formula(
        symbols=lambda rng, rows: {"M": rng.uniform(0.5, 3), "s": rng.uniform(0.5, 2), "n": rows},
        right="-n log(2s) - n M / s",
        mistakes={
            "no_n": "-n log(2s) - M / s",
            "constant_once": "-log(2s) - n M / s",
            "no_constant": "-n M / s",
            "gaussian_half": "-(n/2) log(2s) - n M / s",
            "rewards_loss": "-n log(2s) + n M / s",
        },
    ),
)


def difference_error(X: np.ndarray, y: np.ndarray, cross: int = -2) -> float:
    covariance = noise_variance(X, y) * np.linalg.inv(X.T @ X)
    return np.sqrt(covariance[1, 1] + covariance[2, 2] + cross * covariance[1, 2])


sheet.add(
    "difference_error",
    "core",
    kit.Function(
        problem=lambda rng, rows: design(rng, rows + 2, features=2 + rows // 12),
        right=difference_error,
        mistakes={
            "ignores_covariance": lambda X, y: difference_error(X, y, cross=0),
            "error_of_the_sum": lambda X, y: difference_error(X, y, cross=2),
            "covariance_once": lambda X, y: difference_error(X, y, cross=-1),
            "subtracts_errors": [
                lambda X, y: standard_errors(X, y)[1:3] @ [1, -1],
                lambda X, y: abs(standard_errors(X, y)[1:3] @ [1, -1]),
            ],
            "adds_errors": lambda X, y: standard_errors(X, y)[1:3].sum(),
            "divides_by_n": lambda X, y: difference_error(X, y) * np.sqrt(1 - X.shape[1] / len(y)),
        },
    ),
)


def design_and_new_row(rng: np.random.Generator, rows: int) -> dict:
    problem = design(rng, rows)
    return {**problem, "new": np.append(1, tenths(rng, problem["X"].shape[1] - 1))}


def line_variance(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> float:
    return noise_variance(X, y) * new @ np.linalg.solve(X.T @ X, new)


sheet.add(
    "forecast_error",
    "core",
    kit.Function(
        problem=design_and_new_row,
        right=lambda X, y, new: np.sqrt(line_variance(X, y, new) + noise_variance(X, y)),
        bug=lambda *a: np.sqrt(line_variance(*a)),
        mistakes={
            "noise_only": lambda X, y, new: np.sqrt(noise_variance(X, y)),
            "adds_deviations": lambda X, y, new: (
                np.sqrt(line_variance(X, y, new)) + np.sqrt(noise_variance(X, y))
            ),
            "adds_one": lambda *a: np.sqrt(line_variance(*a) + 1),
        },
    ),
)

sheet.add("funnel", "core", kit.Choice(right="errors_only"))


def likeliest_sigma(lab: kit.Lab) -> float:
    return np.sqrt(2 * lab.readout["loss"])


def has_poor_line(lab: kit.Lab) -> bool:
    from .labs.likelihood import X, Y  # Labs are slow to load.

    return lab.readout["loss"] > 1.03 * fit(X, Y).loss


sheet.add(
    "likeliest_noise",
    "core",
    kit.InLab(
        "likelihood",
        goal=lambda lab: abs(lab.state.sigma - likeliest_sigma(lab)) < 0.07,
        mistakes={
            "laplace": lambda lab: lab.state.shape != "gaussian",
            "poor_line": has_poor_line,
            "unbiased_sigma": lambda lab: abs(lab.state.sigma - np.sqrt(7 / 5) * likeliest_sigma(lab)) < 0.04,
            "narrow_bells": lambda lab: lab.state.sigma < 0.75 * likeliest_sigma(lab),
        },
    ),
)

sheet.add(
    "attenuation",
    "challenge",
    kit.Formula(
        symbols=lambda rng, rows: dict(
            zip("wst", rng.uniform(0.5, 2, 3) * [(-1) ** rows, 1, 1], strict=True)
        ),
        right="w s^2 / (s^2 + t^2)",
        mistakes={
            "averages_out": "w",
            "deviations_add": "w s^2 / (s + t)^2",
            "not_squared": "w s / (s + t)",
            "wrong_share": "w t^2 / (s^2 + t^2)",
            "upside_down": "w (s^2 + t^2) / s^2",
        },
    ),
)

sheet.add("combined_variance", "practice", combined_variance)
sheet.add("likeliest_line", "practice", likeliest_line)
sheet.add("next_study", "practice", next_study)
sheet.add("slope_interval", "practice", slope_interval)
sheet.add("name_the_fault", "practice", name_the_fault)
