"""The NumPy reference of uncrease: the plain definition of every native function.

``uncrease._native`` exports the functions in ``__all__`` with the same signatures, returns the same
record types, and gives the same bytes. Arguments are C-ordered float64 and int64 arrays; the
``uncrease`` package converts what users bring. The other names here are types, limits and checks
that the package shares.
"""

from uncrease_ref.clusters.clustering import ClusteringModel, ClusteringOptions, clustering_fit
from uncrease_ref.clusters.cuts import NO_STRENGTH, ClusterTree, cut_tree
from uncrease_ref.clusters.prediction import (
    Assignment,
    clustering_predict,
    clustering_predict_graph,
)
from uncrease_ref.embedding.charts import Chart
from uncrease_ref.embedding.extension import Extension
from uncrease_ref.embedding.isomap import (
    embed_graph,
    intrinsic_geodesic_embedding,
    isomap_fit,
)
from uncrease_ref.embedding.isomap_model import (
    IsomapModel,
    IsomapOptions,
    isomap_geodesics,
    isomap_graph,
)
from uncrease_ref.embedding.landmark_embedding import default_landmarks as default_landmarks
from uncrease_ref.embedding.layout.fit import neighbor_fit
from uncrease_ref.embedding.layout.neighbor_embedding import NeighborModel, NeighborOptions
from uncrease_ref.embedding.layout.placing import NeighborProjector, neighbor_transform
from uncrease_ref.embedding.mds import Mds, classical_mds
from uncrease_ref.embedding.nodes import default_neighbors as default_neighbors
from uncrease_ref.embedding.projector import (
    IsomapProjector,
    isomap_inverse_transform,
    isomap_transform,
    isomap_transform_graph,
)
from uncrease_ref.embedding.seeds import Race, intrinsic_seed, pca_seed, race_seeds
from uncrease_ref.graph.connected import knn_graph
from uncrease_ref.graph.edges import Graph
from uncrease_ref.graph.landmarks import farthest_point_landmarks
from uncrease_ref.graph.left_out import LeftOut
from uncrease_ref.graph.neighbor_graph import (
    NeighborGraph,
    neighbor_graph,
    neighbor_lists,
    supplied_graph,
)
from uncrease_ref.graph.paths.geodesics import landmark_geodesics
from uncrease_ref.graph.supplied_graph import undirected_graph
from uncrease_ref.numeric.arrays import Floats as Floats
from uncrease_ref.numeric.arrays import Indices as Indices
from uncrease_ref.numeric.arrays import Mask as Mask
from uncrease_ref.numeric.checks import LEAST_WEIGHT as LEAST_WEIGHT
from uncrease_ref.numeric.checks import MAX_COUNT as MAX_COUNT
from uncrease_ref.numeric.checks import check_finite as check_finite
from uncrease_ref.numeric.checks import check_indices as check_indices
from uncrease_ref.numeric.checks import check_not_empty as check_not_empty
from uncrease_ref.numeric.checks import check_positive as check_positive
from uncrease_ref.numeric.checks import check_range as check_range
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
from uncrease_ref.numeric.samples import Cells as Cells
from uncrease_ref.numeric.samples import Samples as Samples
from uncrease_ref.numeric.samples import Sparse, Weighted
from uncrease_ref.numeric.scaling import safe_scale as safe_scale
from uncrease_ref.numeric.scaling import unit_scale as unit_scale
from uncrease_ref.numeric.sums import ROW_BLOCK as ROW_BLOCK
from uncrease_ref.numeric.sums import cross_product as cross_product
from uncrease_ref.numeric.sums import tree_sum as tree_sum
from uncrease_ref.numeric.top_eigen import top_eigenpairs
from uncrease_ref.prototypes.classifiers.gradient import classifier_gradient
from uncrease_ref.prototypes.classifiers.loss import (
    Classifier,
    Gradient,
)
from uncrease_ref.prototypes.classifiers.loss import count_omegas as count_omegas
from uncrease_ref.prototypes.classifiers.loss import geometry_for as geometry_for
from uncrease_ref.prototypes.classifiers.prediction import (
    classifier_probabilities,
    classifier_relevances,
    classifier_scores,
)
from uncrease_ref.prototypes.classifiers.start import ClassifierOptions
from uncrease_ref.prototypes.classifiers.start import default_rank as default_rank
from uncrease_ref.prototypes.classifiers.training import classifier_fit
from uncrease_ref.prototypes.clusters.labels import label_prototypes
from uncrease_ref.prototypes.clusters.tree import cluster_prototypes, cluster_tree
from uncrease_ref.prototypes.engine.assignment import (
    imputed_cells,
    nearest_prototypes,
    prototype_distances,
    quantization_error,
)
from uncrease_ref.prototypes.engine.coupling import Coupling
from uncrease_ref.prototypes.engine.epoch import (
    Accumulator,
    EpochResult,
    EpochState,
    Rounding,
    accumulate,
    apply,
    epoch_result,
    epoch_state,
)
from uncrease_ref.prototypes.engine.lattice import Grid, grid_edges, grid_positions
from uncrease_ref.prototypes.engine.outlier_weights import OutlierRule
from uncrease_ref.prototypes.engine.population import Census, Drawn, RemoteRows, census, draw_rows
from uncrease_ref.prototypes.engine.schedule import schedule_value
from uncrease_ref.prototypes.engine.statistics import Statistics, merge
from uncrease_ref.prototypes.engine.training import Training
from uncrease_ref.prototypes.gases.growing_gas import (
    GrowingModel,
    GrowingOptions,
    growing_gas_fit,
    growing_gas_resume,
)
from uncrease_ref.prototypes.gases.neural_gas import (
    GasModel,
    GasOptions,
    neural_gas_fit,
    neural_gas_fit_remote,
    neural_gas_resume,
)
from uncrease_ref.prototypes.maps.diagnostics import map_winners, topographic_error, u_matrix
from uncrease_ref.prototypes.maps.som import MapModel, map_fit, map_fit_remote, map_resume
from uncrease_ref.prototypes.maps.start import MapOptions, MapStart, map_start
from uncrease_ref.search.nearest_points import Nearest, nearest_points
from uncrease_ref.shape.dimension import CLEAR_GAP as CLEAR_GAP
from uncrease_ref.shape.persistence import persistent_loops
from uncrease_ref.shape.shape import Shape, ShapeEvidence, ShapeOptions, find_shape
from uncrease_ref.shape.shape import chart_of as chart_of
from uncrease_ref.spaces.boundary import check_space as check_space
from uncrease_ref.spaces.columns import column_scales
from uncrease_ref.spaces.columns import deviations as deviations
from uncrease_ref.spaces.manifolds import make_geometry as make_geometry
from uncrease_ref.spaces.manifolds import point_shape as point_shape
from uncrease_ref.spaces.manifolds.mean import manifold_mean
from uncrease_ref.spaces.manifolds.operations import (
    manifold_belongs,
    manifold_distance,
    manifold_exp,
    manifold_log,
    manifold_norm,
    manifold_project,
    manifold_random_points,
)
from uncrease_ref.spaces.metrics import FLAT_METRICS as FLAT_METRICS
from uncrease_ref.spaces.outliers import typical_distance as typical_distance
from uncrease_ref.spaces.space import Space

