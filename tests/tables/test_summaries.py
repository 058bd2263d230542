"""Totals, subtotals and averages are left out in any language, and observations never are."""

import io

import numpy as np
import pandas as pd
import pytest

from lib import TableError, TableWarning, read_table

pytestmark = pytest.mark.filterwarnings("error")


def flats(count=12, seed=0):
    random = np.random.default_rng(seed)
    area = random.uniform(30, 120, count).round(1)
    rent = (10 * area + random.normal(200, 40, count)).round()
    names = [f"flat {i}" for i in range(count)]
    return pd.DataFrame({"flat": names, "area": area, "floor": random.integers(0, 6, count), "rent": rent})


def lines(table):
    return table.to_csv(index=False, header=False)


def summary(table, label, statistic="sum"):
    return ",".join([label, *map(str, table.iloc[:, 1:].agg(statistic).round(2))]) + "\n"


def in_groups(table, label, sizes=(5, 1, 6)):
    parts = [table.iloc[end - size : end] for size, end in zip(sizes, np.cumsum(sizes), strict=True)]
    return "".join(lines(part) + summary(part, label.format(i)) for i, part in enumerate(parts))


def read(body, **options):
    return read_table(io.StringIO("flat,area,floor,rent\n" + body), **options)


FEET = {
    "a total": lambda t: summary(t, "Total"),
    "a count in the label": lambda t: summary(t, "Total (40 flats)"),
    "no label": lambda t: summary(t, ""),
    "German": lambda t: summary(t, "Gesamt") + summary(t, "Mittelwert", "mean"),
    "Russian": lambda t: summary(t, "Итого"),
    "Chinese": lambda t: summary(t, "合　计") + summary(t, "平均", "mean") + "注：单位为元\n",
    "then an average": lambda t: summary(t, "Total") + summary(t, "Average", "mean"),
    "after an average": lambda t: summary(t, "Average", "mean") + summary(t, "Total"),
    "an average alone": lambda t: summary(t, "Moyenne", "mean"),
    "a median and a count": lambda t: summary(t, "Median", "median") + summary(t, "Count", "count"),
    "then a source": lambda t: summary(t, "TOTAL") + "\nFrom the survey\n",
    "of one column": lambda t: f"Summe,,,{t.rent.sum()}\n",
    "sums and means in one row": lambda t: f"All,{t.area.mean():.1f},{t.floor.mean():.1f},{t.rent.sum()}\n",
    "more statistics": lambda t: "".join(summary(t, name, name) for name in ("min", "mean", "max", "std")),
}


@pytest.mark.parametrize("count", [12, 6000])
@pytest.mark.parametrize("foot", FEET.values(), ids=FEET)
def test_the_foot_is_left_out(foot, count):
    table = flats(count)
    with pytest.warns(TableWarning, match=f"totals or averages, by row: {count + 2}"):
        pd.testing.assert_frame_equal(read(lines(table) + foot(table)), table, check_dtype=False)


@pytest.mark.parametrize("label", ["Subtotal", "District {} total", "小计", "Zwischensumme", "区 {}", ""])
@pytest.mark.parametrize("grand", ["", "Insgesamt"])
def test_subtotals_are_left_out(label, grand):
    table = flats()
    with pytest.warns(TableWarning, match="by row: 7"):
        found = read(in_groups(table, label) + (grand and summary(table, grand)))
    pd.testing.assert_frame_equal(found, table, check_dtype=False)


@pytest.mark.parametrize("label", ["District {} total", "District {}"])
@pytest.mark.parametrize("grand", ["{}", "{}{total}", "{total}{}"])
def test_subtotals_above_their_groups_are_left_out(label, grand):
    table = flats()
    groups = (table[start : start + 4] for start in (0, 4, 8))
    body = "".join(summary(group, label.format(i)) + lines(group) for i, group in enumerate(groups))
    with pytest.warns(TableWarning, match="District 2"):
        found = read(grand.format(body, total=summary(table, "Insgesamt")))
    pd.testing.assert_frame_equal(found, table, check_dtype=False)


def test_a_total_on_top_is_left_out():
    with pytest.warns(TableWarning, match="by row: 2 .'全国'"):
        assert len(read(summary(flats(), "全国") + lines(flats()))) == 12


def test_skipping_the_last_row_does_not_leave_a_total_above_it():
    table = flats()
    with pytest.warns(TableWarning, match="'Total'"):
        assert len(read(lines(table) + FEET["then an average"](table), skipfooter=1)) == 12


def test_a_bare_row_that_may_add_up_by_chance_is_asked_about():
    with pytest.raises(TableError, match="Row 7 may be a total"):
        read_table(io.StringIO("cells\n1\n1\n1\n2\n4\n9\n"))


@pytest.mark.parametrize(
    "body",
    [
        "a,12.5,1,37.25\nb,25,2,74.5\nc,37.5,3,111.75\nd,50,4,149\n",
        "Poor,1,1,10\nGood,3,3,35\nAverage,2,2,27\nGood,4,3,41\nAverage,2,1,22\n",
        "Alien,117,8,11\nJaws,124,8,9\nHeat,170,8,60\nTotal Recall,113,7,65\n",
        "".join(
            f"{when},{i},{20 + i},{i * 7 % 5 + len(when)}\n"
            for i in range(1, 9)
            for when in ("before", "after")
        ),
        "a,1,1,5\nb,2,3,9\nc,4,2,8\nd,,,\n",
        "Ann,1,1,5\nBo,2,3,9\nMin,4,2,8\nMax,3,3,7\n",
    ],
    ids=["proportional", "a rating", "a film", "pairs", "unfinished", "people"],
)
def test_observations_stay(body):
    assert len(read(body)) == body.count("\n")


@pytest.mark.parametrize(
    "scores", [(0, 1, 0, 1, 1, 2, 0, 0, 3), (1, 1, 0, 3, 0, 0, 3, 3, 3, 2), (0, 2, 2, 1, 2, 3)]
)
def test_scores_that_add_up_by_chance_are_not_subtotals(scores):
    body = "".join(f"pupil {i},{score}\n" for i, score in enumerate(scores))
    assert len(read_table(io.StringIO("name,score\n" + body))) == len(scores)


def test_small_tables_of_small_numbers_lose_no_row():
    random = np.random.default_rng(0)
    for count in random.integers(3, 12, 100):
        table = flats(count).assign(**{name: random.integers(0, 9, count) for name in ("area", "rent")})
        assert len(read(lines(table))) == count
