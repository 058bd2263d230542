from __future__ import annotations

import numpy as np

from lib import kit
from lib.kit.problems import MakeProblem, dependent_columns, design, no_ones, project, solve, tenths

from ._problems import (
    column_that_helps,
    missing_residuals,
    pick_the_projection,
    projection_steps,
    share_explained,
)

sheet = kit.Sheet()

sheet.add(
    "shadow_by_hand",
    "warm-up",
    kit.ByHand(
        given={"a": (1, 2, 2), "y": (4, 1, 6)},
        fresh=lambda rng: {"a": rng.integers(1, 4, 3), "y": rng.integers(0, 8, 3)},
        right=lambda a, y: np.sum(a * y) / np.sum(a**2) * a,
        mistakes={
            "not_divided": lambda a, y: a * (a @ y),
            "length_not_squared": lambda a, y: a * (a @ y) / np.sqrt(a @ a),
            "wrong_way": lambda a, y: y * (a @ y) / (y @ y),
            "scales_y": lambda a, y: y * (a @ y) / (a @ a),
            "residual": lambda a, y: y - a * (a @ y) / (a @ a),
            "unit_vector_too": lambda a, y: a * (a @ y) / (a @ a) ** 1.5,
        },
        steps=projection_steps,
    ),
)

sheet.add("possible_residuals", "warm-up", kit.Choice(right="orthogonal"))

THREE_POINTS = np.array([[1, 0], [1, 1], [1, 2]])


def keeps_the_line(lab: kit.Lab) -> bool:
    return bool(np.abs(project(THREE_POINTS, np.subtract(lab.state.y, lab.start.y))).max() < 0.08)


sheet.add(
    "same_shadow",
    "core",
    kit.InLab(
        "three_views",
        goal=lambda lab: keeps_the_line(lab) and round(lab.state.y[1], 1) <= 1.2,  # as the lab shows it
        mistakes={
            "data_unmoved": lambda lab: lab.state.y == lab.start.y,
            "middle_only": lambda lab: lab.state.y[::2] == lab.start.y[::2] and not keeps_the_line(lab),
            "line_moved": lambda lab: not keeps_the_line(lab),
        },
    ),
)


sheet.add(
    "mirror_matrix",
    "core",
    kit.Formula(
        symbols=lambda rng, rows: {"X": rng.normal(size=(rows, 3)), "I": np.eye(rows), "n": rows},
        right="2 X inv(X^T X) X^T - I",
        mistakes={
            "only_projects": "X inv(X^T X) X^T",
            "gives_residual": "I - X inv(X^T X) X^T",
            "other_mirror": "I - 2 X inv(X^T X) X^T",
            "orthonormal": "2 X X^T - I",
        },
    ),
)


def with_known_column(problem: MakeProblem) -> MakeProblem:
    return lambda rng, rows: {**problem(rng, rows), "z": tenths(rng, rows), "c": rng.choice([-1.5, 1.5, 3.0])}


sheet.add(
    "project_known",
    "core",
    kit.Function(
        problem=with_known_column(design),
        right=lambda X, y, z, c: project(X, y - c * z) + c * z,
        mistakes={
            "not_added_back": lambda X, y, z, c: project(X, y - c * z),
            "not_taken_off": lambda X, y, z, c: project(X, y) + c * z,
            "weight_fitted": [lambda X, y, z, c: project(np.column_stack([X, z]), y)],
            "returns_theta": lambda X, y, z, c: solve(X, y - c * z),
        },
        traps={
            "dependent_columns": with_known_column(dependent_columns),
            "assumes_ones": with_known_column(no_ones),
        },
    ),
)


def observed_and_predicted(rng: np.random.Generator, rows: int) -> dict:
    y = tenths(rng, rows) + 10
    return {"y": y, "predicted": np.round(y + tenths(rng, rows) / 2, 1)}


def unexplained(y: np.ndarray, predicted: np.ndarray, centre: float) -> float:
    return np.sum((y - predicted) ** 2) / np.sum((y - centre) ** 2)


sheet.add(
    "r_squared",
    "core",
    kit.Function(
        problem=observed_and_predicted,
        right=lambda y, predicted: 1 - unexplained(y, predicted, y.mean()),
        bug=lambda y, predicted: 1 - unexplained(y, predicted, 0),
        mistakes={
            "wrong_mean": lambda y, predicted: 1 - unexplained(y, predicted, predicted.mean()),
            "variance_for_sum": lambda y, predicted: 1 - len(y) * unexplained(y, predicted, y.mean()),
            "never_negative": [
                lambda y, predicted: max(0, 1 - unexplained(y, predicted, y.mean())),
                lambda y, predicted: abs(1 - unexplained(y, predicted, y.mean())),
            ],
            "share_left": lambda y, predicted: unexplained(y, predicted, y.mean()),
            "training_rows_only": [
                lambda y, predicted: np.corrcoef(y, predicted)[0, 1] ** 2,
                lambda y, predicted: np.mean((predicted - y.mean()) ** 2) / y.var(),
            ],
        },
    ),
)

sheet.add("zero_sum_reply", "core", kit.Written())

sheet.add(
    "more_columns",
    "challenge",
    kit.Proof(needs={"pad": [], "inside": ["pad"], "nearest": [], "conclude": ["inside", "nearest"]}),
)

sheet.add("pick_the_projection", "practice", pick_the_projection)
sheet.add("missing_residuals", "practice", missing_residuals)
sheet.add("share_explained", "practice", share_explained)
sheet.add("column_that_helps", "practice", column_that_helps)
