"""Measures whether a map's clusters are found again when half of the rows are left out."""

import numpy as np

import uncrease_ref as ref
from uncrease._estimators.som import KohonenSOM
from uncrease._functions.stability import best_overlaps
from uncrease._pages.report.survey import Survey
from uncrease._tables.encoder.features import Coded
from uncrease._tables.map.segments import Segments, clear_groups
from uncrease_ref import Floats, Indices

REFITS = 4
EPOCHS = 20  # of a refit; further epochs move units within their clusters
LEAST_REFIT_ROWS, MOST_REFIT_ROWS = 20, 4000


def stabilities(survey: Survey, cuts: list[Indices]) -> list[Floats]:
    """Return the mean overlap of each cluster of each cut (Hennig, 2007), or NaN for few rows."""
    model, rows = survey.model, np.flatnonzero(survey.units >= 0)
    rows = rows[ref.random_sample(0, 0, len(rows), min(len(rows), MOST_REFIT_ROWS))]
    sample = Coded(survey.coded.columns, [cells[rows] for cells in survey.coded.cells])
    rows = rows[sample.in_order_of_content()]
    totals = [np.zeros(cut.max() + 1) for cut in cuts]
    if len(rows) < LEAST_REFIT_ROWS:
        return [own + np.nan for own in totals]
    features = survey.coded.compact_features(rows)
    if np.isnan(features.sum()):  # a half might lack a whole column
        features = model.som_.impute(features)
    options = {"lattice": model.lattice, "backend": model.backend, "n_threads": model.n_threads}
    for seed in range(REFITS):
        half = np.sort(ref.random_sample(seed + 1, 0, len(rows), len(rows) // 2))
        som = KohonenSOM(init=model.som_.init_, max_iter=EPOCHS, **options).fit(features[half])
        units = som.predict(features)
        hits = np.bincount(units[half], minlength=len(som.prototypes_))
        segments = Segments(som, hits, clear_groups(som, hits, survey.coded, rows[half]))
        for cut, total in zip(cuts, totals, strict=True):
            others = segments.cut(min(len(total), segments.most))[units]
            total += best_overlaps(cut[survey.units[rows]], others, len(total)) / REFITS
    return totals
