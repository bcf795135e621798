#include "prototypes/engine/statistics.hpp"

#include <tuple>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/edges.hpp"
#include "spaces/manifolds/geometry.hpp"

namespace uncrease {
namespace detail {
namespace {

void add_statistics(Statistics& total, const Statistics& part) {
  total.weight += part.weight;
  total.loss += part.loss;
  add_to(total.hits, part.hits);
  add_to(total.masses, part.masses);
  add_to(total.sums, part.sums);
  add_to(total.observed, part.observed);
  add_to(total.errors, part.errors);
  add_to(total.utilities, part.utilities);
  for (Index k = 0; k < total.worst_rows.rows; ++k) {
    if (part.worst_distances[k] <= total.worst_distances[k]) continue;
    total.worst_distances[k] = part.worst_distances[k];
    std::copy_n(part.worst_rows.row(k), part.worst_rows.cols, total.worst_rows.row(k));
  }
  if (part.links.rows + total.links.rows == 0) return;
  EdgeSet links;
  for (const IndexMatrix* table : {&std::as_const(total).links, &part.links}) {
    for (Index e = 0; e < table->rows; ++e) links.emplace((*table)(e, 0), (*table)(e, 1));
  }
  total.links = edge_table(links);
}

void count_row(Statistics& total, Index winner, double weight, double loss) {
  total.weight += weight;
  total.loss += weight * loss;
  total.hits[winner] += weight;
}

void add_observed(const double* point, Index dims, double weight, double* observed) {
  for (Index f = 0; f < dims; ++f) observed[f] += std::isnan(point[f]) ? 0 : weight;
}

void add_points(const Rows& rows, Index first, Index last, const Neighbors& found,
                Statistics& total) {
  const Index dims = rows.dims();
  const auto winner = [&](Index row) { return found.at(row, 0).index; };
  const bool missing = total.observed.cols > 0;
  Vector scratch;
  if (rows.source.is_sparse && !missing) {
    for (Index r = first; r < last; ++r) {
      const Cells row = rows.cells(r, scratch);
      double* sum = total.sums.row(winner(r));
      for (Index i = 0; i < row.count; ++i) sum[row.columns[i]] += rows.weight(r) * row.values[i];
    }
    return;
  }
  const auto& kernels = rows.workers.kernels<StepKernels>();
  if (rows.is_plain_float32() && !missing) {
    for (Index r = first; r < last; ++r) {
      if (r + 2 < rows.size()) rows.prefetch_row(r + 2);
      kernels.add_floats(rows.source.floats + rows.place(r) * rows.source.stride, rows.weight(r),
                         dims, total.sums.row(winner(r)));
    }
    return;
  }
  const Index chunk = std::max<Index>(1, 2048 / dims);  // 16 KiB of rows, to stay in cache
  for (Index at = first; at < last; at += chunk) {
    const MatrixView points = rows.read(at, std::min(at + chunk, last), scratch);
    for (Index r = at; r < at + points.rows; ++r) {
      double* sum = total.sums.row(winner(r));
      if (total.sums.cols == 0) {
        add_observed(points.row(r - at), dims, rows.weight(r), total.observed.row(winner(r)));
      } else if (missing) {
        kernels.add_observed(points.row(r - at), rows.weight(r), dims, sum,
                             total.observed.row(winner(r)));
      } else {
        kernels.add_weighted(points.row(r - at), rows.weight(r), dims, sum);
      }
    }
  }
}

// Adds each prototype's error, utility and worst row. `found` holds each row's two nearest.
void score_prototypes(const Rows& rows, Index first, Index last, const Neighbors& found,
                      Statistics& total) {
  Indices worst(total.worst_rows.rows);
  for (Index r = first; r < last; ++r) {
    const auto [rdist, winner] = found.at(r, 0);
    total.errors[winner] += rows.weight(r) * rdist;
    total.utilities[winner] += rows.weight(r) * (found.at(r, found.k - 1).rdist - rdist);
    if (rows.weight(r) == 0 || rdist <= total.worst_distances[winner]) continue;
    total.worst_distances[winner] = rdist;
    worst[winner] = r;
  }
  for (Index k = 0; k < total.worst_rows.rows; ++k) {
    if (total.worst_distances[k] > 0) rows.copy(worst[k], total.worst_rows.row(k));
  }
}

// The neighbourhood weights of a chunk: computed in parallel by row, then summed by prototype.
class Shares {
 public:
  Shares(const Rows& rows, MatrixView prototypes, const Metric& metric, const Rule& rule)
      : rows_(rows),
        prototypes_(prototypes),
        arranged_(metric.arrange(prototypes)),
        metric_(metric),
        rule_(rule) {}