__all__ = [
    "NO_STRENGTH",
    "Accumulator",
    "Assignment",
    "Census",
    "Chart",
    "Classifier",
    "ClassifierOptions",
    "ClusterTree",
    "ClusteringModel",
    "ClusteringOptions",
    "Coupling",
    "Drawn",
    "Eigenpairs",
    "EpochResult",
    "EpochState",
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
    "LeftOut",
    "MapModel",
    "MapOptions",
    "MapStart",
    "Mds",
    "Nearest",
    "NeighborGraph",
    "NeighborModel",
    "NeighborOptions",
    "NeighborProjector",
    "OutlierRule",
    "Race",
    "RemoteRows",
    "Rounding",
    "Shape",
    "ShapeEvidence",
    "ShapeOptions",
    "Space",
    "Sparse",
    "Statistics",
    "Training",
    "Weighted",
    "accumulate",
    "apply",
    "census",
    "classical_mds",
    "classifier_fit",
    "classifier_gradient",
    "classifier_probabilities",
    "classifier_relevances",
    "classifier_scores",
    "cluster_prototypes",
    "cluster_tree",
    "clustering_fit",
    "clustering_predict",
    "clustering_predict_graph",
    "column_scales",
    "cut_tree",
    "draw_rows",
    "embed_graph",
    "epoch_result",
    "epoch_state",
    "farthest_point_landmarks",
    "find_shape",
    "grid_edges",
    "grid_positions",
    "growing_gas_fit",
    "growing_gas_resume",
    "imputed_cells",
    "intrinsic_geodesic_embedding",
    "intrinsic_seed",
    "isomap_fit",
    "isomap_geodesics",
    "isomap_graph",
    "isomap_inverse_transform",
    "isomap_transform",
    "isomap_transform_graph",
    "knn_graph",
    "label_prototypes",
    "landmark_geodesics",
    "manifold_belongs",
    "manifold_distance",
    "manifold_exp",
    "manifold_log",
    "manifold_mean",
    "manifold_norm",
    "manifold_project",
    "manifold_random_points",
    "map_fit",
    "map_fit_remote",
    "map_resume",
    "map_start",
    "map_winners",
    "merge",
    "nearest_points",
    "nearest_prototypes",
    "neighbor_fit",
    "neighbor_graph",
    "neighbor_lists",
    "neighbor_transform",
    "neural_gas_fit",
    "neural_gas_fit_remote",
    "neural_gas_resume",
    "pca_seed",
    "persistent_loops",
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
    "supplied_graph",
    "top_eigenpairs",
    "topographic_error",
    "u_matrix",
    "undirected_graph",
]
