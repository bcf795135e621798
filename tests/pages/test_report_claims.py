"""What a report says is true, what it leaves out is not shown, and chance is not a finding."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browsing import data_of
from scipy.stats import fisher_exact

import uncrease
from helpers import small_table
from uncrease import TableMap
from uncrease._functions.stability import STABLE, UNSTABLE
from uncrease._pages.report.changes import find_changes
from uncrease._pages.report.comparison import compare_rows, difference_layers
from uncrease._pages.report.survey import Survey
from uncrease._pages.shared.chance import p_of_shares
from uncrease._tables.map.formatting import percent
from uncrease._tables.schema.frames import as_table

pytestmark = [pytest.mark.slow, pytest.mark.native]
TESTS = Path(__file__).parent.parent


def people(seed=0, n=1000, rate=0.15):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n, 3)), columns=list("abc"))
    return frame.assign(
        spent=rng.lognormal(3, 1.5, n),
        town=rng.choice(list("pqrs"), n, p=[0.6, 0.3, 0.08, 0.02]),
        y=(rng.random(n) < rate).astype(int),
    )


def changes_of(report):
    """Return the items and the paragraphs of the section on new rows, which precedes the map."""
    section = re.search(r'<div id="changes">(.*?)</div>.*id="map"', report.html, re.S)
    return html.unescape(section[1]).split("<li>")[1:] or section[1]


@pytest.fixture(scope="module")
def table():
    return TableMap().fit(people(), "y")


def test_a_figure_of_few_rows_gives_their_count_and_is_no_trait():
    frame = people().drop(columns="y").assign(asked=["no"] * 1000, bought=["no"] * 1000)
    frame.loc[:104, "a"] += 30
    frame.loc[:104, ["asked", "bought"]] = None
    frame.loc[:6, ["asked", "bought"]] = "yes"
    table = TableMap().fit(frame, "bought")
    profile = table.profile(frame)
    assert profile.loc[1, ["rows", "asked count", "asked = yes"]].tolist() == [105, 7, 1]
    assert "a count" not in profile
    data = data_of(table.report(frame))
    cut, names = data["cuts"][data["fitted"]], [name for name, *_ in data["figures"]]
    assert [column for column, _ in cut["clusters"][1]["traits"]] == ["a"]
    assert cut["clusters"][1]["labels"] == [{"lines": ["100%", "(7 of 105 known)"], "rate": 1}]
    assert cut["profile"][names.index("asked = yes")][1] == "100% (7 of 105 known)"
    [layer] = [own for own in data["columns"] if own["name"] == "asked = yes"]
    units = table.predict(frame)
    unit = np.bincount(units[:7]).argmax()
    assert layer["texts"][unit] == f"100% ({sum(units[:7] == unit)} of {sum(units == unit)} known)"


@pytest.mark.parametrize("rate", [0.15, 0.85])
def test_the_figures_of_a_flag_are_its_rate(rate):
    frame = people(rate=rate)
    frame["big"] = (frame["a"] > 0).astype(int)
    table = TableMap().fit(frame, "y")
    data, notes = data_of(table.report(frame, compare="y")), table.annotate(frame)
    [layer], cut = data["differences"], data["cuts"][data["fitted"]]
    assert (layer["name"], data["columns"][0]["name"]) == ("share of y: 1", "y = 1")
    for unit, own in frame["y"].groupby(notes["unit"]).mean().items():
        assert layer["texts"][unit] == data["columns"][0]["texts"][unit] == percent(own)
    for cluster, (_, rows) in zip(cut["clusters"], frame.groupby(notes["cluster"]), strict=True):
        assert cluster["groups"][data["groups"].index("y: 1")] == percent(rows["y"].mean())
        assert cluster["labels"][0]["lines"] == [percent(rows["y"].mean())]
        if text := dict(cluster["traits"]).get("big"):
            assert text.startswith(f"is 1 in {percent(rows['big'].mean())}, against")


@pytest.mark.parametrize("rows", [True, False])
def test_a_doubled_label_and_a_blank_column_come_first(table, tmp_path, rows):
    new = people(1, 600, 0.3).assign(b=np.nan)
    table.save(tmp_path / "map.npz")
    label, blank = changes_of(uncrease.load(tmp_path / "map.npz").report(new, rows=rows))
    now, before = percent(new["y"].mean()), percent(people()["y"].mean())
    assert label.startswith(f"y is 1 in {now} of these rows, against {before} of the fitted rows.")
    assert blank.startswith("b is missing in 100% of these rows, against 0% of the fitted rows.")


@pytest.mark.parametrize(
    ("change", "start"),
    [
        ({"y": 1}, "y is 1 in 100%"),  # which moves no row on the map
        ({"a": lambda rows: rows["a"] + 1}, "a is above"),
        ({"a": lambda rows: rows["a"] / 10}, "a is "),
        ({"town": "s"}, "town is s in 100% of these rows, against 1."),
        ({"town": "z"}, "town has a new level in 100% of these rows, against 0%"),
    ],
)
def test_each_kind_of_change_is_told(table, change, start):
    [sentence] = changes_of(table.report(people().assign(**change)))
    assert sentence.startswith(start)


def test_a_measured_label_is_compared_with_its_mean():
    frame = people()
    new = frame.assign(spent=2 * frame["spent"])
    [sentence] = changes_of(TableMap().fit(frame, "spent").report(new))
    assert f"mean is {new['spent'].mean():.3g}, against {frame['spent'].mean():.3g}." in sentence


def test_the_fitted_rows_have_no_changes_and_an_older_model_claims_none(table):
    assert 'id="changes"' not in table.report(people()[::-1]).html
    assert "found no change" in changes_of(table.report(people(1)))
    older = uncrease.load(TESTS / "data/format-3/TableMap.npz")
    assert "cannot be compared" in changes_of(older.report(small_table()[1].assign(b=None)))


def test_unchanged_rows_seldom_get_a_finding():
    alarms = []
    for fit in range(20):
        table = TableMap().fit(people(fit, 500), "y")
        for draw in range(5):
            survey = Survey(table, as_table(people([fit, draw, 1], 100 * (draw + 1))), True)
            [layer] = difference_layers(survey, compare_rows(survey, None))
            alarms.append(bool(layer["marked"] or find_changes(survey).sentences))
    assert np.mean(alarms) <= 0.05


def test_eight_random_groups_seldom_get_a_finding(table):
    survey, rng, alarms = Survey(table, as_table(people()), True), np.random.default_rng(0), []
    for _ in range(200):
        comparison = compare_rows(survey, rng.integers(8, size=1000))
        marked = sum(layer["marked"] for layer in difference_layers(survey, comparison))
        alarms.append(bool(marked or any(comparison.traits)))
    assert np.mean(alarms) <= 0.05


def test_one_shop_of_twenty_is_a_trait():
    rng = np.random.default_rng(0)
    frame = people(n=2000).assign(shop=[f"s{at % 20}" for at in range(2000)])
    frame["y"] = (rng.random(2000) < np.where(frame["shop"] == "s7", 0.8, 0.3)).astype(int)
    page = TableMap().fit(frame, "y").report(frame, compare="y").html
    inside, outside = ((frame["shop"][frame["y"] == y] == "s7").mean() for y in (1, 0))
    assert f"<b>shop</b> s7 in {percent(inside)}, against {percent(outside)}" in page


@pytest.mark.parametrize("counts", [(8, 10, 30, 100), (0, 40, 25, 90), (300, 1000, 240, 1000)])
def test_the_test_of_shares_finds_what_fishers_does_and_is_hardly_bolder(counts):
    a, m, b, n = counts
    exact = fisher_exact([[a, m - a], [b, n - b]]).pvalue
    assert exact / 2 < p_of_shares(*counts) < 0.05


def test_the_page_and_the_docs_have_the_stability_of_cluster_stability(table):
    report = table.report(people())
    data = data_of(report)
    for count in (None, 3):
        cut = data["cuts"][data["fitted"] if count is None else count - 2]
        values = uncrease.cluster_stability(table, people()[::-1], count, n_repeats=4)
        assert [own["stability"] for own in cut["clusters"]] == [f"{own:.2f}" for own in values]
    docs = (TESTS.parent / "docs/clusters.md").read_text("utf-8")
    for text in (report.html, docs, uncrease.cluster_stability.__doc__):
        assert re.search(f"bove {STABLE} .* below {UNSTABLE} ", text)


INDEXES = {
    "named": lambda rows: rows.set_index("ssn", drop=False),
    "moved": lambda rows: rows.set_index("ssn"),
    "unnamed": lambda rows: rows.set_axis(rows["ssn"].tolist()),
    "as text": lambda rows: rows.set_axis(rows["ssn"].astype(str).rename("key")),
    "a level": lambda rows: rows.set_index(["seat", "ssn"], drop=False),
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("options", [{"ignore": ["ssn"]}, {"columns": ["a", "b"]}])
def test_an_index_does_not_reveal_a_column_that_is_left_out(index, options):
    frame = people(n=100).assign(ssn=987650000 + np.arange(100), seat="A")
    table = TableMap(**options).fit(frame)
    frame.loc[3, "a"] = 1000  # outliers are listed too
    page = table.report(INDEXES[index](frame)).html
    assert 'id="oddest"' in page
    assert not re.search(r"\bssn\b|98765\d{4}", page)


def test_the_other_levels_of_an_index_are_shown():
    frame = people(n=100).assign(ssn=987650000 + np.arange(100))
    frame.index = pd.MultiIndex.from_arrays([[f"seat {at}" for at in range(100)], frame["ssn"]])
    assert '"seat 42"' in TableMap(ignore=["ssn"]).fit(frame).report(frame).html


@pytest.mark.parametrize("rows", [True, False])
def test_each_report_shows_the_notes(rows):
    frame = people().assign(town=lambda own: own["town"].replace({"r": "Rome", "s": "ROME"}))
    table = TableMap().fit(frame)
    page = html.unescape(table.report(frame, rows=rows).html)
    notes = table.encoder_.notes_ if rows else table.encoder_._notes_without_cells_
    assert notes
    assert all(note[1:] in page for note in notes)
    assert ("ROME" in page.split('id="notes"')[1].split("</ul>")[0]) == rows