  const std::vector<Response>& weigh(Index first, Index last) {
    samples_ = rows_.read(first, last, scratch_);
    shares_ = Matrix(samples_.rows, prototypes_.rows);
    masses_ = Matrix(metric_.traits.bending > 0 ? samples_.rows : 0, prototypes_.rows);
    responses_.resize(samples_.rows);
    const Index grain =
        padded(grain_for(prototypes_.rows * (metric_.cost(prototypes_.cols) + 32)), 8);
    rows_.workers.for_ranges(samples_.rows, grain, [&](Index from, Index to, Index) {
      Matrix costs(to - from, padded(prototypes_.rows));
      metric_.all_rdists(row_range(samples_, from, to), arranged_, costs);
      rule_.to_costs(costs, row_range(samples_, from, to));
      Ranking ranking(prototypes_.rows, rows_.workers);
      for (Index r = from; r < to; ++r) {
        double* own = costs.row(r - from);
        responses_[r] = rule_.respond(own, rows_.weight(first + r), shares_.row(r), ranking);
        for (Index k = 0; k < prototypes_.rows && masses_.rows > 0; ++k) {
          masses_(r, k) = shares_(r, k) * step_damping(metric_.traits.bending, own[k]);
        }
      }
    });
    return responses_;
  }

  void add_up(Statistics& total) const {
    const Matrix& masses = masses_.rows > 0 ? masses_ : shares_;
    const Index grain = grain_for(samples_.rows * (1 + metric_.cost(total.sums.cols) / 4));
    rows_.workers.for_ranges(prototypes_.rows, grain, [&](Index first, Index last, Index) {
      Indices own;
      Vector weights;
      for (Index k = first; k < last; ++k) {
        own.clear();
        weights.clear();
        for (Index r = 0; r < samples_.rows; ++r) {
          if (shares_(r, k) == 0) continue;
          own.push_back(r);
          weights.push_back(shares_(r, k));
          total.masses[k] += masses(r, k);
          add_observed(samples_.row(r), total.observed.cols, shares_(r, k), total.observed.row(k));
        }
        if (total.sums.cols > 0 && !own.empty()) {
          metric_.add_logs(prototypes_.row(k), samples_, own, weights, total.sums.row(k));
        }
      }
    });
  }

