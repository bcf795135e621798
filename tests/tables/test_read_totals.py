"""A row of totals is recognised by its numbers, whatever its name."""

import re

import numpy as np
import pandas as pd
import pytest

from uncrease._tables.schema.totals import is_sum_of_rows_above
from uncrease.cli.files import read_data
from uncrease.cli.main import build_parser

RNG = np.random.default_rng(0)
TOWNS = pd.DataFrame(
    {
        "town": [f"town {i}" for i in range(30)],
        "people": RNG.integers(500, 9000, 30),
        "area": RNG.uniform(2, 90, 30).round(1),
        "age": RNG.uniform(35, 50, 30).round(1),
        "coastal": RNG.integers(0, 2, 30),
    }
)


def with_total(name="Gesamt"):
    total = {"town": name, **TOWNS.sum(numeric_only=True), "age": TOWNS["age"].mean()}
    return pd.concat([TOWNS, pd.DataFrame([total])], ignore_index=True)


@pytest.fixture
def count_rows(tmp_path):
    def count_rows(frame, *options, footer="", name="towns.csv"):
        path = tmp_path / name
        if name.endswith(".csv"):
            path.write_bytes((frame.to_csv(index=False) + footer).encode())
        else:
            frame.to_parquet(path)
        arguments = build_parser().parse_args(["verify", str(path), *options])
        return len(read_data(arguments).features)

    return count_rows


@pytest.mark.parametrize("name", ["Gesamt", "合計", "State Totals", "Total", ""])
def test_the_name_does_not_matter(count_rows, name):
    with pytest.raises(ValueError, match=r"line 32 looks like a row of totals.*--skip-footer 1,"):
        count_rows(with_total(name))


@pytest.mark.parametrize("columns", [["people"], ["area", "age"], ["coastal", "people", "age"]])
@pytest.mark.parametrize("name", ["towns.csv", "towns.parquet"])
def test_a_table_needs_no_text_and_may_have_means(count_rows, columns, name):
    with pytest.raises(ValueError, match="holds the sums of the rows above it"):
        count_rows(with_total()[columns], name=name)
    assert count_rows(with_total()[columns], "--skip-footer", "1", name=name) == 30


@pytest.mark.parametrize(
    ("footer", "options"),
    [
        ("Mittel,4000,40,42,0.5\n", []),
        ("# exported in May\n", []),
        ("\nSource: the census\n", ["--skip-footer", "1"]),
    ],
)
def test_the_advice_counts_the_lines_below_the_total(count_rows, footer, options):
    with pytest.raises(ValueError, match="row of totals") as refusal:
        count_rows(with_total(), *options, footer=footer)
    advice = re.search(r"--skip-footer \d+", str(refusal.value))[0].split()
    assert count_rows(with_total(), *options, *advice, footer=footer) == 30


def test_a_row_that_is_data_can_be_moved(count_rows):
    with pytest.raises(ValueError, match="or move it above the other rows if it is data"):
        count_rows(with_total())
    assert count_rows(with_total().iloc[[30, *range(30)]]) == 31


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ([[120.4, 33.3, np.nan, 71.9, 225.7], [25.1, 30, 20, 25, 100]], True),  # rounded terms
        ([[-1204, -333, -719, -2256]], True),
        ([[1204, 333, 719, 2256], [1, 2, 3, 4]], True),  # beside row numbers
        ([[1, 2, 3, 6]], False),
        ([[100, 100, 200, 400, 800]], False),  # a dose that doubles
        ([[0, 0, 517.3, 0, 517.3]], False),
        ([[1.31, -2.72, 3.14, -1.2, 0.53]], False),  # changes that happen to add up
        ([[1204, 333, 719, 2256], [5, 7, 6, 90], [2, 3, 1, 40]], False),  # merely a large row
    ],
)
def test_a_match_must_be_better_than_chance(columns, expected):
    assert is_sum_of_rows_above(list(np.array(columns, float)), len(columns[0]) - 1) == expected


@pytest.mark.parametrize("shape", [(5, 2), (6, 300), (40, 10)])
def test_random_counts_are_not_totals(shape):
    rng = np.random.default_rng(1)
    tables = rng.negative_binomial(1, 0.2, (100, *shape)).astype(float)
    assert not any(is_sum_of_rows_above(list(table.T), len(table) - 1) for table in tables)


def test_one_id_among_others_may_be_total(count_rows):
    assert count_rows(TOWNS.replace("town 16", "Total")) == 30
    for names in (["town 0"], ["town 9", "town 19"]):
        with pytest.raises(ValueError, match="row of totals; remove it, or rename it"):
            count_rows(TOWNS.replace(names, "Total"))
