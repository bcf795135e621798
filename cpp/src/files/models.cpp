// Builds each kind of model from a file's values, and checks that its parts fit together.
#include <algorithm>

#include "embedding/isomap_model.hpp"
#include "files/saved.hpp"
#include "graph/supplied_graph.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/edges.hpp"
#include "prototypes/engine/epoch.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/gases/growing_gas.hpp"
#include "uncrease/files.hpp"

namespace uncrease {
namespace detail {
namespace {

Execution one_thread() { return {1, "", {}}; }

void check_length(const char* name, Index length, Index expected) {
  if (length != expected) refuse(name, " has the length ", length, ", and not ", expected);
}

Space space_of(Saved record) {
  Space space{{record["kind"].text()}, record["n"].integer(), record["k"].integer()};
  if (!record["divisors"].is_null()) space.divisors = record["divisors"].reals();
  space.ignore_missing = record["ignore_missing"].flag();
  return space;
}

// Prototype models keep their metric among their parameters, and their divisors in their state.
Space prototype_space(Saved parameters, Saved state) {
  const Saved metric = parameters[parameters.has("manifold") ? "manifold" : "metric"];
  Space space = metric.is_record() ? space_of(metric) : Space{{metric.text()}};
  Vector divisors = state["scale_"].reals();
  check_length("scale_", size_of(divisors), state["n_features_in_"].integer());
  if (std::count(divisors.begin(), divisors.end(), 1.0) < size_of(divisors))
    space.divisors = std::move(divisors);
  space.ignore_missing =
      parameters.has("missing") && parameters["missing"].choice<bool>({"error", "ignore"});
  return space;
}

template <class Model>
Model prototype_model(Saved parameters, Saved state) {
  Model model;
  model.space = prototype_space(parameters, state);
  model.prototypes = state["prototypes_"].matrix();
  model.labels = state["labels_"].indices();
  model.loss_history = state["loss_history_"].reals();
  check_not_empty("prototypes_", model.prototypes);
  check_columns("prototypes_", model.prototypes, state["n_features_in_"].integer());
  check_indices("labels_", model.labels, model.prototypes.rows);
  const MatrixView first{model.prototypes.row(0), 1, model.prototypes.cols};
  nearest_prototypes(model.prototypes, first, 1, model.space, one_thread());  // checks each point
  return model;
}

template <class Model>
void read_masses(Model& model, Saved state) {
  model.masses = state["_masses_"].reals();
  model.observed = state["_observed_"].matrix();
  check_length("_masses_", size_of(model.masses), model.prototypes.rows);
  if (!are_magnitudes(model.masses) || !are_magnitudes(model.observed.values) ||
      !fits_by_column(model.observed, model.prototypes))
    refuse("the masses do not fit the prototypes");
}

IndexMatrix edges_of(Saved state, Index count) {
  return edge_table(edge_set(state["edges_"].array().table<Index>(), count));
}

SharedRows rows_of(Saved points) {
  if (points.is_record()) {
    const auto sparse = std::make_shared<SparseMatrix>(
        SparseMatrix{points["indptr"].indices(), points["indices"].array().vector<std::int32_t>(),
                     points["values"].reals(), points["cols"].integer()});
    return {*sparse, sparse};
  }
  const auto share = [](auto table) -> SharedRows {
    const auto owner = std::make_shared<decltype(table)>(std::move(table));
    return {{owner->values.data(), owner->rows, owner->cols}, owner};
  };
  const Npy array = points.array();
  return array.is_float32() ? share(array.table<float>()) : share(array.table<double>());
}

// Checks the training rows against their space, which a model otherwise does at its first use.
void check_points(const SharedRows& points, const Space& space, Index rows, Saved state) {
  const Index cols = state["n_features_in_"].integer();
  const bool has_points = space.kind != Space::Kind::precomputed;
  check_length("a training row", has_points ? points.view.cols : rows, cols);
  if (has_points) nearest_points(points, MatrixView{nullptr, 0, cols}, 1, space, one_thread());
}

IsomapModel isomap_of(Saved record, Saved state) {
  IsomapModel model;
  model.embedding = record["embedding"].matrix();
  model.landmarks = record["landmarks"].indices();
  model.eigenvalues = record["eigenvalues"].reals();
  model.residual_variance = record["residual_variance"].reals();
  model.n_neighbors = record["n_neighbors"].integer();
  model.space = space_of(record["space"]);
  model.scale = record["scale"].real();
  model.points = rows_of(record["points"]);
  const Saved half = record["graph"];  // which lists each edge at one end
  model.graph =
      undirected_graph({half["indptr"].indices(), half["indices"].array().vector<std::int32_t>(),
                        half["weights"].reals()});
  model.graph.n_bridges = half["n_bridges"].integer();
  const Saved extension = record["extension"];
  model.extension = {extension["sources"].indices(), extension["row_means"].reals(),
                     extension["axes"].matrix(), extension["divisors"].reals()};
  model.originals = record["originals"].indices();
  model.n_cut = record["n_cut"].integer();
  model.neighbor_recall = record["neighbor_recall"].optional_real();
  model.distortion = record["distortion"].real();
  model.has_near_copies = record["has_near_copies"].flag();
  model.left_out = {record["left_out"]["rows"].indices(), record["left_out"]["lengths"].reals()};

  check_model(model, true);
  check_indices("landmarks", model.landmarks, model.embedding.rows);
  check_finite("embedding", model.embedding);
  check_finite("axes", model.extension.axes);
  for (const Vector* values : {&model.extension.row_means, &model.extension.divisors})
    check_finite("the extension", {values->data(), 1, size_of(*values)});
  for (const double divisor : model.extension.divisors)
    if (divisor == 0) refuse("the extension has a divisor of 0");
  const Execution execution = one_thread();
  Workers workers(execution);
  check_connected("graph", model.graph, workers);
  check_points(model.points, model.space, model.embedding.rows, state);
  return model;
}

}  // namespace
}  // namespace detail

using namespace detail;

MapModel load_map(const std::filesystem::path& path) {
  MapModel model;
  read_saved(path, {"KohonenSOM", "HeskesSOM"}, [&](Saved parameters, Saved state) {
    model = prototype_model<MapModel>(parameters, state);
    const Saved grid = state["_grid_"];
    model.grid = {grid["height"].integer(), grid["width"].integer(),
                  grid["lattice"].choice<Grid::Lattice>({"rectangular", "hexagonal"}),
                  grid["topology"].choice<Grid::Topology>({"plane", "cylinder", "torus"})};
    model.init = state["init_"].choice<MapInit>({"auto", "pca", "intrinsic", "random", "given"});
    model.winner_sigma = state["_winner_sigma_"].real();
    read_masses(model, state);
    check_grid(model.grid, model.prototypes);
    if (model.winner_sigma != 0) check_positive("_winner_sigma_", model.winner_sigma);
  });
  return model;
}

GasModel load_gas(const std::filesystem::path& path) {
  GasModel model;
  read_saved(path, {"NeuralGas", "RiemannianNeuralGas"}, [&](Saved parameters, Saved state) {
    model = prototype_model<GasModel>(parameters, state);
    model.edges = edges_of(state, model.prototypes.rows);
    read_masses(model, state);
  });
  return model;
}

GrowingModel load_growing_gas(const std::filesystem::path& path) {
  GrowingModel model;
  read_saved(path, {"GrowingNeuralGas"}, [&](Saved parameters, Saved state) {
    model = prototype_model<GrowingModel>(parameters, state);
    const Index count = model.prototypes.rows;
    model.edges = edges_of(state, count);
    model.node_clusters = state["node_clusters_"].indices();
    model.ages = state["_ages_"].indices();
    model.errors = state["_errors_"].reals();
    model.idle_steps = state["_idle_steps_"].indices();
    model.steps = state["_steps_"].integer();
    model.rows_seen = state["_rows_seen_"].integer();
    model.scale = state["_scale_"].real();
    check_growing_model(model);
  });
  return model;
}

IsomapModel load_isomap(const std::filesystem::path& path, const Execution& execution) {
  IsomapModel model;
  read_saved(path, {"LandmarkIsomap"}, [&](Saved, Saved state) {
    model = isomap_of(state["_model_"], state);
    model.geodesics = isomap_geodesics(model, IsomapOptions().memory_budget, execution);
  });
  return model;
}

NeighborModel load_neighbor_embedding(const std::filesystem::path& path) {
  NeighborModel model;
  read_saved(path, {"NeighborEmbedding"}, [&](Saved, Saved state) {
    const Saved record = state["_model_"];
    model = {record["embedding"].matrix(),      record["positions"].matrix(),
             isomap_of(record["start"], state), record["n_neighbors"].integer(),
             record["n_iter"].integer(),        record["distortion"].real()};
    check_length("embedding", model.embedding.rows, model.start.embedding.rows);
    check_columns("embedding", model.embedding, model.positions.cols);
    check_finite("embedding", model.embedding);
    const NeighborProjector checked(model);
  });
  return model;
}

ClusteringModel load_clustering(const std::filesystem::path& path) {
  ClusteringModel model;
  read_saved(path, {"GraphClustering"}, [&](Saved, Saved state) {
    const Saved record = state["_model_"];
    const Saved tree = record["tree"];
    model = {record["labels"].indices(),
             {tree["merges"].matrix(), tree["n_clusters"].integer(), tree["strengths"].reals(),
              tree["masses"].reals()},
             record["membership"].reals(),
             record["typicality"].reals(),
             rows_of(record["points"]),
             space_of(record["space"]),
             record["originals"].indices(),
             record["radii"].reals(),
             record["n_neighbors"].integer(),
             record["neighbor_recall"].optional_real()};
    if (cut_tree(model.tree) != model.labels) refuse("the labels are not those of the tree");
    for (const Vector* values : {&model.membership, &model.typicality})
      check_length("a list of the rows", size_of(*values), size_of(model.labels));
    const MatrixView no_rows{nullptr, 0, state["n_features_in_"].integer()};
    clustering_predict(model, no_rows, one_thread());  // checks the rest
  });
  return model;
}

}  // namespace uncrease
