// What only a C++ caller can do: pass broken views and models, and cancel from the progress hook.
#include <cmath>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>

#include "inputs.hpp"
#include "numeric/permute.hpp"
#include "uncrease/classifiers.hpp"
#include "uncrease/epoch.hpp"
#include "uncrease/isomap.hpp"
#include "uncrease/manifolds.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/remote.hpp"
#include "uncrease/seeds.hpp"
#include "uncrease/som.hpp"

namespace {

using namespace uncrease;

struct Tally {
  int passed = 0;
  int failed = 0;

  void expect(bool holds, const std::string& what) {
    ++(holds ? passed : failed);
    if (!holds) std::cout << "FAILED: " << what << '\n';
  }

  void expect_error(const std::string& words, const std::function<void()>& call) {
    std::string message = "no exception";
    try {
      call();
    } catch (const std::invalid_argument& error) {
      message = error.what();
    }
    expect(message.find(words) != std::string::npos, "wanted '" + words + "', got " + message);
  }
};

void bad_input(Tally& tally) {
  const Matrix X = folded_sheet(60, 3);
  Matrix holed = X;
  holed(7, 2) = std::nan("");
  tally.expect_error("NaN at row 7, column 2", [&] { isomap_fit(holed); });
  tally.expect_error("NaN at row 7, column 2", [&] { map_fit(holed); });
  tally.expect_error("null data pointer", [] { isomap_fit({nullptr, 5, 2}); });
  tally.expect_error("null data pointer", [] { neural_gas_fit(MatrixView{nullptr, 5, 2}); });
  tally.expect_error("shape (-1, 3)", [&] { knn_graph({X.row(0), -1, 3}, 1); });
  tally.expect_error("at least one row", [] { race_seeds({}); });
  tally.expect_error("k=-2 must be at least 1", [&] { knn_graph(X, -2); });
  tally.expect_error("n_threads=-1", [&] { knn_graph(X, 2, {}, {-1, "", {}}); });
  tally.expect_error("indptr must rise", [] { landmark_geodesics({}, {}); });
  tally.expect_error("both ends", [] { landmark_geodesics({{0, 1, 2}, {1, 9}, {1, 1}}, {0}); });
  tally.expect_error("indptr must rise", [] { embed_graph({}, 2); });
  tally.expect_error("indices holds 9", [] { undirected_graph({{0, 1, 2}, {1, 9}, {1, 1}}); });
  tally.expect_error("have 2, 1 rows",
                     [] { isomap_fit(supplied_graph({{0, 1, 1, 1}, {1}, {1}})); });
  tally.expect_error("must be a manifold", [&] { manifold_distance({}, X, X); });
  tally.expect_error("n=0 must be at least 1", [&] { manifold_project(SPD(0), X); });
  tally.expect_error("3 values per sample", [&] { manifold_log(SO(3), X, X); });
}

void bad_models(Tally& tally) {
  const Matrix X = folded_sheet(60, 3);
  tally.expect_error("do not fit together", [&] { isomap_transform({}, X); });
  IsomapModel copied = isomap_fit(X);
  copied.originals.back() = 1000;
  tally.expect_error("do not fit together", [&] { isomap_graph(copied); });
  tally.expect_error("at least one row", [&] { neural_gas_resume({}, X, {}); });
  tally.expect_error("at least one row", [&] { growing_gas_resume({}, X, {}); });
  tally.expect_error("0 prototypes", [&] { map_resume({}, X, {}); });
  tally.expect_error("do not fit together",
                     [&] { classifier_scores({{}, {}, 2, {3, 3}, {0, 3}}, X); });
  GrowingModel grown = growing_gas_fit(X);
  grown.edges.values.back() = 1000;
  tally.expect_error("edges holds 1000", [&] { growing_gas_resume(grown, X, {}); });
}

void cancelling(Tally& tally) {
  const Matrix X = folded_sheet(5000, 9);
  const auto caller = std::this_thread::get_id();
  int reports = 0;
  const Execution run{4, "", [&](const std::string& stage, double fraction) {
                        tally.expect(std::this_thread::get_id() == caller, "the hook's thread");
                        tally.expect(fraction >= 0 && fraction <= 1, "the fraction of " + stage);
                        if (++reports == 4) throw std::invalid_argument("enough");
                      }};
  MapOptions endless;
  endless.training.max_iter = 2000000000;
  tally.expect_error("enough", [&] { map_fit(X, endless, run); });
}

void shared_projector(Tally& tally) {
  const Matrix X = glued_roll();
  IsomapOptions options;
  options.memory_budget = 0;
  const IsomapModel model = isomap_fit(X, options);
  const IsomapProjector projector(model);
  std::vector<Matrix> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Matrix& result : results) {
    threads.emplace_back([&] { result = projector.inverse_transform(projector.transform(X)); });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Matrix& result : results)
    tally.expect(result.values == X.values, "threads share a projector");
}

