"""The hashes that cpp/tests/golden.cpp checks are those of the reference.

After a deliberate change of the arithmetic, run this file as a script to regenerate both sets.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import uncrease_ref as ref
from uncrease._verification import cases, report

CORE_HASHES = Path(__file__).parent.parent / "cpp" / "tests" / "golden.txt"


def folded_sheet(rows, cols):
    i = np.arange(rows) % (rows - 10)
    u = i * 37 % 401 - 200
    columns = [u * u // 64, u, i * 53 % 127, *((i * i * c + c * i) % 11 for c in range(3, cols))]
    return (np.column_stack(columns) + 5000 * (i[:, None] % 20 == 0)) / 7


def glued_roll():
    X = ref.random_uniform(1, 0, 1800).reshape(600, 3)
    turns = 5 + 9 * X[:580, 0]
    X[:, ::2] = 24 * X[:, ::2] - 12
    X[:580, 0], X[:580, 2] = turns * ref.portable_cos(turns), turns * ref.portable_sin(turns)
    return X * [1, 21, 1]


def rough_ring():
    X = ref.random_uniform(3, 0, 900).reshape(300, 3)
    turns = 6.3 * X[:, 0]
    return np.column_stack([ref.portable_cos(turns), ref.portable_sin(turns)]) + X[:, 1:] / 8


def fnv(matrix):
    state = 0xCBF29CE484222325
    for bits in matrix.ravel().view(np.uint64).tolist():
        state = (state ^ bits) * 0x100000001B3 % 2**64
    return state


def core_hashes():
    thin, wide, twice = folded_sheet(700, 3), folded_sheet(500, 21), ref.Training(2)
    gas = ref.GasOptions(40, training=twice)
    growing = ref.GrowingOptions(max_age=4, insert_interval=10, training=twice)
    heskes = ref.MapOptions(heskes=True, lattice="hexagonal", init="pca", training=twice)
    repaired = ref.isomap_fit(glued_roll(), ref.IsomapOptions())
    assert repaired.n_cut > 0
    picture = ref.neighbor_fit(wide, ref.NeighborOptions(max_iter=20))
    results = {
        "isomap-thin": ref.intrinsic_geodesic_embedding(thin, 2),
        "isomap-wide": ref.intrinsic_geodesic_embedding(wide, 2),
        "repair": repaired.embedding,
        "inverse": ref.isomap_inverse_transform(repaired, thin.ravel()[:200].reshape(100, 2)),
        "graph": ref.embed_graph(ref.isomap_graph(repaired), 2),
        "neighbors": ref.neighbor_transform(picture, folded_sheet(600, 21)),
        "race": ref.race_seeds(wide, ref.Chart("torus")).coords,
        "gas-online": ref.neural_gas_fit(wide, gas).prototypes,
        "gas-batch": ref.neural_gas_fit(wide, gas._replace(algorithm="batch")).prototypes,
        "growing-gas": ref.growing_gas_fit(wide, growing).prototypes,
        "clusters": ref.cluster_tree(wide[:60], wide).merges,
        "graph-clusters": ref.clustering_fit(wide, ref.ClusteringOptions(4)).tree.merges,
        "shape": ref.find_shape(glued_roll(), ref.ShapeOptions(root=0)).position,
        "angles": ref.find_shape(rough_ring(), ref.ShapeOptions()).angles,
        "descent": ref.neighbor_graph(folded_sheet(600, 70), 5, ref.Space(), "approximate").rdists,
        "wide-gas": ref.neural_gas_fit(folded_sheet(2100, 130), ref.GasOptions(8)).prototypes,
        "kohonen": ref.map_fit(thin, ref.MapOptions(algorithm="online", training=twice)).prototypes,
        "heskes": ref.map_fit(folded_sheet(8300, 4), heskes).prototypes,
        "default-schedule": ref.map_fit(
            folded_sheet(6100, 3),
            heskes._replace(grid_height=2, grid_width=2, training=ref.Training()),
        ).prototypes,
    }
    X = folded_sheet(200, 9)
    X[np.arange(0, 200, 3), np.arange(0, 200, 3) % 7] = np.nan
    rows = ref.Weighted(X, ref.random_uniform(2, 0, 200))
    for kind in ("euclidean", "cosine", "manhattan"):
        space = ref.Space(kind, 0, 0, ref.column_scales(rows, True), True)
        results[f"measured-{kind}"] = ref.map_fit(
            rows, ref.MapOptions(training=twice, space=space)
        )[0]
    for i, space in enumerate(cases.MANIFOLDS):
        X = ref.manifold_random_points(space, 70, 1)
        results[f"manifold-isomap-{i}"] = ref.isomap_fit(X, ref.IsomapOptions(2, 1, space=space))[0]
        options = ref.ClassifierOptions(
            space, ("srng", "smng", "slng", "stng")[i % 4], 2, training=twice
        )
        model = ref.classifier_fit(X, np.arange(70) % 3, options)
        results[f"classifier-{i}"] = ref.classifier_scores(model, X)
    return "".join(f"{name} {fnv(matrix):016x}\n" for name, matrix in results.items())


@pytest.mark.slow
def test_the_cpp_golden_hashes_match_the_reference():
    assert CORE_HASHES.read_text() == core_hashes()


if __name__ == "__main__":
    CORE_HASHES.write_text(core_hashes())
    hashes = {check.name: check.hash for check in report.run_checks(cases.built_in_data(), None)}
    target = CORE_HASHES.parents[2] / "package" / "uncrease" / "_verification" / "golden.json"
    target.write_text(json.dumps(hashes, indent=2) + "\n")
