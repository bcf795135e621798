"""Rotations, covariance matrices, subspaces, the Poincaré ball, the sphere and Euclidean space.

Every method takes one point or an array of points, and broadcasts like NumPy. Points within 1e-5 of
the manifold are accepted. Any other raises an error that gives its index and the reason.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import uncrease_ref as ref
from uncrease._backend import Runner, require_memory
from uncrease._choices import Backend
from uncrease._io.values import as_floats, as_integer, as_seed
from uncrease_ref import Floats, Mask, make_geometry, point_shape

__all__ = ["SO", "SPD", "Euclidean", "Grassmannian", "HyperbolicPoincare", "Manifold", "Sphere"]


class Manifold:
    """The base class of all manifolds, for type annotations and ``isinstance``.

    Every method takes one point or an array of points, and tolerates errors of up to 1e-5 in their
    entries.

    Parameters
    ----------
    space : uncrease_ref.Space
        The description of the manifold that is passed to the backends.
    backend : {"auto", "native", "reference"}
        The backend for this object's methods. An estimator that is given the manifold uses its own.
    n_threads : int or None
        The number of threads for this object's methods.
    """

    def __init__(self, space: ref.Space, backend: Backend, n_threads: int | None) -> None:
        self._name = make_geometry(space).name
        self.space = space
        self.backend = backend
        self.n_threads = n_threads

    @property
    def point_shape(self) -> tuple[int, ...]:
        """The shape of one point, and of one tangent vector."""
        return point_shape(self.space)

    def distance(self, p: ArrayLike, q: ArrayLike) -> Floats:
        """Compute the geodesic distance from p to q.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or an array of points. Leading dimensions broadcast as in NumPy.
        q : array-like of shape (...) + point_shape
            The other points.

        Returns
        -------
        float or ndarray
            One value for each pair.
        """
        return self._paired(ref.manifold_distance, p, "q", q, ())

    def log(self, p: ArrayLike, q: ArrayLike) -> Floats:
        """Compute the logarithmic map: the tangent vector at p that leads to q.

        If there are several shortest geodesics, the same one is always chosen.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or an array of points. Leading dimensions broadcast as in NumPy.
        q : array-like of shape (...) + point_shape
            The other points.

        Returns
        -------
        ndarray of shape (...) + point_shape
            The tangent vectors, whose norms are the geodesic distances.
        """
        return self._paired(ref.manifold_log, p, "q", q, self.point_shape)

    def exp(self, p: ArrayLike, v: ArrayLike) -> Floats:
        """Compute the exponential map: the point reached from p along the tangent vector v.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or an array of points. Leading dimensions broadcast as in NumPy.
        v : array-like of shape (...) + point_shape
            Tangent vectors at p, in the form that `log` returns.

        Returns
        -------
        ndarray of shape (...) + point_shape
            The points.
        """
        return self._paired(ref.manifold_exp, p, "v", v, self.point_shape)

    def norm(self, p: ArrayLike, v: ArrayLike) -> Floats:
        """Compute the norm of the tangent vector v at p.

        ``norm(p, log(p, q))`` equals ``distance(p, q)``.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or an array of points. Leading dimensions broadcast as in NumPy.
        v : array-like of shape (...) + point_shape
            Tangent vectors at p, in the form that `log` returns.

        Returns
        -------
        float or ndarray
            One value for each pair.
        """
        return self._paired(ref.manifold_norm, p, "v", v, ())

    def project(self, X: ArrayLike) -> Floats:
        """Project each item of X to the nearest point of the manifold.

        Parameters
        ----------
        X : array-like of shape (...) + point_shape
            One candidate point or an array of them.

        Returns
        -------
        ndarray of shape (...) + point_shape
            The points.
        """
        rows = self._rows("X", X)
        points = self._run(ref.manifold_project, rows.reshape(-1, rows.shape[-1]))
        return points.reshape(rows.shape[:-1] + self.point_shape)

    def belongs(self, X: ArrayLike) -> Mask:
        """Return whether each item of X is a point of the manifold, within the tolerance.

        Parameters
        ----------
        X : array-like of shape (...) + point_shape
            One candidate point or an array of them.

        Returns
        -------
        ndarray of bool
            One flag for each item.
        """
        rows = self._rows("X", X)
        flags = self._run(ref.manifold_belongs, rows.reshape(-1, rows.shape[-1]))
        belongs: Mask = flags.reshape(rows.shape[:-1]) == 1
        return belongs

    def mean(self, X: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """Compute the Fréchet (Karcher) mean, which minimises the weighted squared distances.

        On a compact manifold, widely spread points can have several local minima. The result is
        then the one reached by starting from the most central of a few candidate points.

        Parameters
        ----------
        X : array-like of shape (n,) + point_shape
            The points.
        weights : array-like of shape (n,), optional
            The weight of each point. By default, all points have the same weight.

        Returns
        -------
        ndarray of shape point_shape
            The mean.

        Examples
        --------
        >>> SPD(1).mean([[[1]], [[100]]]).round(9).tolist()
        [[10.0]]
        """
        rows = self._rows("X", X)
        shares = None if weights is None else as_floats("weights", weights)
        if rows.ndim != 2 or (shares is not None and shares.ndim != 1):
            raise ValueError(f"mean needs a list of points of {self}, and a 1-D list of weights")
        return self._run(ref.manifold_mean, rows, shares).reshape(self.point_shape)

    def random_points(self, count: int, seed: int = 0) -> Floats:
        """Draw random points.

        They are uniform on a compact manifold, and otherwise normally distributed around the
        identity matrix or the origin.

        Parameters
        ----------
        count : int
            The number of points.
        seed : int, default=0
            The random seed. The same seed gives the same points on every platform.

        Returns
        -------
        ndarray of shape (count,) + point_shape
            The points.
        """
        count = as_integer("count", count)
        require_memory(2 * count * math.prod(self.point_shape), f"count={count}")
        points = self._run(ref.manifold_random_points, count, as_seed("seed", seed))
        return points.reshape(count, *self.point_shape)

    def _run(self, function: Callable[..., Any], *arguments: Any) -> Floats:
        result: Floats = Runner(self.backend, self.n_threads)(function, self.space, *arguments)
        return result

    def _rows(self, name: str, values: ArrayLike) -> Floats:
        """Flatten each point, and keep the leading dimensions."""
        array, shape = as_floats(name, values), self.point_shape
        if array.shape[-len(shape) :] == shape:
            return array.reshape(*array.shape[: -len(shape)], math.prod(shape))
        if array.shape[-1:] == (math.prod(shape),):
            return array
        raise ValueError(f"{name} has shape {array.shape}, but a point of {self} has shape {shape}")

    def _paired(
        self,
        function: Callable[..., Any],
        p: ArrayLike,
        name: str,
        other: ArrayLike,
        item_shape: tuple[int, ...],
    ) -> Floats:
        pair = self._rows("p", p), self._rows(name, other)
        try:
            shape = np.broadcast_shapes(*(rows.shape for rows in pair))
        except ValueError:
            stacks = " and ".join(str(rows.shape[:-1]) for rows in pair)
            raise ValueError(
                f"p and {name} have leading shapes {stacks}, which do not broadcast"
            ) from None
        require_memory(4 * math.prod(shape), f"broadcasting the points to the shape {shape[:-1]}")
        stacks_of_rows = [
            (rows if rows.size == shape[-1] else np.broadcast_to(rows, shape)).reshape(
                -1, shape[-1]
            )
            for rows in pair
        ]
        return self._run(function, *stacks_of_rows).reshape(shape[:-1] + item_shape)[()]

    def __repr__(self) -> str:
        return self._name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Manifold) and self.space == other.space

    def __hash__(self) -> int:
        return hash(self.space)


class SO(Manifold):
    """Rotations of n-dimensional space, as n x n matrices.

    The distance is ‖log(RᵀS)‖_F / √2, which in SO(3) is the rotation angle. A tangent vector at R
    is a skew-symmetric matrix v, with ``exp(R, v) = R @ expm(v)``.

    Parameters
    ----------
    n : int
        The size of the matrices, from 2 to 2,048.
    backend : {"auto", "native", "reference"}, default="auto"
        The backend for this object's methods. The results are bit-identical on both. An estimator
        that is given the manifold uses its own backend.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Examples
    --------
    >>> round(float(SO(3).distance(np.eye(3), np.diag([1, -1, -1]))), 6)
    3.141593
    """

    def __init__(self, n: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("rotations", as_integer("n", n)), backend, n_threads)


class SPD(Manifold):
    """Symmetric positive definite n x n matrices, such as covariances.

    The distance is the affine-invariant ‖log(A^-½ B A^-½)‖_F. A tangent vector is a symmetric
    matrix.

    Parameters
    ----------
    n : int
        The size of the matrices, up to 2,048.
    backend : {"auto", "native", "reference"}, default="auto"
        The backend for this object's methods. The results are bit-identical on both. An estimator
        that is given the manifold uses its own backend.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Examples
    --------
    >>> round(float(SPD(2).distance(np.eye(2), np.diag([1e-6, 1e6]))), 7)
    19.5380824
    """

    def __init__(self, n: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("spd", as_integer("n", n)), backend, n_threads)


class Grassmannian(Manifold):
    """The k-dimensional subspaces of n-dimensional space, as n x k orthonormal bases.

    The distance is the 2-norm of the principal angles. A tangent vector at P is an n x k matrix v
    with ``P.T @ v = 0``.

    Parameters
    ----------
    n : int
        The dimension of the ambient space.
    k : int
        The dimension of the subspaces.
    backend : {"auto", "native", "reference"}, default="auto"
        The backend for this object's methods. The results are bit-identical on both. An estimator
        that is given the manifold uses its own backend.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Examples
    --------
    >>> round(float(Grassmannian(2, 1).distance([[1], [0]], [[0], [1]])), 6)
    1.570796
    """

    def __init__(
        self, n: int, k: int, *, backend: Backend = "auto", n_threads: int | None = None
    ) -> None:
        space = ref.Space("grassmannian", as_integer("n", n), as_integer("k", k))
        super().__init__(space, backend, n_threads)


class HyperbolicPoincare(Manifold):
    """Hyperbolic space of curvature -1, as the open unit ball in d dimensions.

    The distance is arcosh(1 + 2‖x-y‖² / ((1-‖x‖²)(1-‖y‖²))). Any vector is a tangent vector.

    Parameters
    ----------
    d : int
        The dimension.
    backend : {"auto", "native", "reference"}, default="auto"
        The backend for this object's methods. The results are bit-identical on both. An estimator
        that is given the manifold uses its own backend.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Examples
    --------
    >>> round(float(HyperbolicPoincare(2).distance([0, 0], [0.5, 0])), 6)
    1.098612
    """

    def __init__(self, d: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("poincare", as_integer("d", d)), backend, n_threads)


class Sphere(Manifold):
    """Unit vectors of p entries, such as directions.

    The distance is the angle between them. A tangent vector v at x satisfies ``x @ v = 0``.

    Parameters
    ----------
    p : int
        The number of entries.
    backend : {"auto", "native", "reference"}, default="auto"
        The backend for this object's methods. The results are bit-identical on both. An estimator
        that is given the manifold uses its own backend.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Examples
    --------
    >>> round(float(Sphere(3).distance([1, 0, 0], [0, 1, 0])), 6)
    1.570796
    """

    def __init__(self, p: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("sphere", as_integer("p", p)), backend, n_threads)


class Euclidean(Manifold):
    """Euclidean space of p dimensions, for code that is written for any manifold.

    As an estimator's metric, it acts like ``"euclidean"`` but requires exactly p columns.

    Parameters
    ----------
    p : int
        The dimension.
    backend : {"auto", "native", "reference"}, default="auto"
        The backend for this object's methods. The results are bit-identical on both. An estimator
        that is given the manifold uses its own backend.
    n_threads : int, optional
        The number of threads. None or -1 uses all cores available to the process, and -2 all but
        one. Results do not depend on it.

    Examples
    --------
    >>> float(Euclidean(2).distance([0, 0], [3, 4]))
    5.0
    """

    def __init__(self, p: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        ref.check_range("p", as_integer("p", p), 1)
        super().__init__(ref.Space("euclidean", int(p)), backend, n_threads)


def manifold_of(space: ref.Space) -> Manifold:
    """Return the manifold that a Space describes."""
    if space.kind == "grassmannian":
        return Grassmannian(space.n, space.k)
    kinds: dict[str, Callable[[int], Manifold]] = {
        "rotations": SO,
        "spd": SPD,
        "poincare": HyperbolicPoincare,
        "sphere": Sphere,
        "euclidean": Euclidean,
    }
    return kinds[space.kind](space.n)
