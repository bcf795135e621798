import numpy as np
import pandas as pd
import pytest
from pyriemann.classification import MDM
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from scipy.special import expit, log_softmax, softmax
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier

import uncrease_ref as ref
from helpers import MANIFOLDS, assert_parity, assert_same_bytes, planted_clusters
from uncrease import RiemannianSLNG, RiemannianSMNG, RiemannianSRNG, RiemannianSTNG
from uncrease.manifolds import SPD
from uncrease_ref.spaces.manifolds import make_geometry

MODELS = pytest.mark.parametrize(
    "Model", [RiemannianSRNG, RiemannianSMNG, RiemannianSLNG, RiemannianSTNG]
)
EACH = pytest.mark.parametrize("manifold", MANIFOLDS, ids=str)
VARIANTS = pytest.mark.parametrize("variant", ["srng", "smng", "slng", "stng"])


def untrained(manifold, variant):
    """Return a model with two prototypes for each of three classes, and overlapping data."""
    points, labels = (
        planted_clusters(manifold, 1, 46, spread=1)[0].reshape(46, -1),
        np.arange(40) % 3,
    )
    size = make_geometry(manifold.space).tangent_size
    count = {"srng": 0, "smng": 1}.get(variant, 6)
    omegas = np.linalg.qr(np.random.default_rng(0).normal(size=(count, size, 2)))[0].swapaxes(1, 2)
    model = ref.Classifier(
        manifold.space, variant, 3, points[:6], omegas.reshape(-1, size), np.zeros(0)
    )
    return model, points[6:], labels


def moved(model, steps):
    geometry = make_geometry(model.space)
    encoded = geometry.exps(geometry.encode(model.prototypes), steps)
    return model._replace(prototypes=geometry.decode(encoded))


@pytest.mark.slow
@EACH
@VARIANTS
def test_gradients_against_finite_differences(core, manifold, variant):
    model, X, labels = untrained(manifold, variant)
    gradient = core.classifier_gradient(model, X, labels, 3.0, 1.0)

    def slope(change):
        up, down = (
            core.classifier_gradient(change(t), X, labels, 3.0, 1.0).loss for t in (1e-6, -1e-6)
        )
        return (up - down) / 2e-6

    rng = np.random.default_rng(1)
    if variant == "srng":
        direction = rng.normal(size=gradient.prototypes.shape)
        exact = (direction * gradient.prototypes).sum()
        assert slope(lambda t: moved(model, t * direction)) == pytest.approx(exact, rel=1e-5)
        return
    turn = rng.normal(size=model.omegas.shape)
    exact = (turn * gradient.omegas).sum()
    assert slope(lambda t: model._replace(omegas=model.omegas + t * turn)) == pytest.approx(
        exact, rel=1e-5
    )
    # The prototypes' gradient ignores the curvature, but is still a descent direction.
    assert (
        slope(lambda t: moved(model, -t * gradient.prototypes))
        < -0.2 * (gradient.prototypes**2).sum()
    )


@VARIANTS
def test_loss_and_scores_by_hand(core, variant):
    model, X, labels = untrained(SPD(3), variant)
    inverses = np.linalg.inv(np.linalg.cholesky(model.prototypes.reshape(6, 3, 3)))
    values, vectors = np.linalg.eigh(inverses @ X.reshape(40, 1, 3, 3) @ inverses.swapaxes(1, 2))
    logs = vectors * np.log(values)[..., None, :] @ vectors.swapaxes(2, 3)
    v = (logs * np.sqrt(2 - np.eye(3)))[(..., *np.triu_indices(3))]
    omegas = model.omegas.reshape(-1, 2, 6)
    forms = np.eye(6) if variant == "srng" else omegas.swapaxes(1, 2) @ omegas
    forms = np.eye(6) - forms if variant == "stng" else forms
    d = (v[..., None, :] @ forms @ v[..., None]).reshape(40, 3, 2)
    if variant != "srng":
        np.testing.assert_allclose(
            core.classifier_relevances(model), forms.reshape(-1, 6), atol=1e-15
        )

    rivals = np.array([np.delete(d, c, axis=1).min((1, 2)) for c in range(3)]).T
    scores = (rivals - d.min(2)) / (rivals + d.min(2))
    np.testing.assert_allclose(core.classifier_scores(model, X), scores, atol=1e-11)
    own, e = np.sort(d[range(40), labels]), rivals[range(40), labels, None]
    h = np.exp([0, -1 / 0.7])
    losses = expit(3 * (own - e) / (own + e)) @ h / h.sum()
    loss = np.mean([losses[labels == c].mean() for c in range(3)])
    assert core.classifier_gradient(model, X, labels, 3.0, 0.7).loss == pytest.approx(loss)


