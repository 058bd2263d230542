from typing import Any

import numpy as np

import lib
from lib import kit
from lib.kit.problems import past_and_future, rmse

from ._problems import beat_the_baseline, choose_without_a_leak, shape_of_the_effect, transform_back

sheet = kit.Sheet()


LAST_TRAINING_DAY = 292
TARGET = 50


sheet.add(
    "last_value_baseline",
    "warm-up",
    kit.Function(
        problem=past_and_future,
        right=lambda y_train, y_test: rmse(np.append(y_train[-1], y_test[:-1]), y_test),
        mistakes={
            "skips_first": lambda y_train, y_test: rmse(y_test[:-1], y_test[1:]),
            "one_value": lambda y_train, y_test: rmse(y_train[-1], y_test),
            "wraps_round": lambda y_train, y_test: rmse(np.roll(y_test, 1), y_test),
            "predicts_the_mean": lambda y_train, y_test: rmse(y_train.mean(), y_test),
        },
    ),
)

sheet.add("spot_the_leak", "warm-up", kit.Choice(right="daily_total"))

sheet.add(
    "read_interaction",
    "core",
    kit.ByHand(
        given={"b": 30, "hour": 50, "working": -20, "both": 240},
        fresh=lambda rng: dict(
            zip(
                ("b", "hour", "working", "both"),
                10 * rng.integers([3, 3, -3, 15], [7, 9, 0, 30]),
                strict=True,
            )
        ),
        right=lambda b, hour, working, both: (b + hour + working + both, working + both),
        mistakes={
            "main_weight_only": lambda b, hour, working, both: (b + hour + working + both, working),
            "product_only": lambda b, hour, working, both: (b + hour + working + both, both),
            "no_product": lambda b, hour, working, both: (b + hour + working, working),
            "no_intercept": lambda b, hour, working, both: (hour + working + both, working + both),
            "against_midnight": lambda b, hour, working, both: (
                b + hour + working + both,
                hour + working + both,
            ),
            "product_alone": lambda b, hour, working, both: (b + hour + both, both),
        },
        steps=lambda b, hour, working, both: {
            "at_work": b + hour + working + both,
            "day_off": b + hour,
            "difference": working + both,
        },
    ),
)


def seasons(rng: np.random.Generator, rows: int) -> dict:
    """The test rows lack one of the training levels, and sometimes it is the first."""
    levels = np.arange(1, 4 + rows % 2)
    seen_later = np.delete(levels, rows % 3)
    return {"train": rng.permutation(np.resize(levels, rows)), "test": np.resize(seen_later[::-1], rows - 1)}


def seasons_with_gaps(rng: np.random.Generator, rows: int) -> dict:
    return {name: 3 * levels for name, levels in seasons(rng, rows).items()}


def columns(values: np.ndarray, levels_from: np.ndarray, first: int = 1) -> np.ndarray:
    return values[:, np.newaxis] == np.unique(levels_from)[first:]


sheet.add(
    "same_columns",
    "core",
    kit.Function(
        problem=seasons,
        right=lambda train, test: (columns(train, train), columns(test, train)),
        bug=lambda train, test: (columns(train, train), columns(test, test)),
        mistakes={
            "test_levels": lambda train, test: (columns(train, test), columns(test, test)),
            "keeps_first": lambda train, test: (columns(train, train, 0), columns(test, train, 0)),
        },
        traps={"special_case": seasons_with_gaps},
    ),
)

sheet.add("random_split", "core", kit.Choice(right="neighbours"))


def split_bikes() -> tuple[Any, Any]:
    bikes = lib.load_data("bikes")
    return bikes[bikes["day"] <= LAST_TRAINING_DAY], bikes[bikes["day"] > LAST_TRAINING_DAY]


sheet.add(
    "forecast_bikes",
    "challenge",
    kit.Challenge(
        split=split_bikes,
        column="bikers",
        withheld=["bikers", "casual", "registered"],
        target=TARGET,
        mistakes={
            "leak": lambda predicted, y: rmse(predicted, y) < 10,
            "constant": lambda predicted, y: np.ptp(predicted) < 1e-9,
            "not_transformed_back": lambda predicted, y: np.abs(predicted).max() < 30,
            "negative_counts": lambda predicted, y: (
                rmse(predicted, y) >= TARGET and np.mean(predicted < 0) > 0.05
            ),
        },
    ),
)

sheet.add("honest_summary", "challenge", kit.Written())

sheet.add("beat_the_baseline", "practice", beat_the_baseline)
sheet.add("transform_back", "practice", transform_back)
sheet.add("choose_without_a_leak", "practice", choose_without_a_leak)
sheet.add("shape_of_the_effect", "practice", shape_of_the_effect)
