// The golden hashes, without Python: for other compilers, other CPUs and the sanitizers.
// tests/test_golden.py makes the same calls on the reference.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <string>

#include "inputs.hpp"
#include "uncrease/classifiers.hpp"
#include "uncrease/isomap.hpp"
#include "uncrease/manifolds.hpp"
#include "uncrease/neighbor_embedding.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/seeds.hpp"
#include "uncrease/shape.hpp"
#include "uncrease/som.hpp"

namespace {

using namespace uncrease;
using Hashes = std::map<std::string, std::uint64_t>;

// FNV-1a over whole values.
std::uint64_t hash(const Vector& values) {
  std::uint64_t state = 0xCBF29CE484222325U;
  for (const double value : values) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    state = (state ^ bits) * 0x100000001B3U;
  }
  return state;
}

std::uint64_t hash(const Matrix& matrix) { return hash(matrix.values); }

void hash_flat_models(Hashes& hashes, const Execution& run) {
  const Matrix thin = folded_sheet(700, 3);
  const Matrix wide = folded_sheet(500, 21);
  const Training twice{2, 42, {}};
  hashes["isomap-thin"] = hash(intrinsic_geodesic_embedding(thin, 2, run));
  IsomapOptions isomap;
  isomap.memory_budget = 0;
  hashes["isomap-wide"] = hash(isomap_transform(isomap_fit(wide, isomap, run), wide, run));
  const IsomapModel repaired = isomap_fit(glued_roll(), {}, run);
  hashes["repair"] = hash(repaired.embedding);
  hashes["inverse"] = hash(isomap_inverse_transform(repaired, {thin.row(0), 100, 2}, run));
  hashes["graph"] = hash(embed_graph(isomap_graph(repaired), 2, {}, run));
  NeighborOptions picture;
  picture.max_iter = 20;
  hashes["neighbors"] =
      hash(neighbor_transform(neighbor_fit(wide, picture, run), folded_sheet(600, 21), run));
  hashes["race"] = hash(race_seeds(wide, {Chart::Kind::torus, 2}, run).coords);

  GasOptions gas;
  gas.n_prototypes = 40;
  gas.training = twice;
  hashes["gas-online"] = hash(neural_gas_fit(wide, gas, run).prototypes);
  gas.algorithm = Algorithm::batch;
  hashes["gas-batch"] = hash(neural_gas_fit(wide, gas, run).prototypes);
  GrowingOptions growing;
  growing.max_age = 4;
  growing.insert_interval = 10;
  growing.training = twice;
  hashes["growing-gas"] = hash(growing_gas_fit(wide, growing, run).prototypes);

  hashes["clusters"] =
      hash(cluster_tree({wide.row(0), 60, wide.cols}, wide, Linkage::graph, {}, run).merges);
  hashes["graph-clusters"] = hash(clustering_fit(wide, {4}, run).tree.merges);
  ShapeOptions rooted;
  rooted.root = 0;
  hashes["shape"] = hash(find_shape(glued_roll(), rooted, run).position);
  hashes["angles"] = hash(find_shape(rough_ring(), {}, run).angles);
  hashes["descent"] =
      hash(neighbor_graph(folded_sheet(600, 70), 5, {}, NeighborSearch::approximate, run).rdists);
  hashes["wide-gas"] = hash(neural_gas_fit(folded_sheet(2100, 130), GasOptions(), run).prototypes);

  MapOptions map;
  map.training = twice;
  map.algorithm = Algorithm::online;
  hashes["kohonen"] = hash(map_fit(thin, map, run).prototypes);
  map.algorithm = Algorithm::batch;
  map.heskes = true;
  map.lattice = Grid::Lattice::hexagonal;
  map.init = MapInit::pca;
  hashes["heskes"] = hash(map_fit(folded_sheet(8300, 4), map, run).prototypes);
  map.training = {};
  map.grid_height = map.grid_width = 2;
  hashes["default-schedule"] = hash(map_fit(folded_sheet(6100, 3), map, run).prototypes);
}

void hash_measures(Hashes& hashes, const Execution& run) {
  Matrix X = folded_sheet(200, 9);
  for (Index r = 0; r < X.rows; r += 3) X(r, r % 7) = std::nan("");
  const SparseMatrix stored = sparse_of(X);
  const Vector weights = random_uniform(2, 0, X.rows);
  const SampleView rows = SampleView(stored).weighted(weights.data(), X.rows);
  for (const auto& kind : {Space::Kind::euclidean, Space::Kind::cosine, Space::Kind::manhattan}) {
    MapOptions map;
    map.training.max_iter = 2;
    map.space = {kind, 0, 0, column_scales(rows, true, run), true};
    hashes["measured-" + kind.name] = hash(map_fit(rows, map, run).prototypes);
  }
}

void hash_manifolds(Hashes& hashes, const Execution& run) {
  const std::vector spaces{SO(3),    SO(4), SPD(3), Grassmannian(4, 2), HyperbolicPoincare(3),
                           Sphere(4)};
  for (std::size_t i = 0; i < spaces.size(); ++i) {
    const std::string number = std::to_string(i);
    const Matrix X = manifold_random_points(spaces[i], 70, 1, run);
    IsomapOptions isomap;
    isomap.n_neighbors = 1;
    isomap.space = spaces[i];
    hashes["manifold-isomap-" + number] = hash(isomap_fit(X, isomap, run).embedding);
    Indices labels;
    for (Index r = 0; r < X.rows; ++r) labels.push_back(r % 3);
    ClassifierOptions options{spaces[i], static_cast<Variant>(i % 4), 2};
    options.training.max_iter = 2;
    const Classifier model = classifier_fit(X, labels, options, run);
    hashes["classifier-" + number] = hash(classifier_scores(model, X, run));
  }
}

}  // namespace

int main(int count, char** arguments) {
  Hashes golden;
  std::ifstream file(count > 1 ? arguments[1] : "golden.txt");
  for (std::string name; file >> name;) file >> std::hex >> golden[name];

  int passed = 0;
  int failed = 0;
  for (const std::string& level : simd_levels()) {
    for (const Index threads : {1, 5}) {
      Hashes hashes;
      hash_flat_models(hashes, {threads, level, {}});
      hash_measures(hashes, {threads, level, {}});
      hash_manifolds(hashes, {threads, level, {}});
      for (const auto& [name, value] : hashes) {
        ++(value == golden[name] ? passed : failed);
        if (value == golden[name]) continue;
        std::cout << name << " differs at " << level << " on " << threads << " threads\n";
      }
    }
    std::cout << "checked the level " << level << '\n';
  }
  std::cout << "golden: " << passed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}
