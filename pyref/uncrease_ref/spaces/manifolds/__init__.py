"""SO(n), SPD(n), the Grassmannian, the Poincare ball, the sphere and flat space."""

from uncrease_ref.numeric.checks import check_range
from uncrease_ref.spaces.manifolds.geometry import Geometry
from uncrease_ref.spaces.manifolds.grassmannian import Subspaces
from uncrease_ref.spaces.manifolds.poincare import Poincare
from uncrease_ref.spaces.manifolds.quaternions import Quaternions
from uncrease_ref.spaces.manifolds.rotations import Rotations
from uncrease_ref.spaces.manifolds.spd import Spd
from uncrease_ref.spaces.manifolds.vectors import Flat, UnitSphere
from uncrease_ref.spaces.space import Space

LARGEST_SIDE = 2048  # one such point takes 32 MiB
LARGEST_POINT = LARGEST_SIDE**2


def make_geometry(space: Space) -> Geometry:
    kind, n, k = space.kind, space.n, space.k
    if kind == "rotations":
        check_range("n", n, 2, LARGEST_SIDE)
        return Quaternions() if n == 3 else Rotations(n)
    if kind == "spd":
        check_range("n", n, 1, LARGEST_SIDE)
        return Spd(n)
    if kind == "grassmannian":
        check_range("n", n, 1, LARGEST_POINT)
        check_range("k", k, 1, min(n, LARGEST_POINT // n))
        return Subspaces(n, k)
    if kind == "poincare":
        check_range("d", n, 1, LARGEST_POINT)
        return Poincare(n)
    if kind == "sphere":
        check_range("p", n, 2, LARGEST_POINT)
        return UnitSphere(n)
    if kind == "euclidean" and n:
        check_range("p", n, 1)
        return Flat(n)
    raise ValueError("the space must be a manifold")


def point_shape(space: Space) -> tuple[int, ...]:
    is_matrix = space.kind in ("rotations", "spd", "grassmannian")
    return (space.n, space.k or space.n) if is_matrix else (space.n,)