void float_samples(Tally& tally) {
  const Matrix X = folded_sheet(200, 5);
  const std::vector<float> narrow(X.values.begin(), X.values.end());
  const Vector widened(narrow.begin(), narrow.end());
  tally.expect(map_fit({narrow.data(), 200, 5}).prototypes.values ==
                   map_fit(MatrixView{widened.data(), 200, 5}).prototypes.values,
               "float32 rows give the bits of their float64 values");
}

void models_keep_their_space(Tally& tally) {
  const Matrix X = folded_sheet(200, 5);
  MapOptions map;
  GasOptions gas;
  GrowingOptions growing;
  map.space.kind = gas.space.kind = growing.space.kind = Space::Kind::cosine;
  const MapModel units = map_fit(X, map);
  const GasModel centres = neural_gas_fit(X, gas);
  const GrowingModel nodes = growing_gas_fit(X, growing);
  tally.expect(units.predict(X) == units.labels && centres.predict(X) == centres.labels &&
                   nodes.predict(X) == nodes.labels,
               "models predict in their own space");
  tally.expect(
      units.u_matrix().values == u_matrix(units.prototypes, units.grid, map.space).values &&
          units.topographic_error(X) ==
              topographic_error(units.prototypes, units.grid, X, map.space) &&
          units.quantization_error(X) == quantization_error(units.prototypes, X, map.space) &&
          units.distances(X).values == prototype_distances(units.prototypes, X, map.space).values,
      "a map measures in its own space");
  tally.expect(
      map_resume(units, X, {}).prototypes.values == map_resume(units, X, map).prototypes.values &&
          neural_gas_resume(centres, X, {}).space.kind == gas.space.kind &&
          growing_gas_resume(nodes, X, {}).space.kind == gas.space.kind,
      "training resumes in the model's space");
  gas.space.kind = Space::Kind::manhattan;
  tally.expect_error("not that of the model", [&] { neural_gas_resume(centres, X, gas); });
  tally.expect_error("stride of 4 for rows of 5", [&] { map_fit({X.row(0), 200, 5, 4}); });
}

void epochs_by_hand(Tally& tally) {
  const Matrix X = folded_sheet(9000, 4);
  MapOptions options;
  options.grid_height = options.grid_width = 4;
  options.sigma_init = options.sigma_final;
  options.init = MapInit::given;
  options.given = folded_sheet(16, 4);
  options.training.max_iter = 1;
  const EpochState state =
      epoch_state(options.given, {Coupling::Rule::kohonen, options.sigma_final, {4, 4}});
  const Statistics statistics = merge(accumulate(state, {X.row(0), 8192, 4}),
                                      accumulate(state, {X.row(8192), X.rows - 8192, 4}));
  const MapModel fitted = map_fit(X, options);
  tally.expect(epoch_result(apply(state, statistics), statistics).prototypes.values ==
                   fitted.prototypes.values,
               "two runs of rows merge to the bits of a fit");
  tally.expect(fitted.predict(X) == fitted.labels, "a map predicts its own labels");
  tally.expect_error("damaged sparse", [] { map_fit(SparseMatrix{{0, 3}, {0}, {1}, 2}); });
  tally.expect_error("5 weights for 9000", [&] { map_fit(SampleView(X).weighted(X.row(0), 5)); });
  tally.expect_error("has weights", [&] { isomap_fit(SampleView(X).weighted(X.row(0), 9000)); });
}

