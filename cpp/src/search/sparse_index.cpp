// The index of sparse rows. A column in which two rows both hold zero changes no bit of their
// distance, so a distance costs only their stored cells.
//
// Where the reduced distance is a sum over the columns, it equals the two rows' own sums, corrected
// in the columns that they share. A list of the rows in each column gives that for all rows at
// once. It rounds differently, by less than (stored cells + 4) 2^-49 of the two sums, so it serves
// only as a filter.
#include <tuple>

#include "numeric/arrays.hpp"
#include "numeric/lazy.hpp"
#include "search/brute_force.hpp"
#include "search/index.hpp"

namespace uncrease::detail {
namespace {

Cells row_of(const SparseMatrix& matrix, Index row) {
  Vector unused;
  return cells_of(matrix, row, unused);
}

SparseMatrix by_column(const SparseMatrix& matrix) {
  SparseMatrix columns{Indices(matrix.cols + 1), matrix.indices, matrix.values,
                       size_of(matrix.indptr) - 1};
  for (const Node column : matrix.indices) ++columns.indptr[column + 1];
  std::partial_sum(columns.indptr.begin(), columns.indptr.end(), columns.indptr.begin());
  Indices next = columns.indptr;
  for (Node row = 0; row < columns.cols; ++row) {
    for (Index at = matrix.indptr[row]; at < matrix.indptr[row + 1]; ++at) {
      const Index place = next[matrix.indices[at]]++;
      columns.indices[place] = row;
      columns.values[place] = matrix.values[at];
    }
  }
  return columns;
}

double rdist_between(const Metric& metric, Cells a, Cells b, Index dims, Vector& scratch) {
  const Index most = a.count + b.count;
  scratch.resize(2 * most);
  Index count = 0;
  for (Index i = 0, j = 0; i < a.count || j < b.count; ++count) {
    const Index left = i < a.count ? a.columns[i] : dims;
    const Index right = j < b.count ? b.columns[j] : dims;
    scratch[count] = left <= right ? a.values[i++] : 0;
    scratch[most + count] = right <= left ? b.values[j++] : 0;
  }
  return metric.rdist(scratch.data(), scratch.data() + most, count, dims);
}

double own_sum(const FlatMetric& metric, Cells row) {
  double sum = 0;
  for (Index i = 0; i < row.count; ++i) sum = metric.fold(sum, row.values[i]);
  return sum;
}

// Calls keep(point) for each allowed point that may be among a query's k nearest. `lows` holds a
// lower bound on the reduced distance to each point, and high_of(point) gives an upper bound.
template <class HighOf, class Allows, class Keep>
void for_candidates(Index query, const Vector& lows, const HighOf& high_of, BestK& scratch,
                    const Allows& allows, const Keep& keep) {
  offer_points(scratch, query, 0, size_of(lows), [&](Node point) { return lows[point]; }, allows);
  double limit = 0;
  scratch.drain([&](Neighbor likely) { limit = std::max(limit, high_of(likely.index)); });
  for (Node point = 0; point < size_of(lows); ++point) {
    if (lows[point] <= limit && allows(query, point)) keep(point);
  }
}

class SparseIndex final : public MetricIndex {
 public:
  SparseIndex(SparseMatrix encoded, Origin origin)
      : MetricIndex(std::move(origin)), encoded_(std::move(encoded)) {}

  [[nodiscard]] Index size() const override { return size_of(encoded_.indptr) - 1; }

  [[nodiscard]] std::unique_ptr<SearchIndex> subset(const Indices& rows) const override {
    return std::make_unique<SparseIndex>(take(rows), origin_);
  }

  [[nodiscard]] Rdists rdists(Workers& workers) const override {
    const std::shared_ptr<const Metric> own = metric(origin_.has_missing, workers);
    return [this, own](Index row, const Node* listed, Index count, double* out) {
      Vector scratch;
      for (Index i = 0; i < count; ++i) {
        out[i] = rdist_between(*own, row_of(encoded_, row), row_of(encoded_, listed[i]),
                               encoded_.cols, scratch);
      }
    };
  }

  [[nodiscard]] Neighbors nearest_others(Index k, Workers& workers) const override {
    return search(encoded_, k, other_point, origin_.has_missing, workers);
  }

