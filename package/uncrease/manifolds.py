"""Rotations, covariances, subspaces, the Poincaré ball, the sphere and flat space.

Every method takes one point or a stack of them, and broadcasts stacks like NumPy. Points within
1e-5 of the manifold are accepted; others are refused with their index and the reason.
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
    """The base of all manifolds, for annotations and ``isinstance``.

    Every method takes one point or a stack of them, and accepts entries that are off by up to 1e-5.

    Parameters
    ----------
    space : uncrease_ref.Space
        The manifold as the backends know it.
    backend : {"auto", "native", "reference"}
        For the methods here. A model that is given the manifold uses its own.
    n_threads : int or None
        Likewise.
    """

    def __init__(self, space: ref.Space, backend: Backend, n_threads: int | None) -> None:
        self._name = make_geometry(space).name
        self.space = space
        self.backend = backend
        self.n_threads = n_threads

    @property
    def point_shape(self) -> tuple[int, ...]:
        """The shape of one point, and of one tangent."""
        return point_shape(self.space)

    def distance(self, p: ArrayLike, q: ArrayLike) -> Floats:
        """Measure the geodesic distance from p to q.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or a stack. Stacks broadcast as in NumPy.
        q : array-like of shape (...) + point_shape
            The other points.

        Returns
        -------
        float or ndarray
            One for each pair.
        """
        return self._paired(ref.manifold_distance, p, "q", q, ())

    def log(self, p: ArrayLike, q: ArrayLike) -> Floats:
        """Give the tangent at p that leads to q; where several are shortest, a fixed one.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or a stack. Stacks broadcast as in NumPy.
        q : array-like of shape (...) + point_shape
            The other points.

        Returns
        -------
        ndarray of shape (...) + point_shape
            The tangents, whose norms are the distances.
        """
        return self._paired(ref.manifold_log, p, "q", q, self.point_shape)

    def exp(self, p: ArrayLike, v: ArrayLike) -> Floats:
        """Give the point reached from p along the tangent v.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or a stack. Stacks broadcast as in NumPy.
        v : array-like of shape (...) + point_shape
            Tangents at p, in the form that `log` gives.

        Returns
        -------
        ndarray of shape (...) + point_shape
            The points.
        """
        return self._paired(ref.manifold_exp, p, "v", v, self.point_shape)

    def norm(self, p: ArrayLike, v: ArrayLike) -> Floats:
        """Measure the tangent v at p: ``norm(p, log(p, q))`` is ``distance(p, q)``.

        Parameters
        ----------
        p : array-like of shape (...) + point_shape
            One point or a stack. Stacks broadcast as in NumPy.
        v : array-like of shape (...) + point_shape
            Tangents at p, in the form that `log` gives.

        Returns
        -------
        float or ndarray
            One for each pair.
        """
        return self._paired(ref.manifold_norm, p, "v", v, ())

    def project(self, X: ArrayLike) -> Floats:
        """Give the nearest point of the manifold to each item of X.

        Parameters
        ----------
        X : array-like of shape (...) + point_shape
            One item or a stack.

        Returns
        -------
        ndarray of shape (...) + point_shape
            The points.
        """
        rows = self._rows("X", X)
        points = self._run(ref.manifold_project, rows.reshape(-1, rows.shape[-1]))
        return points.reshape(rows.shape[:-1] + self.point_shape)

    def belongs(self, X: ArrayLike) -> Mask:
        """Tell which items of X would be accepted as points.

        Parameters
        ----------
        X : array-like of shape (...) + point_shape
            One item or a stack.

        Returns
        -------
        ndarray of bool
            One for each item.
        """
        rows = self._rows("X", X)
        flags = self._run(ref.manifold_belongs, rows.reshape(-1, rows.shape[-1]))
        belongs: Mask = flags.reshape(rows.shape[:-1]) == 1
        return belongs

    def mean(self, X: ArrayLike, weights: ArrayLike | None = None) -> Floats:
        """Give the point of least weighted squared distance from the points of X.

        On a compact manifold, points that are spread widely can have several such minima. It is
        then the one that the most central of a few points leads to.

        Parameters
        ----------
        X : array-like of shape (n,) + point_shape
            The points.
        weights : array-like of shape (n,), optional
            By default, all are equal.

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
            raise ValueError(
                f"mean needs one stack of points of {self}, and a flat list of weights"
            )
        return self._run(ref.manifold_mean, rows, shares).reshape(self.point_shape)

    def random_points(self, count: int, seed: int = 0) -> Floats:
        """Draw points: uniform on a compact manifold, else normal around I or 0.

        Parameters
        ----------
        count : int
            How many.
        seed : int, default=0
            The same seed gives the same points everywhere.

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
        """Flatten each item, and keep the shape of the stack."""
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
            raise ValueError(f"p and {name} are stacks of {stacks}, which do not pair up") from None
        require_memory(4 * math.prod(shape), f"pairing stacks to the shape {shape[:-1]}")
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

    The distance is ‖log(RᵀS)‖_F / √2: the rotation angle in SO(3). A tangent at R is a skew matrix
    v, with ``exp(R, v) = R @ expm(v)``.

    Parameters
    ----------
    n : int
        The side of the matrices, from 2 to 2,048.
    backend : {"auto", "native", "reference"}, default="auto"
        For the methods here, which give the same bits on both. A model that is given the manifold
        uses its own.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Examples
    --------
    >>> round(float(SO(3).distance(np.eye(3), np.diag([1, -1, -1]))), 6)
    3.141593
    """

    def __init__(self, n: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("rotations", as_integer("n", n)), backend, n_threads)