@pytest.mark.slow
@pytest.mark.native
@MODELS
@EACH
def test_training_separates_clusters_and_lowers_the_loss(Model, manifold):
    X, labels = planted_clusters(manifold, 3, 60, spread=0.7)
    model = Model(manifold, 2, gamma_init=0.01).fit(X[:120], labels[:120])
    assert model.score(X[120:], labels[120:]) > 0.95
    assert model.loss_ < model.loss_history_[0]
    assert manifold.belongs(model.prototypes_).all()
    assert model.prototype_labels_.tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.native
@pytest.mark.parametrize("Model", [RiemannianSRNG, RiemannianSTNG])
def test_a_rare_class_is_still_predicted(Model):
    labels = (np.arange(2200) % 10 == 0).astype(int)
    signals = np.random.default_rng(0).normal(size=(2200, 8, 100))
    signals[:, 0] *= 1 + 0.25 * labels[:, None]
    X = signals @ signals.swapaxes(1, 2)
    predicted = Model(SPD(8)).fit(X[:200], labels[:200]).predict(X[200:])
    assert min(np.mean(predicted[labels[200:] == c] == c) for c in (0, 1)) > 0.75


@pytest.fixture(scope="module")
def digit_covariances():
    digits = load_digits()
    images = digits.images
    rows, columns = (np.broadcast_to(axis, images.shape) for axis in np.mgrid[:8, :8])
    features = np.stack([rows, columns, images, *np.abs(np.gradient(images, axis=(1, 2)))], 1)
    X, y = np.array([np.cov(f.reshape(5, 64)) for f in features]), digits.target
    return X, y, MDM().fit(X[::2], y[::2]).score(X[1::2], y[1::2])


@pytest.mark.slow
@pytest.mark.native
@MODELS
def test_each_model_beats_the_class_means_on_digits(Model, digit_covariances):
    X, y, baseline = digit_covariances
    assert Model(SPD(5), 3).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > baseline + 0.1


@pytest.mark.native
@pytest.mark.parametrize("latent_dim", [None, 1, 2])
def test_relevance_finds_the_one_direction_that_matters(latent_dim):
    rng = np.random.default_rng(0)
    labels, signal = np.arange(600) % 2, np.array([1, 0, 2, -1, 0, 1]) / 7**0.5
    v = rng.normal(0, 0.5, (600, 6))
    v += (0.3 * (labels - 0.5) + rng.normal(0, 0.04, 600) - v @ signal)[:, None] * signal
    geometry = make_geometry(SPD(3).space)
    X = geometry.decode(geometry.exps(geometry.encode(np.eye(3).reshape(1, 9)), v))
    model = RiemannianSMNG(SPD(3), latent_dim=latent_dim).fit(X, labels)
    values, vectors = np.linalg.eigh(model.relevance_matrix())
    assert abs(vectors[:, -1] @ signal) > 0.95
    assert values[-1] > 0.9 * values.sum()
    assert model.score(X, labels) > 0.97


@pytest.mark.parametrize(
    "names",
    [["b", "a"], [True, False], [7, -3], [2.0, 5.0], pd.Categorical(["x", "y"]), ["c", "a", "b"]],
)
def test_any_label_type(backend, names):
    X, labels = planted_clusters(SPD(2), len(names), 5)
    y = pd.Series(names)[labels]
    model = RiemannianSTNG(SPD(2), max_iter=2, backend=backend).fit(X, y)
    assert model.predict(X).tolist() == y.tolist()
    assert model.classes_.tolist() == sorted(names)
    scores = model.decision_function(X)
    best = (scores > 0).astype(int) if len(names) == 2 else scores.argmax(1)
    assert model.classes_[best].tolist() == y.tolist()
    assert model.relevance_matrix().shape == (len(names), 3, 3)


@pytest.mark.slow
@MODELS
def test_small_classes_and_bad_labels(backend, Model):
    X = SPD(2).random_points(6, 0)
    model = Model(SPD(2), 3, max_iter=2, backend=backend)
    assert model.fit(X, [0, 0, 0, 0, 0, 1]).predict(X[5:]).tolist() == [1]
    assert np.isfinite(model.fit(X[[0] * 6], [0, 1] * 3).decision_function(X)).all()
    with pytest.raises(ValueError, match="only one class"):
        model.fit(X, [4] * 6)
    with pytest.raises(ValueError, match="6 samples, but there are 5 labels"):
        model.fit(X, [0, 1, 0, 1, 0])
    with pytest.raises(ValueError, match="missing value at row 1"):
        model.fit(X, ["a", np.nan, "b"] * 2)
    with pytest.raises(ValueError, match="Unknown label type"):
        model.fit(X, np.linspace(0, 1, 6))
    assert model.classes_.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RiemannianSMNG(SPD(2), latent_dim=4), "latent_dim=4 must be at most 3"),
        (RiemannianSTNG(SPD(2), subspace_dim=3), "subspace_dim=3 must be at most 2"),
        (RiemannianSRNG(SPD(2), 0), "n_prototypes_per_class=0 must be at least 1"),
        (RiemannianSRNG(SPD(2), beta=-1), "beta=-1 must be finite and above 0"),
    ],
)
def test_bad_parameters_raise_a_clear_error(backend, model, message):
    with pytest.raises(ValueError, match=message):
        model.set_params(backend=backend).fit(SPD(2).random_points(4, 0), [0, 1, 0, 1])


