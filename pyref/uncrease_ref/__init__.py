"""The NumPy reference of uncrease: the plain definition of every native function.

``uncrease._native`` exports the same functions with the same signatures, returns the same record
types, and gives the same bytes. Arguments are C-ordered float64 and int64 arrays; the ``uncrease``
package converts what users bring.
"""

from uncrease_ref.embedding.extension import Extension
from uncrease_ref.embedding.isomap import (
    IsomapModel,
    IsomapOptions,
    intrinsic_geodesic_embedding,
    isomap_fit,
    isomap_geodesics,
    isomap_transform,
)
from uncrease_ref.embedding.mds import Mds, classical_mds
from uncrease_ref.graph.geodesics import landmark_geodesics
from uncrease_ref.graph.landmarks import farthest_point_landmarks
from uncrease_ref.graph.neighbor_graph import Graph, knn_graph
from uncrease_ref.numeric.dense_eigen import Eigenpairs
from uncrease_ref.numeric.elementary import (
    portable_atan2,
    portable_cos,
    portable_exp,
    portable_log,
    portable_log1p,
    portable_sin,
)
from uncrease_ref.numeric.execution import Execution, simd_levels
from uncrease_ref.numeric.random import random_normal, random_sample, random_uniform
from uncrease_ref.numeric.top_eigen import top_eigenpairs
from uncrease_ref.spaces.nearest import Nearest, nearest_points
from uncrease_ref.spaces.space import Space

__all__ = [
    "Eigenpairs",
    "Execution",
    "Extension",
    "Graph",
    "IsomapModel",
    "IsomapOptions",
    "Mds",
    "Nearest",
    "Space",
    "classical_mds",
    "farthest_point_landmarks",
    "intrinsic_geodesic_embedding",
    "isomap_fit",
    "isomap_geodesics",
    "isomap_transform",
    "knn_graph",
    "landmark_geodesics",
    "nearest_points",
    "portable_atan2",
    "portable_cos",
    "portable_exp",
    "portable_log",
    "portable_log1p",
    "portable_sin",
    "random_normal",
    "random_sample",
    "random_uniform",
    "simd_levels",
    "top_eigenpairs",
]