void remote_fits(Tally& tally) {
  const Matrix X = folded_sheet(300, 4);
  RemoteRows remote{census(X), [&](const Indices& places) { return draw_rows(X, places); },
                    [&](const EpochState& state) { return accumulate(state, X); }};
  MapOptions map;
  map.heskes = true;
  map.training.max_iter = 4;
  tally.expect(map_fit_remote(remote, map).prototypes.values == map_fit(X, map).prototypes.values,
               "a map of remote rows has the bits of one in memory");
  GasOptions gas;
  gas.training.max_iter = 4;
  tally.expect_error("algorithm='batch'", [&] { neural_gas_fit_remote(remote, gas); });
  gas.algorithm = Algorithm::batch;
  tally.expect(
      neural_gas_fit_remote(remote, gas).loss_history == neural_gas_fit(X, gas).loss_history,
      "so has a gas");
  remote.accumulate = [](const EpochState&) { return Statistics(); };
  tally.expect_error("another state", [&] { neural_gas_fit_remote(remote, gas); });
  remote.draw = [](const Indices&) { return Drawn(); };
  tally.expect_error("drawn rows", [&] { map_fit_remote(remote, map); });
}

void approximate_neighbors(Tally& tally) {
  const Matrix X = folded_sheet(1000, 12);
  IsomapOptions options{2, {}, 8};
  options.neighbors = NeighborSearch::approximate;
  const IsomapModel model = isomap_fit(X, options);
  tally.expect(model.neighbor_recall.value_or(0) >= 0.97, "approximate neighbours are found");
  tally.expect(isomap_fit(sparse_of(X), options).embedding.values == model.embedding.values,
               "sparse rows find the same");
}

void shared_graph(Tally& tally) {
  const Matrix X = folded_sheet(300, 5);
  const std::vector<float> floats(X.values.begin(), X.values.end());
  const SampleView rows(floats.data(), X.rows, X.cols);
  const NeighborGraph graph = neighbor_graph(rows);
  const IsomapModel model = isomap_fit(graph);
  tally.expect(model.embedding.values == isomap_fit(rows).embedding.values,
               "a graph gives the bits of its rows");
  tally.expect(model.points.view.floats == graph.points.view.floats, "and shares them as float32");
  tally.expect(neighbor_lists(graph, 3).distances(0, 0) == 0, "a duplicate is the nearest row");
  tally.expect(IsomapProjector(model).score_samples(X).size() == 300, "each new row has a score");
  IsomapOptions options;
  options.space.kind = Space::Kind::cosine;
  tally.expect_error("not that of the neighbour graph", [&] { isomap_fit(graph, options); });
}

// A search for the two nearest uses no sketches, so it is an independent check of them.
void sketches(Tally& tally) {
  for (const Index cols : {7, 193}) {
    const Matrix X = folded_sheet(8200, cols);
    const EpochState state = epoch_state({X.row(0), 130, cols}, {Coupling::Rule::nearest});
    Accumulator accumulator;
    accumulator.accumulate(state, X);
    const Nearest two = nearest_prototypes(state.encoded, X, 2);
    Vector hits(130);
    for (Index r = 0; r < X.rows; ++r) ++hits[two.indices(r, 0)];
    tally.expect(accumulator.accumulate(state, X).hits == hits, "sketches lose no winner");
  }
}

// Tests permutations with cycles of length one, two, a few, and the whole array.
void permutations(Tally& tally) {
  const Index n = 5000;
  const Execution execution{3};
  detail::Workers workers(execution);
  for (const auto& [factor, shift] : {std::pair{1, 0}, {4999, 0}, {77, 3}, {1, 1}}) {
    const auto origin = [a = factor, b = shift](Index cell) { return (a * cell + b) % n; };
    Vector values(2 * n);
    Vector expected(2 * n);
    for (Index i = 0; i < 2 * n; ++i) {
      values[i] = static_cast<double>(i);
      expected[i] = static_cast<double>(2 * origin(i / 2) + i % 2);
    }
    detail::permute_items<2>(values.data(), n, origin, workers);
    tally.expect(values == expected, "items are permuted in place");
  }
}

}  // namespace

int main() {
  Tally tally;
  bad_input(tally);
  bad_models(tally);
  cancelling(tally);
  shared_projector(tally);
  float_samples(tally);
  models_keep_their_space(tally);
  epochs_by_hand(tally);
  remote_fits(tally);
  sketches(tally);
  permutations(tally);
  approximate_neighbors(tally);
  shared_graph(tally);
  std::cout << "behaviour: " << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.failed == 0 ? 0 : 1;
}