 private:
  const Rows& rows_;
  MatrixView prototypes_;
  PackedPoints arranged_;
  const Metric& metric_;
  const Rule& rule_;
  Vector scratch_;
  MatrixView samples_;
  Matrix shares_;
  Matrix masses_;  // empty if they equal the shares
  std::vector<Response> responses_;
};

}  // namespace

Statistics no_statistics(Index count, Wanted wanted) {
  const Index scored = wanted.worst_rows > 0 ? count : 0;
  return {0,
          0,
          Vector(count),
          Vector(count),
          large_matrix(count, wanted.sums),
          large_matrix(count, wanted.observed),
          IndexMatrix(0, 2),
          Vector(scored),
          Vector(scored),
          Vector(scored),
          Matrix(scored, wanted.worst_rows)};
}

bool have_same_shapes(const Statistics& a, const Statistics& b) {
  const auto shapes = [](const Statistics& s) {
    return std::tuple(s.hits.size(), s.masses.size(), s.sums.rows, s.sums.cols, s.observed.rows,
                      s.observed.cols, s.links.cols, s.errors.size(), s.utilities.size(),
                      s.worst_distances.size(), s.worst_rows.rows, s.worst_rows.cols);
  };
  return shapes(a) == shapes(b) && size_of(a.worst_distances) == a.worst_rows.rows;
}

Statistics sum_by_winner(const Rows& rows, const Winners& winners, Index count, Wanted wanted) {
  constexpr Index kCached = 64;  // rows measured and then summed together, to stay in cache
  const Neighbors& found = winners.found;
  TreeSum<Statistics> sum(add_statistics);
  const Index blocks = (rows.size() + kRowBlock - 1) / kRowBlock;
  // Each thread takes one block at a time, or a few if their sums are small.
  const Index width = rows.workers.count() * (count * wanted.sums < 65536 ? 4 : 1);
  for (Index wave = 0; wave < blocks; wave += width) {
    std::vector<Statistics> parts(std::min(width, blocks - wave));
    rows.workers.for_each(size_of(parts), [&](Index i, Index) {
      Statistics part = no_statistics(count, wanted);
      const Index first = (wave + i) * kRowBlock;
      const Index last = std::min(first + kRowBlock, rows.size());
      for (Index from = first; from < last; from += kCached) {
        const Index to = std::min(from + kCached, last);
        winners.measure(rows, from, to);
        for (Index r = from; r < to; ++r)
          count_row(part, found.at(r, 0).index, rows.weight(r), found.at(r, 0).rdist);
        if (wanted.sums + wanted.observed > 0) add_points(rows, from, to, found, part);
      }
      if (wanted.worst_rows > 0) score_prototypes(rows, first, last, found, part);
      part.masses = part.hits;
      parts[i] = std::move(part);
    });
    for (Statistics& part : parts) sum.push(std::move(part));
  }
  return sum.total();
}

IndexMatrix links_of(const Rows& rows, const Neighbors& found, Index count) {
  EdgeSet links;
  std::vector<std::vector<Node>> seconds(count);  // a short list is searched faster than the set
  for (Index r = 0; r < found.rows && found.k > 1; ++r) {
    const Node winner = found.at(r, 0).index;
    const Node second = found.at(r, 1).index;
    std::vector<Node>& known = seconds[winner];
    if (rows.weight(r) == 0 || std::count(known.begin(), known.end(), second) > 0) continue;
    known.push_back(second);
    links.emplace(std::min(winner, second), std::max(winner, second));
  }
  return edge_table(links);
}

Statistics sum_by_share(const Rows& rows, MatrixView prototypes, const Metric& metric,
                        const Rule& rule, Wanted wanted, Indices* labels) {
  TreeSum<Statistics> sum(add_statistics);
  Shares shares(rows, prototypes, metric, rule);
  // A chunk's encoded rows take up to 8 MiB and its shares up to 64 MiB, which allocate quickly.
  const Index chunk =
      std::clamp<Index>((Index{1} << 20) / std::max(prototypes.cols, prototypes.rows / 8), 16, 256);
  for (Index first = 0; first < rows.size(); first += kRowBlock) {
    Statistics part = no_statistics(prototypes.rows, wanted);
    EdgeSet links;
    const Index last = std::min(first + kRowBlock, rows.size());
    for (Index row = first; row < last;) {
      for (const auto [winner, second, loss] : shares.weigh(row, std::min(row + chunk, last))) {
        count_row(part, winner, rows.weight(row), loss);
        if (labels != nullptr) (*labels)[row] = winner;
        if (wanted.sums == 0 && winner != second && rows.weight(row) > 0) {
          links.emplace(std::min(winner, second), std::max(winner, second));
        }
        ++row;
      }
      shares.add_up(part);
    }
    part.links = edge_table(links);
    sum.push(std::move(part));
  }
  return sum.total();
}

}  // namespace detail

Statistics merge(Statistics a, const Statistics& b) {
  if (!detail::have_same_shapes(a, b) || a.links.cols != 2) {
    detail::refuse("the statistics come from different states");
  }
  detail::add_statistics(a, b);
  return a;
}

}  // namespace uncrease