class SPD(Manifold):
    """Symmetric positive definite n x n matrices, such as covariances.

    The distance is the affine-invariant ‖log(A^-½ B A^-½)‖_F. A tangent is a symmetric matrix.

    Parameters
    ----------
    n : int
        The side of the matrices, up to 2,048.
    backend : {"auto", "native", "reference"}, default="auto"
        For the methods here, which give the same bits on both. A model that is given the manifold
        uses its own.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Examples
    --------
    >>> round(float(SPD(2).distance(np.eye(2), np.diag([1e-6, 1e6]))), 7)
    19.5380824
    """

    def __init__(self, n: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("spd", as_integer("n", n)), backend, n_threads)


class Grassmannian(Manifold):
    """The k-dimensional subspaces of n-dimensional space, as n x k orthonormal bases.

    The distance is the 2-norm of the principal angles. A tangent at P is an n x k matrix v with
    ``P.T @ v = 0``.

    Parameters
    ----------
    n : int
        The dimension of the whole space.
    k : int
        That of the subspaces.
    backend : {"auto", "native", "reference"}, default="auto"
        For the methods here, which give the same bits on both. A model that is given the manifold
        uses its own.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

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

    The distance is arcosh(1 + 2‖x-y‖² / ((1-‖x‖²)(1-‖y‖²))). A tangent is any vector.

    Parameters
    ----------
    d : int
        The dimension.
    backend : {"auto", "native", "reference"}, default="auto"
        For the methods here, which give the same bits on both. A model that is given the manifold
        uses its own.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Examples
    --------
    >>> round(float(HyperbolicPoincare(2).distance([0, 0], [0.5, 0])), 6)
    1.098612
    """

    def __init__(self, d: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("poincare", as_integer("d", d)), backend, n_threads)


class Sphere(Manifold):
    """Unit vectors of p entries, such as directions.

    The distance is the angle between them. A tangent at x is a vector v with ``x @ v = 0``.

    Parameters
    ----------
    p : int
        The number of entries.
    backend : {"auto", "native", "reference"}, default="auto"
        For the methods here, which give the same bits on both. A model that is given the manifold
        uses its own.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Examples
    --------
    >>> round(float(Sphere(3).distance([1, 0, 0], [0, 1, 0])), 6)
    1.570796
    """

    def __init__(self, p: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        super().__init__(ref.Space("sphere", as_integer("p", p)), backend, n_threads)


class Euclidean(Manifold):
    """Flat space of p dimensions, for code that is written for any manifold.

    As a model's metric it is ``"euclidean"``, held to p columns.

    Parameters
    ----------
    p : int
        The dimension.
    backend : {"auto", "native", "reference"}, default="auto"
        For the methods here, which give the same bits on both. A model that is given the manifold
        uses its own.
    n_threads : int, optional
        By default, or with -1, all cores that the process may use; -2 is all but one. It changes no
        bit of any result.

    Examples
    --------
    >>> float(Euclidean(2).distance([0, 0], [3, 4]))
    5.0
    """

    def __init__(self, p: int, *, backend: Backend = "auto", n_threads: int | None = None) -> None:
        ref.check_range("p", as_integer("p", p), 1)
        super().__init__(ref.Space("euclidean", int(p)), backend, n_threads)


def manifold_of(space: ref.Space) -> Manifold:
    """Give the manifold whose ``space`` this is."""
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