@pytest.mark.slow
@pytest.mark.native
@MODELS
def test_probabilities_on_digits_are_calibrated(Model):
    X, y = load_digits(return_X_y=True)
    model = Model(n_prototypes_per_class=2).fit(X[::2], y[::2])
    accuracy, odds = model.score(X[1::2], y[1::2]), model.predict_proba(X[1::2])
    assert accuracy > 0.95 * KNeighborsClassifier().fit(X[::2], y[::2]).score(X[1::2], y[1::2])
    assert odds.max(1).mean() == pytest.approx(accuracy, abs=0.03)
    assert (odds.argmax(1) == model.predict(X[1::2])).all()


def test_probabilities_by_hand(backend, iris):
    y = np.arange(150) // 50
    model = RiemannianSRNG(None, [1, 3, 2], backend=backend).fit(iris, y)
    assert model.prototype_labels_.tolist() == [0, 1, 1, 1, 2, 2]
    squares = cdist(iris, model.prototypes_, "sqeuclidean")
    logs = np.log([squares[:, model.prototype_labels_ == c].min(1) for c in range(3)]).T
    targets = np.eye(3)[y] * (1 - 1 / 152) + 1 / 152 / 3
    power = minimize_scalar(lambda t: -(targets * log_softmax(-t * logs, 1)).sum()).x
    np.testing.assert_allclose(model.predict_proba(iris), softmax(-power * logs, 1), atol=0.005)


@pytest.mark.parametrize("factor", [1e160, 1e-160])
def test_flat_rows_may_be_sparse_and_of_any_magnitude(backend, iris, factor):
    y, model = np.arange(150) // 50, RiemannianSMNG(max_iter=3, backend=backend)
    expected = model.fit(iris, y).predict_proba(iris)
    assert_same_bytes(model.fit(csr_matrix(iris), y).predict_proba(csr_matrix(iris)), expected)
    np.testing.assert_allclose(model.fit(iris * factor, y).predict_proba(iris * factor), expected)


@pytest.mark.parametrize(
    ("counts", "message"), [([1, 2], "2 entries for 3 classes"), ([1, 0, 1], "=0 must be at least")]
)
def test_a_list_of_counts_must_suit_the_classes(backend, iris, counts, message):
    with pytest.raises(ValueError, match=message):
        RiemannianSRNG(None, counts, backend=backend).fit(iris, np.arange(150) // 50)


@pytest.mark.slow
@pytest.mark.native
def test_a_wide_omega_starts_from_the_principal_directions():
    rng = np.random.default_rng(0)
    y = np.arange(300) % 3
    X = (rng.normal(size=(300, 5)) + 2 * np.eye(5)[y]) @ rng.normal(size=(5, 400))
    X += rng.normal(0, 0.1, X.shape)
    options = ref.ClassifierOptions(ref.Space(), "smng", training=ref.Training(1), lr=1e-6)
    omega = assert_parity(ref.classifier_fit, X, y, options).omegas
    axes = np.linalg.svd(X - X.mean(0), full_matrices=False)[2][:5]
    assert omega.shape == (64, 400)
    assert np.linalg.norm(8 * omega @ axes.T, axis=0).min() > 0.999


@pytest.mark.slow
@pytest.mark.native
def test_the_default_epochs_follow_the_shape_of_the_data():
    def epochs(X, space):
        options = ref.ClassifierOptions(space, "smng")
        return len(
            assert_parity(ref.classifier_fit, X, np.arange(len(X)) % 2, options).loss_history
        )

    rng = np.random.default_rng(0)
    assert epochs(rng.normal(size=(30, 21)), ref.Space()) == 30
    assert epochs(rng.normal(size=(20_000, 2)), ref.Space()) == 10
    assert epochs(ref.manifold_random_points(ref.Space("spd", 6), 30, 0), ref.Space("spd", 6)) == 4
