#include "search/ivf.hpp"

#include <cmath>
#include <mutex>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/random.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// K-means runs this many steps on this many rows per centre. More would hardly save a probe.
constexpr Index kRowsPerCentre = 24;
constexpr Index kSteps = 4;
// This many rows give the recall to within about 0.005, so aiming at 0.975 keeps it above 0.97.
constexpr Index kTestRows = 256;
constexpr double kRecall = 0.975;
// So few probes are cheap, and they leave no seam between the lists that cover a sheet.
constexpr Index kLeastProbes = 8;

Matrix find_centres(const Rows& rows) {
  const Index n = rows.size();
  const Index count =
      std::min(static_cast<Index>(std::ceil(2 * std::sqrt(static_cast<double>(n)))), n);
  const Rows sample = rows.subset(random_sample(0, 3, n, std::min(kRowsPerCentre * count, n)));
  Matrix centres = sample.take(first_indices(count));
  Vector point(rows.dims());
  for (Index step = 0; step < kSteps; ++step) {
    const Indices lists = labels_of(nearest_of(centres, sample, 1));
    Matrix sums(count, centres.cols);
    Vector sizes(count);
    for (Index r = 0; r < sample.size(); ++r) {
      sample.copy(r, point.data());
      for (Index f = 0; f < sums.cols; ++f) sums(lists[r], f) += point[f];
      ++sizes[lists[r]];
    }
    for (Index c = 0; c < count; ++c) {
      for (Index f = 0; f < sums.cols && sizes[c] > 0; ++f) centres(c, f) = sums(c, f) / sizes[c];
    }
  }
  return centres;
}

// Finds the exact neighbours of a few rows. It reads all rows in pieces of 4 MiB, since an index of
// them would take as much memory as the search itself.
Neighbors nearest_among_all(const Rows& rows, const Rows& few, Index k) {
  const Index piece = std::max(4 * k, (Index{1} << 19) / rows.dims());
  std::vector<BestK> best(few.size(), BestK(k));
  std::mutex lock;
  rows.workers.for_ranges(rows.size(), piece, [&](Index first, Index last, Index) {
    Vector scratch;
    const Neighbors part =
        nearest_of(rows.read(first, last, scratch), few, std::min(k, last - first));
    const std::scoped_lock held(lock);
    for (Index i = 0; i < part.rows * part.k; ++i) {
      best[i / part.k].offer({part.rdists[i], static_cast<Node>(first + part.indices[i])});
    }
  });
  Neighbors found(few.size(), k);
  for (Index r = 0; r < found.rows; ++r) found.take(r, best[r]);
  return found;
}

// The share of the test rows' true neighbours that 1, 2, 3 and more probes find.
Vector recalls(const Rows& rows, const Matrix& centres, Index k) {
  const Indices sample = random_sample(0, 4, rows.size(), std::min(kTestRows, rows.size()));
  const Neighbors found = nearest_among_all(rows, rows.subset(sample), k + 1);
  Indices others;
  for (Index t = 0; t < found.rows; ++t) {
    for (Index rank = 0; size_of(others) < (t + 1) * k; ++rank) {
      if (found.at(t, rank).index != sample[t]) others.push_back(found.at(t, rank).index);
    }
  }
  const Indices their_lists = labels_of(nearest_of(centres, rows.subset(others), 1));
  const Neighbors order = nearest_of(centres, rows.subset(sample), centres.rows);
  Vector shares(centres.rows);
  Indices ranks(centres.rows);
  for (Index t = 0; t < order.rows; ++t) {
    for (Index rank = 0; rank < order.k; ++rank) ranks[order.at(t, rank).index] = rank;
    for (Index i = t * k; i < (t + 1) * k; ++i) ++shares[ranks[their_lists[i]]];
  }
  double total = 0;
  for (double& share : shares) {
    total += share;
    share = total / static_cast<double>(size_of(their_lists));
  }
  return shares;
}

}  // namespace

std::optional<Approximate> approximate_neighbors(const SearchIndex& points, const Rows& rows,
                                                 Index k, bool asked) {
  if (!rows.traits().euclidean_rdists || rows.has_missing()) {
    if (!asked) return {};
    refuse("neighbors='approximate' needs complete rows, and the Euclidean or cosine metric");
  }
  if (!asked && !is_large_and_wide(rows.size(), rows.source.cols)) return {};
  rows.workers.stage("inverted file");
  const Matrix centres = find_centres(rows);
  const Vector shares = recalls(rows, centres, k);
  const Index enough = std::lower_bound(shares.begin(), shares.end(), kRecall) - shares.begin() + 1;
  const Index count = std::max(kLeastProbes, enough);
  if (!probes_are_few(count, centres.rows)) return {};
  const InvertedFile lists(nearest_of(centres, rows, count), k);
  rows.workers.stage("neighbours");
  return Approximate{points.nearest_in_probes(lists, k, rows.workers), shares[count - 1]};
}

}  // namespace uncrease::detail
