"""The verification cases: a call of every backend function, on inputs derived from one matrix.

Each group of cases is a function that makes its calls through `call`, which returns the result of
the reference. Inputs are built only from integers, the data and the library's own functions, so
they are identical on every platform.
"""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

import uncrease_ref as ref
from uncrease_ref import Floats, make_geometry, unit_scale

MANIFOLDS = (
    ref.Space("rotations", 3),
    ref.Space("rotations", 4),
    ref.Space("spd", 3),
    ref.Space("grassmannian", 4, 2),
    ref.Space("poincare", 3),
    ref.Space("sphere", 4),
)


class Call(Protocol):
    def __call__(self, variant: str, function: Callable[..., Any], *arguments: Any) -> Any: ...


def largest_magnitude(X: Floats) -> float:
    return ref.check_finite("X", X)


def built_in_data() -> Floats:
    """Return 300 points of a folded sheet in 10-D, with duplicates, ties and a distant cluster."""
    i = np.arange(300)
    u, v = i * 37 % 101 - 50, i * 53 % 29
    columns = [u * u // 16, u, 2 * v, *((i * i * (c + 3) + c * i) % 7 for c in range(7))]
    X: Floats = np.column_stack(columns) / 7
    X[280:290] = X[:10]
    X[290:] += 40
    return X


def numeric(call: Call, X: Floats) -> None:
    values = X.ravel()[:2000] * unit_scale(largest_magnitude(X))
    call("", ref.portable_exp, 700 * values)
    call("", ref.portable_log, np.abs(values) + 1e-300)
    call("", ref.portable_log1p, values / 2)
    call("", ref.portable_sin, 1000 * values)
    call("", ref.portable_cos, 1000 * values)
    call("", ref.portable_atan2, values, -values[::-1].copy())
    call("", ref.random_uniform, 1, 2, 1000)
    call("", ref.random_normal, 3, 4, 1000)
    call("", ref.random_sample, 5, 6, 1000, 400)
    for variant, size in (("dense", 12), ("krylov", 80)):
        square = np.resize(values, (size, size))
        call(variant, ref.top_eigenpairs, square + square.T, 3)


def graph_and_embedding(call: Call, X: Floats) -> None:
    n = len(X)
    call("many columns", ref.nearest_points, X, X[::3].copy(), min(4, n))
    call("few columns", ref.nearest_points, X[:, :2].copy(), X[::3, :2].copy(), min(4, n))
    graph = call("", ref.knn_graph, X, min(3, n - 1))
    landmarks = call("", ref.farthest_point_landmarks, X, min(40, n))
    geodesics = call("", ref.landmark_geodesics, graph, landmarks)
    call("", ref.classical_mds, geodesics[:, landmarks].copy(), 3)
    call("", ref.intrinsic_geodesic_embedding, X, 2)
    inputs = {
        "euclidean": X,
        "cosine": np.column_stack([X, ~X.any(1)]),
        "manhattan": X,
        "precomputed": ref.prototype_distances(X, X),
    }
    for kind, data in inputs.items():
        budget = 0 if kind == "manhattan" else 2**30
        options = ref.IsomapOptions(3, None, min(40, n), ref.Space(kind), budget)
        model = call(kind, ref.isomap_fit, data, options)
        call(kind, ref.isomap_transform, model, data[::5].copy())
        if kind != "precomputed":
            call(kind, ref.isomap_inverse_transform, model, model.embedding[::7] * 0.75)
    call("", ref.isomap_geodesics, model, 2**30)
    call("", ref.isomap_graph, model)
    call("textbook", ref.isomap_fit, X, ref.IsomapOptions(2, None, min(40, n), repair=False))
    call("", ref.embed_graph, graph, 2, min(40, n))
    for d in (2, 3, 4):
        picture = call(f"{d} axes", ref.neighbor_fit, X, ref.NeighborOptions(d, max_iter=12))
    call("", ref.neighbor_transform, picture, X[::5] * 0.99)
    supplied = call("", ref.supplied_graph, graph)
    call("supplied", ref.neighbor_fit, supplied, ref.NeighborOptions(1, 2, max_iter=12))
    call("supplied", ref.neighbor_lists, supplied, 1)
    shared = call("", ref.neighbor_graph, np.vstack([X, X[:3]]), 7)
    call("", ref.neighbor_lists, shared, 5)
    call("graph", ref.isomap_fit, shared, ref.IsomapOptions(2, 5, min(40, n)))


def repairs(call: Call, X: Floats) -> None:
    """Fit shapes that need each kind of graph repair, slightly perturbed by the data."""
    jitter = np.resize(X * unit_scale(largest_magnitude(X)), (500, 3))
    u, v = (ref.random_uniform(8, stream, 500) for stream in range(2))
    turns = 5 + 9 * u
    roll = np.column_stack([ref.portable_cos(turns), v * 21 / turns, ref.portable_sin(turns)])
    roll = roll * turns[:, None] + jitter / 8
    roll[-10:] = 24 * ref.random_uniform(8, 2, 30).reshape(10, 3) - 12
    roll[-1, 0] = -999
    angles = np.r_[np.arange(60) / 12, 5.5 + np.arange(6) / 12]
    steps = np.tile(np.arange(8, dtype=np.float64) * 0.785, 8)
    clumps = np.column_stack([ref.portable_cos(steps), ref.portable_sin(steps)])
    shapes = {
        "open ring": np.column_stack([ref.portable_cos(angles), ref.portable_sin(angles)]),
        "ring of clusters": clumps + jitter[:64, :2] / 8,
        "near copies": roll[np.arange(120) % 12] + jitter[:120] / 1024,
        "shortcuts": roll,
    }
    options = ref.IsomapOptions(n_landmarks=20)
    for name, rows in shapes.items():
        model = call(
            name, ref.isomap_fit, rows, options._replace(n_neighbors=4 if "ring" in name else None)
        )
    call(name, ref.isomap_transform, model, roll[::5] + 0.5)

    cloud = ref.random_uniform(8, 3, 150 * 60).reshape(150, 60)
    call(
        "hub", ref.isomap_fit, np.vstack([cloud, np.full(60, 0.5)]), options._replace(n_neighbors=4)
    )

    wide = np.tile(roll, 4)
    call("approximate", ref.isomap_fit, wide, options._replace(neighbors="approximate"))
    noise = ref.random_uniform(8, 4, 400 * 70).reshape(400, 70) + jitter[:400, :1]
    call("descent", ref.neighbor_graph, noise, 5, ref.Space(), "approximate")

    incomplete = np.where(np.arange(1470).reshape(490, 3) % 20 == 0, np.nan, roll[:490])
    call("gaps", ref.isomap_fit, incomplete, options._replace(space=ref.Space(ignore_missing=True)))

    nearest = ref.nearest_points(roll, roll, 10)
    indices = nearest.indices.astype(np.int32).ravel()
    lists = ref.Graph(10 * np.arange(501), indices, nearest.distances.ravel(), 0)
    call("", ref.undirected_graph, lists)
    model = call("supplied", ref.isomap_fit, ref.supplied_graph(lists), options)
    call("", ref.isomap_transform_graph, model, lists)


def seeds(call: Call, X: Floats) -> None:
    charts = [ref.Chart(kind) for kind in ("flat", "periodic", "sphere", "torus")]
    call("", ref.intrinsic_seed, X, charts)
    call("", ref.pca_seed, X, charts)
    for chart in (*charts[1:], ref.Chart("flat", 3)):
        call(chart.kind, ref.race_seeds, X, chart)


def clusters(call: Call, X: Floats) -> None:
    model = call("", ref.clustering_fit, X, ref.ClusteringOptions())
    call("", ref.clustering_predict, model, X[::5] * 0.99)
    call("resolution", ref.cut_tree, model.tree, None, 4.0)
    call("within", ref.cut_tree, model.tree, None, None, 0)

    rows = np.resize(X * unit_scale(largest_magnitude(X)), (240, 2)) / 64
    rows += ref.random_normal(8, 5, 480).reshape(240, 2) + np.arange(240)[:, None] % 3 * 4
    options = ref.ClusteringOptions(4, weights=np.arange(240) % 7 / 2)
    call("weights", ref.clustering_fit, rows, options)
    call("rounded", ref.clustering_fit, np.floor(rows[:, :1]), ref.ClusteringOptions())
    lists = ref.knn_graph(rows, 6)
    model = call("supplied", ref.clustering_fit, ref.supplied_graph(lists), ref.ClusteringOptions())
    call("", ref.clustering_predict_graph, model, lists)


def shapes(call: Call, X: Floats) -> None:
    """Find the shape of the data, and of each kind of figure, slightly perturbed by the data."""
    call("", ref.find_shape, X[:60, :4].copy(), ref.ShapeOptions(root=0))
    call("", ref.persistent_loops, ref.prototype_distances(X[:20], X[:20]))
    steps = np.arange(150, dtype=np.float64)
    jitter = np.resize(X * unit_scale(largest_magnitude(X)), (150, 2)) / 256
    jitter += ref.random_uniform(8, 6, 300).reshape(150, 2) / 64

    def circle(angles: Floats) -> Floats:
        return np.column_stack([ref.portable_cos(angles), ref.portable_sin(angles)])

    figures = {
        "loops": circle(steps * 0.0838) + steps[:, None] // 75 * 1.4,
        "tree": circle(steps % 3 * 2.1) * steps[:, None] / 150,
        "sheet": np.column_stack([steps % 15, steps // 15]) / 15,
        "ring of clusters": circle(steps % 8 * 0.785),
        "row of clusters": circle(steps % 8 * 0.4),
    }
    for name, rows in figures.items():
        call(name, ref.find_shape, rows + jitter, ref.ShapeOptions())
    ring = (circle(steps * 0.0419) + jitter)[::2].copy()
    call("supplied", ref.find_shape, ref.supplied_graph(ref.knn_graph(ring, 4)), ref.ShapeOptions())
    call("automatic topology", ref.map_start, ring, ref.MapOptions(topology=None))


def gases(call: Call, X: Floats) -> None:
    training = ref.Training(2)
    call("", ref.schedule_value, 0.5, 0.01, 3 * 10**9, 4 * 10**9)
    for algorithm in ("online", "batch"):
        options = ref.GasOptions(12, algorithm=algorithm, training=training)
        model = call(algorithm, ref.neural_gas_fit, X, options)
        call(algorithm, ref.neural_gas_resume, model, X[::2].copy(), options)
    call("", ref.nearest_prototypes, model.prototypes, X, 2)
    call("", ref.prototype_distances, model.prototypes, X)
    call("", ref.quantization_error, model.prototypes, X)
    growing = ref.GrowingOptions(15, max_age=4, insert_interval=10, training=training)
    grown = call("", ref.growing_gas_fit, X, growing)
    call("", ref.growing_gas_resume, grown, X[::2].copy(), growing)


def maps(call: Call, X: Floats) -> None:
    base = ref.MapOptions(training=ref.Training(3))
    call("", ref.map_start, X, base)
    variants = {
        "batch": base._replace(init="pca", topology="cylinder"),
        "online": base._replace(
            grid_height=4, grid_width=5, init="random", algorithm="online", training=ref.Training(1)
        ),
        "heskes": base._replace(heskes=True, init="pca", lattice="hexagonal", topology="torus"),
    }
    for variant, options in variants.items():
        model = call(variant, ref.map_fit, X, options)
        call(variant, ref.map_resume, model, X[::2].copy(), options)
        call(variant, ref.map_winners, model.prototypes, model.grid, model.winner_sigma, X)
    call("", ref.topographic_error, model.prototypes, model.grid, X)
    call("", ref.u_matrix, model.prototypes, model.grid)
    call("", ref.grid_positions, model.grid)
    call("", ref.grid_edges, model.grid)
    call("", ref.cluster_prototypes, model.prototypes, X)
    for linkage in ("graph", "ward", "average"):
        tree = call(linkage, ref.cluster_tree, model.prototypes, X, linkage)
    call("", ref.cut_tree, tree, 3)
    call("", ref.label_prototypes, model.prototypes, model.labels, np.arange(len(X)) % 3)


def sparse_of(X: Floats) -> ref.Sparse:
    rows, columns = np.nonzero(X)
    indptr = np.searchsorted(rows, np.arange(len(X) + 1))
    return ref.Sparse(indptr, columns.astype(np.int32), X[rows, columns], X.shape[1])


def measures(call: Call, X: Floats) -> None:
    """Run each vector metric with missing values, weights, scales and sparse rows, and with all."""
    X = np.resize(X * unit_scale(largest_magnitude(X)), (120, 10))
    cells = np.arange(X.size).reshape(X.shape)
    X = np.where(cells % 3 == 0, 0.0, X + 1)
    incomplete, weights = np.where(cells % 7 == 0, np.nan, X), np.arange(len(X)) % 4 / 3
    scales = call("", ref.column_scales, ref.Weighted(incomplete, weights), True)
    forms: dict[str, tuple[ref.Samples, ref.Space]] = {
        "plain": (X, ref.Space()),
        "gaps": (incomplete, ref.Space(ignore_missing=True)),
        "weights": (ref.Weighted(X, weights), ref.Space()),
        "scale": (X, ref.Space(divisors=scales)),
        "sparse": (sparse_of(X), ref.Space()),
        "all": (ref.Weighted(sparse_of(incomplete), weights), ref.Space("", 0, 0, scales, True)),
    }
    twice = ref.Training(2)
    for kind, (form, (rows, base)) in itertools.product(ref.FLAT_METRICS, forms.items()):
        name, space = f"{kind}, {form}", base._replace(kind=kind)
        gas = ref.GasOptions(5, algorithm="batch", space=space, training=twice)
        call(name, ref.neural_gas_fit, rows, gas)
        growing = ref.GrowingOptions(insert_interval=20, training=ref.Training(1), space=space)
        call(name, ref.growing_gas_fit, rows, growing)
        som = ref.MapOptions(kind == "cosine", 3, 4, init="pca", training=twice, space=space)
        model = call(name, ref.map_fit, rows, som)
        call(name, ref.topographic_error, model.prototypes, model.grid, rows, space)
        call(name, ref.cluster_tree, model.prototypes, rows, "graph", space)
        if space.ignore_missing:
            call(name, ref.imputed_cells, model.prototypes, rows, space)
        plain = rows.rows if isinstance(rows, ref.Weighted) else rows
        call(name, ref.clustering_fit, plain, ref.ClusteringOptions(2, space=space))
        call(name, ref.isomap_fit, plain, ref.IsomapOptions(n_landmarks=8, space=space))
    call("wide", ref.map_start, sparse_of(np.resize(X, (12, 1030))), ref.MapOptions())
    flat = ref.ClassifierOptions(
        ref.Space(), "smng", training=twice, counts_by_class=np.arange(1, 4)
    )
    call("flat", ref.classifier_fit, sparse_of(X), np.arange(len(X)) % 3, flat)


def epochs(call: Call, X: Floats) -> None:
    for rule in ("rank", "kohonen", "heskes", "nearest"):
        coupling = ref.Coupling(rule, 0.75, ref.Grid(2, 3))
        state = call(rule, ref.epoch_state, np.resize(X, (6, X.shape[1])), coupling)
        halves = [call(f"{rule} {i}", ref.accumulate, state, X[i::2].copy()) for i in range(2)]
        statistics = call(rule, ref.merge, *halves)
        call(rule, ref.apply, state, statistics)
        call(rule, ref.epoch_result, state, statistics)
        call(f"{rule} at rest", ref.accumulate, state._replace(learning=False), X)


def default_schedules(call: Call, X: Floats) -> None:
    """These need enough rows to be sampled, so the first two columns are repeated."""
    many = np.resize(X[:, :2], (6100, min(2, X.shape[1])))
    many = many * (1 + ref.random_uniform(0, 0, len(many))[:, None] / -8)
    call("default", ref.map_fit, many, ref.MapOptions(False, 2, 2, init="random"))
    call("default", ref.neural_gas_fit, many, ref.GasOptions(3, algorithm="batch"))
    wide = ref.random_uniform(0, 1, 2001 * 130).reshape(2001, 130)
    wide += np.resize(X * unit_scale(largest_magnitude(X)), (2001, 1))
    call("wide", ref.neural_gas_fit, wide, ref.GasOptions(3, algorithm="batch"))


def remote_rows(X: Floats, space: ref.Space) -> ref.RemoteRows:
    """Wrap in-memory rows in the interface for distributed data."""
    return ref.RemoteRows(
        ref.census(X, space), partial(ref.draw_rows, X), partial(ref.accumulate, X=X)
    )


def remote_fits(call: Call, X: Floats) -> None:
    X, space = np.resize(X, (60, X.shape[1] + 1)), ref.Space(ignore_missing=True)
    X[::7, 0] = np.nan
    weighted, twice = ref.Weighted(X, np.arange(60) % 3 / 2), ref.Training(2)
    call("", ref.census, weighted, space)
    call("", ref.draw_rows, weighted, np.array([5, 0, 39]))
    gas = ref.GasOptions(4, algorithm="batch", space=space, training=twice)
    call("", ref.neural_gas_fit_remote, remote_rows(X, space), gas)
    som = ref.MapOptions(True, 2, 3, init="pca", training=twice, space=space)
    call("", ref.map_fit_remote, remote_rows(X, space), som)


def points_from(call: Call, X: Floats, space: ref.Space) -> Floats:
    """Return random points of a manifold, perturbed by the data."""
    name = make_geometry(space).name
    points = call(name, ref.manifold_random_points, space, 24, 7)
    shift = np.resize(X * unit_scale(largest_magnitude(X)), points.shape) / 16
    call(name, ref.manifold_belongs, space, np.vstack([points, points + shift]))
    projected: Floats = call(name, ref.manifold_project, space, points + shift)
    return projected


def manifolds(call: Call, X: Floats) -> None:
    labels = np.arange(24) % 3
    for space, variant in zip(
        MANIFOLDS, ("srng", "slng", "smng", "stng", "slng", "smng"), strict=True
    ):
        name, p = make_geometry(space).name, points_from(call, X, space)
        q = np.roll(p, 1, axis=0)
        call(name, ref.manifold_distance, space, p, q)
        tangents = call(name, ref.manifold_log, space, p, q)
        call(name, ref.manifold_exp, space, p, tangents / 2)
        call(name, ref.manifold_norm, space, p, tangents)
        call(name, ref.manifold_mean, space, p, labels / 2)
        som = ref.MapOptions(grid_height=2, grid_width=3, training=ref.Training(2), space=space)
        units = call(name, ref.map_fit, p, som)
        call(name, ref.u_matrix, units.prototypes, units.grid, space)
        growing = ref.GrowingOptions(insert_interval=5, training=ref.Training(1), space=space)
        call(name, ref.growing_gas_fit, p, growing)
        model = call(name, ref.isomap_fit, p, ref.IsomapOptions(2, 2, 8, space))
        call(name, ref.isomap_transform, model, q[:4].copy())
        call(name, ref.isomap_inverse_transform, model, model.embedding[:4] * 0.75)
        for algorithm in ("online", "batch"):
            gas = ref.GasOptions(3, algorithm=algorithm, space=space, training=ref.Training(1))
            call(f"{name} {algorithm}", ref.neural_gas_fit, p, gas)

        name = f"{name} {variant}"
        options = ref.ClassifierOptions(space, variant, 2, 2, training=ref.Training(2))
        classifier = call(name, ref.classifier_fit, p, labels, options)
        call(name, ref.classifier_scores, classifier, q)
        call(name, ref.classifier_probabilities, classifier, q)
        call(name, ref.classifier_relevances, classifier)
        call(name, ref.classifier_gradient, classifier, q, labels, 4.0, 1.0)


AREAS = (
    numeric,
    graph_and_embedding,
    repairs,
    seeds,
    clusters,
    shapes,
    gases,
    maps,
    measures,
    epochs,
    default_schedules,
    remote_fits,
    manifolds,
)
