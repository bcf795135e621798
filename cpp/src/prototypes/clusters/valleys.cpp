#include "prototypes/clusters/valleys.hpp"

#include "graph/components.hpp"
#include "numeric/arrays.hpp"
#include "numeric/elementary.hpp"

namespace uncrease::detail {
namespace {

// log 3. A density from m rows is off by about 1 / sqrt(m), so with the 12 to 22 rows taken here a
// third of the density is four to five standard errors away: more than hundreds of links reach.
constexpr double kValley = 1.0986122886681098;
constexpr Index kDimensionRows = 200;  // which give the dimension to within a few percent
constexpr double kLn2 = 0.6931471805599453;

// Grows with the log of the rows, as the worst chance valley does; tiny tables take fewer.
Index rows_per_estimate(Index distinct) {
  Index bits = 0;
  while (Index{1} << bits <= distinct) ++bits;
  return std::max<Index>(1, std::min(std::max<Index>(8, 3 * bits / 2), distinct / 4));
}

// The log of the mean distance in these keys, in a measure that grows as a radius.
double log_spacing(const MetricTraits& metric, const double* rdists, Index count) {
  double sum = 0;
  for (Index i = 0; i < count; ++i) {
    sum += metric.squared || metric.euclidean_rdists ? std::sqrt(rdists[i]) : rdists[i];
  }
  return portable_log(std::max(sum / static_cast<double>(count), 0x1p-600));
}

// Measures how much farther twice as many neighbours reach: by 2^(1 / dimension).
double dimension_of(const Rows& rows, const MetricIndex& index, Index m) {
  const Neighbors found =
      index.nearest_to_rows(spread_sample(rows, kDimensionRows), std::min(2 * m + 1, rows.size()));
  double growth = 0;
  for (Index r = 0; r < found.rows; ++r) {
    const double* rdists = &found.rdists[r * found.k];
    growth += log_spacing(rows.traits(), rdists + found.k - 1, 1) -
              log_spacing(rows.traits(), rdists + m, 1);
  }
  return std::max(1.0, kLn2 / std::max(growth / static_cast<double>(found.rows), 0x1p-6));
}

// The sparsity at each prototype, and then halfway along each link.
Vector sparsities(MatrixView encoded, const Links& links, const Distinct& sample, Index m) {
  const Rows& rows = sample.rows;
  const Metric& metric = rows.metric();
  const auto index = index_of(rows, rows.boundary.space);
  const double dimension = dimension_of(rows, *index, m);
  std::vector<std::pair<Node, Node>> ends;
  ends.reserve(encoded.rows + links.pairs.size());
  for (Node k = 0; k < encoded.rows; ++k) ends.emplace_back(k, k);
  ends.insert(ends.end(), links.pairs.begin(), links.pairs.end());
  Vector result;
  const Index block = std::max<Index>(16, (Index{1} << 21) / encoded.cols);
  for (Index first = 0; first < size_of(ends); first += block) {
    Matrix middles(std::min(block, size_of(ends) - first), encoded.cols);
    Matrix steps(middles.rows, metric.tangent_size(encoded.cols));
    for (Index i = 0; i < middles.rows; ++i) {
      const auto [a, b] = ends[first + i];
      std::copy_n(encoded.row(a), encoded.cols, middles.row(i));
      metric.add_logs(encoded.row(a), encoded, {b}, {0.5}, steps.row(i));
    }
    metric.exps(middles, first_indices(middles.rows), steps);
    const Neighbors found =
        index->nearest_to("prototypes", rows.boundary.decode(middles), m, rows.workers);
    for (Index i = 0; i < found.rows; ++i) {
      double mass = 0;
      for (Index j = 0; j < m; ++j) mass += sample.masses[found.at(i, j).index];
      result.push_back(dimension * log_spacing(metric.traits, &found.rdists[i * m], m) -
                       portable_log(mass));
    }
  }
  return result;
}

// Some joined prototypes.
struct Side {
  std::vector<Node> members;
  double hits;
  Index rows_won;
  std::optional<double> median;

  // The median over its rows.
  double usual_sparsity(const Vector& sparsity, const Vector& own_hits) {
    if (median) return *median;
    std::sort(members.begin(), members.end(), [&](Node a, Node b) {
      return std::pair(sparsity[a], a) < std::pair(sparsity[b], b);
    });
    Vector masses;
    for (const Node k : members)
      masses.push_back((masses.empty() ? 0 : masses.back()) + own_hits[k]);
    const auto middle = std::lower_bound(masses.begin(), masses.end(), masses.back() / 2);
    return median.emplace(sparsity[members[middle - masses.begin()]]);
  }

  void absorb(Side& other) {
    if (members.size() < other.members.size()) members.swap(other.members);
    members.insert(members.end(), other.members.begin(), other.members.end());
    other.members = {};
    hits += other.hits;
    rows_won += other.rows_won;
    median.reset();
  }
};

}  // namespace

std::vector<Node> valley_clusters(MatrixView encoded, const Links& links, const Distinct& sample) {
  const Index m = rows_per_estimate(sample.rows.size());
  if (sample.rows.size() < 2) return std::vector<Node>(encoded.rows);
  const Vector sparsity = sparsities(encoded, links, sample, m);
  std::vector<Neighbor> saddles;
  for (const auto& [a, b] : links.pairs) {
    const Index link = size_of(saddles);
    saddles.push_back({std::max({sparsity[encoded.rows + link], sparsity[a], sparsity[b]}),
                       static_cast<Node>(link)});
  }
  std::sort(saddles.begin(), saddles.end());
  std::vector<Side> sides;
  sides.reserve(encoded.rows);
  for (Node k = 0; k < encoded.rows; ++k)
    sides.push_back({{k}, links.hits[k], links.rows_won[k], {}});
  const auto usual = [&](Side& side) { return side.usual_sparsity(sparsity, links.hits); };
  Components components(encoded.rows);
  for (const auto [saddle, link] : saddles) {
    const auto [a, b] = std::minmax(
        {components.root(links.pairs[link].first), components.root(links.pairs[link].second)});
    const bool sizeable = a != b &&
                          std::min(sides[a].hits, sides[b].hits) >= static_cast<double>(2 * m) &&
                          std::min(sides[a].rows_won, sides[b].rows_won) >= m;
    if (sizeable && saddle >= std::max(usual(sides[a]), usual(sides[b])) + kValley) continue;
    if (components.join(a, b)) sides[a].absorb(sides[b]);
  }
  return components.labels();
}

}  // namespace uncrease::detail
