"""``uncrease demo``: explores handwritten digits, unrolls a swiss roll, and maps a table."""

import time
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

import uncrease
from uncrease._io.atomic import replacing
from uncrease._io.extras import with_extra
from uncrease.cli.about import describe_backend
from uncrease.cli.files import WRITERS
from uncrease_ref import Floats

ROLL_ROWS, OUTLIERS = 3000, 90


def analyse_digits(options: dict[str, Any]) -> tuple[Any, Any]:
    """Find the clusters and the shape. Return the graph, and the true digits."""
    from sklearn.datasets import load_digits
    from sklearn.metrics import adjusted_rand_score

    X, digits = load_digits(return_X_y=True)
    print(f"Analysing {len(X):,} handwritten digits of {X.shape[1]} pixels, without their labels")
    graph = uncrease.NeighborGraph(**options).fit(X)
    labels = uncrease.GraphClustering(**options).fit_predict(graph)
    agreement = adjusted_rand_score(digits, labels)
    print(f"  {uncrease.find_shape(graph, **options)}")
    print(f"  Their agreement with the true digits is {agreement:.2f}, where 1 is perfect.")
    return graph, digits


def noisy_roll() -> tuple[Floats, Floats]:
    """Return a noisy roll followed by outliers, and the roll's true coordinates on its sheet."""
    from sklearn.datasets import make_swiss_roll

    # The same random_state gives the same positions on the roll, with and without noise.
    clean, angle = make_swiss_roll(ROLL_ROWS, random_state=0)
    sheet = np.column_stack([(angle * np.sqrt(1 + angle**2) + np.arcsinh(angle)) / 2, clean[:, 1]])
    noisy = make_swiss_roll(ROLL_ROWS, noise=0.5, random_state=0)[0]
    outliers = np.random.default_rng(0).uniform(noisy.min(0), noisy.max(0), (OUTLIERS, 3))
    return np.vstack([noisy, outliers]), sheet


def unroll(X: Floats, sheet: Floats, repair: bool, options: dict[str, Any]) -> Floats:
    from scipy.spatial import procrustes

    model = uncrease.LandmarkIsomap(repair=repair, **options)
    start = time.perf_counter()
    model.fit(X)
    seconds = time.perf_counter() - start
    disparity = procrustes(sheet, model.embedding_[:ROLL_ROWS])[2]
    name = f"with {model.n_cut_} shortcut edges cut" if repair else "by standard Isomap"
    print(f"  {name}: {seconds:.3f} s, disparity from the true sheet {disparity:.4f}")
    return model.embedding_


def map_wines(folder: Path, options: dict[str, Any]) -> None:
    from sklearn.datasets import load_wine

    wines = load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"})
    wines["cultivar"] = wines["cultivar"].map({0: "first", 1: "second", 2: "third"})
    table, report = folder / "wine.csv", folder / "wine.html"
    with replacing(table) as file:
        wines.to_csv(file, index=False)
    model = uncrease.TableMap(**options).fit(wines, "cultivar")
    model.report(wines, report, title="Wines of three cultivars (Aeberhard and Forina, 1991)")
    print(f"Open {report} to see a table's report, on the {len(wines)} wines in {table}.")


def demo(arguments: Namespace) -> None:
    options = {"backend": arguments.backend, "n_threads": arguments.threads}
    print(f"backend: {describe_backend(arguments.backend)}")
    graph, digits = analyse_digits(options)
    X, sheet = noisy_roll()
    print(f"Unrolling a noisy swiss roll of {ROLL_ROWS:,} rows and {OUTLIERS} outliers")
    textbook, repaired = (unroll(X, sheet, repair, options) for repair in (False, True))
    print("  A disparity of 0 is perfect.")
    try:
        for needs in (WRITERS["report"], WRITERS["table"]):
            with_extra(needs[0], "report")
    except ImportError as error:
        print(f"No page or picture is written, because {error}.")
        return
    arguments.output.mkdir(parents=True, exist_ok=True)
    page, picture = arguments.output / "digits.html", arguments.output / "roll.png"
    title = "Handwritten digits (Alpaydin and Kaynak, 1998)"
    uncrease.explore(graph, {"digit": digits}, page, title=title, **options)
    print(f"Open {page} in a browser to explore the digits.")
    with_extra("uncrease.cli.demo_picture", "report").draw(picture, X, sheet, textbook, repaired)
    print(f"Open {picture} to see the roll.")
    map_wines(arguments.output, options)
    print("To see what is in a file of your own, run: uncrease explore FILE -o page.html")