  [[nodiscard]] BridgeSearch bridge_search(const ComponentLabels& /*first*/,
                                           Workers& workers) const override {
    return [this, &workers, known = BridgeCandidates()](const ComponentLabels& components) mutable {
      return known.find(components, [&](const Indices& rows, const auto& allows) {
        return search(take(rows), 1, allows, origin_.has_missing, workers);
      });
    };
  }

  static SparseMatrix encode(const Rows& rows) {
    SparseMatrix encoded{{0}, {}, {}, rows.dims()};
    Vector scratch;
    for (Index r = 0; r < rows.size(); ++r) append_nonzeros(encoded, rows.cells(r, scratch));
    return encoded;
  }

 private:
  struct ColumnLists {
    SparseMatrix columns;
    Vector sums;
    Index longest_row = 0;
  };

  [[nodiscard]] Neighbors nearest_to_rows(const Rows& rows, Index k) const override {
    return search(encode(rows), k, any_point, origin_.has_missing || rows.has_missing(),
                  rows.workers);
  }

  [[nodiscard]] SparseMatrix take(const Indices& rows) const {
    SparseMatrix part{{0}, {}, {}, encoded_.cols};
    for (const Index row : rows) append_nonzeros(part, row_of(encoded_, row));
    return part;
  }

  [[nodiscard]] const ColumnLists& lists(const FlatMetric& own) const {
    return lists_.get([&] {
      ColumnLists built{by_column(encoded_), Vector(size())};
      for (Index row = 0; row < size(); ++row) {
        built.sums[row] = own_sum(own, row_of(encoded_, row));
        built.longest_row = std::max(built.longest_row, row_of(encoded_, row).count);
      }
      return built;
    });
  }

  // Writes a lower bound on the reduced distance to each row, and returns a function that gives an
  // upper bound.
  auto bound(const FlatMetric& own, Cells query, Vector& lows) const {
    const SparseMatrix& columns = lists(own).columns;
    const Vector& sums = lists(own).sums;
    const double error = static_cast<double>(query.count + lists(own).longest_row + 4) * 0x1p-48;
    const double sum = own_sum(own, query);
    for (Index row = 0; row < size_of(sums); ++row)
      lows[row] = (sum + sums[row]) * (1 - error) - 0x1p-900;
    for (Index i = 0; i < query.count; ++i) {
      const double a = query.values[i];
      const Cells list = row_of(columns, query.columns[i]);
      for (Index at = 0; at < list.count; ++at) {
        const double b = list.values[at];
        lows[list.columns[at]] -= own.traits.euclidean_rdists
                                      ? 2 * a * b
                                      : own.fold(own.fold(0, a), b) - own.fold(0, a - b);
      }
    }
    return [&lows, &sums, sum, error](Node row) {
      return lows[row] + 2 * error * (sum + sums[row]) + 0x1p-899;
    };
  }

  template <class Allows>
  Neighbors search(const SparseMatrix& queries, Index k, const Allows& allows, bool missing,
                   Workers& workers) const {
    const auto any_metric = metric(missing, workers);
    const auto& own = dynamic_cast<const FlatMetric&>(*any_metric);
    const bool filtered = !missing && own.traits.norm != nullptr &&
                          workers.search_method() != SearchMethod::brute_force;
    if (filtered) std::ignore = lists(own);  // before the threads would each build them
    Neighbors found(size_of(queries.indptr) - 1, k);
    workers.for_ranges(found.rows, grain_for(4 * size()), [&](Index first, Index last, Index) {
      Vector lows(size());
      Vector scratch;
      BestK best(k);
      for (Index q = first; q < last; ++q) {
        const Cells query = row_of(queries, q);
        const auto rdist_to = [&](Node row) {
          return rdist_between(own, query, row_of(encoded_, row), encoded_.cols, scratch);
        };
        if (filtered) {
          for_candidates(q, lows, bound(own, query, lows), best, allows,
                         [&](Node row) { best.offer({rdist_to(row), row}); });
        } else {
          for (Node row = 0; row < size(); ++row) {
            if (allows(q, row)) best.offer({rdist_to(row), row});
          }
        }
        found.take(q, best);
      }
    });
    return found;
  }

  SparseMatrix encoded_;
  Lazy<ColumnLists> lists_;
};

}  // namespace

std::unique_ptr<MetricIndex> make_sparse_index(const Rows& rows, MetricIndex::Origin origin) {
  return std::make_unique<SparseIndex>(SparseIndex::encode(rows), std::move(origin));
}

}  // namespace uncrease::detail
