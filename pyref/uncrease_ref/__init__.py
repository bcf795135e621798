"""The NumPy reference of uncrease: the plain definition of every native function.

``uncrease._native`` exports the same functions with the same signatures, returns the same record
types, and gives the same bytes. Arguments are C-ordered float64 and int64 arrays; the ``uncrease``
package converts what users bring.
"""

from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.extension import Extension
from uncrease_ref.embedding.isomap import (
    IsomapOptions,
    embed_graph,
    intrinsic_geodesic_embedding,
    isomap_fit,
    isomap_fit_graph,
)
from uncrease_ref.embedding.isomap_model import IsomapModel, isomap_geodesics, isomap_graph
from uncrease_ref.embedding.mds import Mds, classical_mds
from uncrease_ref.embedding.projector import (
    IsomapProjector,
    isomap_inverse_transform,
    isomap_transform,
    isomap_transform_graph,
)
from uncrease_ref.embedding.seeds import Race, intrinsic_seed, pca_seed, race_seeds
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.geodesics import landmark_geodesics
from uncrease_ref.graph.landmarks import farthest_point_landmarks
from uncrease_ref.graph.neighbor_graph import knn_graph
from uncrease_ref.graph.supplied_graph import undirected_graph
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
from uncrease_ref.prototypes.assignment import (
    nearest_prototypes,
    prototype_distances,
    quantization_error,
)
from uncrease_ref.prototypes.classifier_loss import Classifier, Gradient
from uncrease_ref.prototypes.classifiers import (
    ClassifierOptions,
    classifier_fit,
    classifier_gradient,
    classifier_relevances,
    classifier_scores,
)
from uncrease_ref.prototypes.grid import (
    Grid,
    grid_edges,
    grid_positions,
    topographic_error,
    u_matrix,
)
from uncrease_ref.prototypes.growing_gas import (
    GrowingModel,
    GrowingOptions,
    growing_gas_fit,
    growing_gas_resume,
)
from uncrease_ref.prototypes.map_start import MapOptions, MapStart, map_start
from uncrease_ref.prototypes.neural_gas import (
    GasModel,
    GasOptions,
    neural_gas_fit,
    neural_gas_resume,
)
from uncrease_ref.prototypes.schedule import schedule_value
from uncrease_ref.prototypes.som import MapModel, map_fit, map_resume, map_winners
from uncrease_ref.prototypes.training import Training
from uncrease_ref.spaces.manifolds.operations import (
    manifold_belongs,
    manifold_distance,
    manifold_exp,
    manifold_log,
    manifold_norm,
    manifold_project,
    manifold_random_points,
)
from uncrease_ref.spaces.nearest import Nearest, nearest_points
from uncrease_ref.spaces.space import Space

__all__ = [
    "Chart",
    "Classifier",
    "ClassifierOptions",
    "Eigenpairs",
    "Execution",
    "Extension",
    "GasModel",
    "GasOptions",
    "Gradient",
    "Graph",
    "Grid",
    "GrowingModel",
    "GrowingOptions",
    "IsomapModel",
    "IsomapOptions",
    "IsomapProjector",
    "MapModel",
    "MapOptions",
    "MapStart",
    "Mds",
    "Nearest",
    "Race",
    "Space",
    "Training",
    "classical_mds",
    "classifier_fit",
    "classifier_gradient",
    "classifier_relevances",
    "classifier_scores",
    "embed_graph",
    "farthest_point_landmarks",
    "grid_edges",
    "grid_positions",
    "growing_gas_fit",
    "growing_gas_resume",
    "intrinsic_geodesic_embedding",
    "intrinsic_seed",
    "isomap_fit",
    "isomap_fit_graph",
    "isomap_geodesics",
    "isomap_graph",
    "isomap_inverse_transform",
    "isomap_transform",
    "isomap_transform_graph",
    "knn_graph",
    "landmark_geodesics",
    "manifold_belongs",
    "manifold_distance",
    "manifold_exp",
    "manifold_log",
    "manifold_norm",
    "manifold_project",
    "manifold_random_points",
    "map_fit",
    "map_resume",
    "map_start",
    "map_winners",
    "nearest_points",
    "nearest_prototypes",
    "neural_gas_fit",
    "neural_gas_resume",
    "pca_seed",
    "portable_atan2",
    "portable_cos",
    "portable_exp",
    "portable_log",
    "portable_log1p",
    "portable_sin",
    "prototype_distances",
    "quantization_error",
    "race_seeds",
    "random_normal",
    "random_sample",
    "random_uniform",
    "schedule_value",
    "simd_levels",
    "top_eigenpairs",
    "topographic_error",
    "u_matrix",
    "undirected_graph",
]
