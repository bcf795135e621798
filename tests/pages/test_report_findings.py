"""The findings, the drivers of an outcome, the table of drift, and the notes on columns."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from browsing import data_of

from uncrease import TableMap
from uncrease._pages.report.outcomes import explain
from uncrease._pages.report.survey import Survey
from uncrease._tables.encoder.columns import CategoryColumn
from uncrease._tables.encoder.fitting import plain_column
from uncrease._tables.map.formatting import percent, rounded
from uncrease._tables.schema.frames import as_table

pytestmark = [pytest.mark.slow, pytest.mark.native]


def customers(seed=0, n=3000):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "plan": rng.choice(["monthly", "yearly", "prepaid"], n),
            "age": rng.normal(40, 12, n),
            "calls": rng.poisson(1.0, n),
            "shop": rng.integers(0, 40, n).astype(str).astype(object) + " High Street",
            "height": np.where(rng.random(n) < 0.2, np.nan, rng.normal(170, 9, n)),
        }
    )
    risk = 0.08 + 0.4 * (frame["plan"] == "monthly") + 0.15 * (frame["age"] < 30)
    return frame.assign(left=np.where(rng.random(n) < risk, "yes", "no"))


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def section(page, name):
    return re.search(rf'<(\w+) id="{name}".*?</\1>', page.html, re.S)[0]


def rows_of(table):
    return [
        [text_of(f"<{c}") for c in row.split("<td")[1:]]
        for row in table.split("<tr>")
        if "<td" in row
    ]


def drivers_of(page):
    found = re.findall(
        r'<h3>([^<]*) <span class="note">explains (.*?)</span>(.*?)</table>', page.html, re.S
    )
    return {name: (share, rows_of(table)) for name, share, table in found}


def members(cells, label):
    if label == "(missing)":
        return cells.isna()
    if not pd.api.types.is_numeric_dtype(cells):
        return cells == label
    low, high = (re.search(rf"{word} (-?[\d.]+)", label) for word in ("over", "up to"))
    if not (low or high):
        return cells == float(label)
    return cells.between(
        float(low[1]) if low else -np.inf, float(high[1]) if high else np.inf, "right"
    )


@pytest.mark.parametrize("outcome", ["left", "spent"])
def test_the_drivers_come_in_order_with_the_figures_of_pandas(outcome):
    frame = customers()
    values, write = (frame["left"] == "yes").astype(float), percent
    if outcome == "spent":
        values, write = values * 50 + np.random.default_rng(1).exponential(10, len(frame)), rounded
        frame = frame.drop(columns="left").assign(spent=values)
    page = (table := TableMap().fit(frame, outcome)).report(frame)
    drivers = drivers_of(page)
    assert list(drivers) == ["plan", "age"]
    for name, (share, levels) in drivers.items():
        groups = pd.Series("", frame.index)
        for label, rows, figure, _ in levels:
            groups[inside := members(frame[name], label)] = label
            assert (rows, figure.split()[0]) == (
                f"{inside.sum():,} rows",
                write(values[inside].mean()),
            )
        residuals = values - values.groupby(groups).transform("mean")
        assert share == percent(
            1 - (residuals**2).sum() / (len(frame) - len(levels)) / values.var()
        )
    means = values.groupby(table.annotate(frame)["cluster"]).mean()
    assert f"from {write(means.min())} in to {write(means.max())} in" in text_of(
        section(page, "sentences")
    )
    monthly = write(values[frame["plan"] == "monthly"].mean())
    assert f"is {write(values.mean())}. It runs from" in text_of(section(page, "sentences"))
    assert f"is plan. The figure is {monthly} where it is monthly" in text_of(
        section(page, "sentences")
    )


def test_one_shop_among_forty_is_found_for_a_compared_column():
    frame = customers()
    rarest = frame["shop"].value_counts().index[-1]
    frame.loc[frame["shop"] == rarest, "left"] = "yes"
    page = TableMap(ignore=["left"]).fit(frame).report(frame, compare="left")
    assert [row[0] for row in drivers_of(page)["shop"][1] if "▲" in row[2]] == [rarest]


def test_an_outcome_of_several_classes_names_the_class_that_stands_out():
    frame = customers().assign(
        grade=lambda own: pd.cut(own["age"], [-99, 30, 50, 199], labels=[*"abc"]).astype(str)
    )
    label, _, figure, _ = drivers_of(TableMap().fit(frame, "grade").report(frame))["age"][1][-1]
    assert figure == f"c: {percent((frame['grade'][members(frame['age'], label)] == 'c').mean())} ▲"


@pytest.mark.parametrize("kind", ["flag", "rare flag", "classes", "heavy tail", "spikes"])
def test_a_random_outcome_seldom_gets_a_driver(kind):
    frame, rng = customers(n=600), np.random.default_rng(0)
    survey, alarms = Survey(TableMap().fit(frame), as_table(frame), True), []
    for _ in range(100):
        draws = rng.random(600)
        if kind in ("heavy tail", "spikes"):
            cells = 1 / draws if kind == "heavy tail" else (draws < 0.02) / draws
            column = plain_column("y", cells)
        else:
            cells = (
                np.floor(5 * draws)
                if kind == "classes"
                else 1.0 * (draws < (0.3 if kind == "flag" else 0.02))
            )
            column = CategoryColumn("y", tuple(range(int(cells.max()) + 1)), 1.0)
        found = explain(survey, column, cells)
        alarms.append(bool(found.drivers or found.segments))
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize("leak", ["refund", "reason", "closed"])
def test_a_column_that_gives_the_outcome_away_is_named(leak):
    frame = customers()
    gone, noise = frame["left"] == "yes", np.random.default_rng(0).random(len(frame))
    columns = {
        "refund": gone + 0.9 * noise,
        "reason": pd.Series(np.where(noise < 0.5, "price", "moved")).where(gone),
        "closed": pd.Series(pd.date_range("2020", periods=len(frame))).where(gone),
    }
    frame[leak] = columns[leak]
    page = TableMap().fit(frame, "left").report(frame)
    assert re.findall(r"<li>(\w+) gives left = yes away", page.html) == [leak]


def test_columns_that_repeat_others_are_noted():
    frame = customers()
    assert 'id="repeats"' not in TableMap().fit(frame).report(frame).html
    frame["born"] = 2020 - frame["age"] + np.random.default_rng(0).normal(0, 2, len(frame))
    frame["months"] = frame["plan"].map({"monthly": 1, "yearly": 12, "prepaid": 3})
    correlation = frame[["age", "born"]].corr("spearman").iloc[0, 1]
    notes = text_of(section(TableMap().fit(frame).report(frame), "repeats"))
    assert notes.count("nearly repeats") == 2
    assert f"born nearly repeats age: their rank correlation is {correlation:.2f}." in notes
    assert "months nearly repeats plan" in notes


def test_the_table_of_drift_has_every_column_with_the_worst_first():
    old, new = customers(), customers(1, 1000)
    new["age"] += 6
    new.loc[:599, "calls"] = None
    new.loc[:99, "left"] = "yes"
    rows = rows_of(section(TableMap().fit(old, "left").report(new), "drift"))
    assert [row[0] for row in rows[:3]] == ["calls", "age", "left (the label)"]
    assert [row[-1] for row in rows[3:]] == ["no clear change"] * 3
    for name, measure, *figures in rows:
        for at, cells in enumerate(frame[name.split()[0]] for frame in (old, new)):
            assert figures[2 + at] == percent(cells.isna().mean())
            if measure == "mean":
                assert float(figures[at].split()[0]) == pytest.approx(cells.mean(), rel=0.005)
            else:
                assert figures[at] == percent((cells == measure.removeprefix("share of ")).mean())
    assert rows[0][3].endswith("(400 of 1,000 known)")


def test_segments_are_named_by_their_traits():
    rng, first = np.random.default_rng(0), np.arange(900) < 600
    frame = pd.DataFrame(
        {"income": rng.normal(size=900) + 9 * first, "car": np.where(first, "yes", "no")}
    )
    data = data_of(TableMap(n_clusters=2).fit(frame).report(frame))
    names = [set(name.split(", ")) for name in data["cuts"][data["fitted"]]["names"]]
    assert names == [{"high income", "car"}, {"low income", "no car"}]


def test_long_questions_a_profit_and_an_id_are_readable():
    rng, start = (
        np.random.default_rng(0),
        "How satisfied were you, all things considered, with our ",
    )
    columns = {start + end: rng.normal(50, 5, 500) for end in ("prices?", "staff?")}
    frame = pd.DataFrame(
        columns | {"profit": rng.normal(3, 9, 500), "customer_id": rng.permutation(500)}
    )
    layers = {
        layer["name"]: layer for layer in data_of(TableMap().fit(frame).report(frame))["columns"]
    }
    assert list(layers) == [*columns, "profit"]
    assert (layers["profit"]["ramp"], layers["profit"]["ticks"][1]) == ("diverging", "0")
