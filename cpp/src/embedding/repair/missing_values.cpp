#include "embedding/repair/missing_values.hpp"

#include "embedding/repair/constants.hpp"
#include "numeric/arrays.hpp"
#include "numeric/scaling.hpp"
#include "search/index.hpp"
#include "spaces/columns.hpp"

namespace uncrease::detail {
namespace {

Indices most_complete(const Rows& rows) {
  Vector missing(rows.size());
  for (Index r = 0; r < rows.size(); ++r) missing[r] = static_cast<double>(rows.missing(r));
  const double few = at_rank(missing, rows.size() / 4);
  Indices chosen;
  for (Index r = 0; r < rows.size(); ++r) {
    if (missing[r] <= few) chosen.push_back(r);
  }
  return chosen;
}

}  // namespace

Vector observed_means(SampleView X, Workers& workers) {
  const Rows rows("X", X, {Space::Kind::euclidean, 0, 0, {}, true}, workers, X.cols);
  return rows.boundary.decode({encoded_means(rows).data(), 1, rows.dims()}).values;
}

void fill_missing(Matrix& rows, const Vector& means) {
  for (Index c = 0; c < rows.cols; ++c) {
    Index first = 0;
    while (first < rows.rows && std::isnan(rows(first, c))) ++first;
    const double value = first < rows.rows ? rows(first, c) : means[c];
    for (Index r = 0; r < rows.rows; ++r) rows(r, c) = std::isnan(rows(r, c)) ? value : rows(r, c);
  }
}

Vector filled(SampleView X, const Space& space, Workers& workers) {
  const Rows rows("X", X, space, workers);
  const Vector means = observed_means(X, workers);
  const Indices donors = most_complete(rows);
  const Neighbors found =
      make_index("X", X, space, workers)
          ->subset(donors)
          ->nearest_to("X", X, std::min(repair::kDonors, size_of(donors)), workers);
  Vector values;
  Vector scratch;
  Indices nearest(found.k);
  for (Index r = 0; r < X.rows; ++r) {
    const Cells row = cells_of(X, r, scratch);
    values.insert(values.end(), row.values, row.values + row.count);
    if (rows.missing(r) == 0) continue;
    workers.poll();
    for (Index j = 0; j < found.k; ++j) nearest[j] = donors[found.at(r, j).index];
    Matrix nearby = dense_rows(X, nearest);
    fill_missing(nearby, means);
    const double factor = rows.fill_factor(r, nearby.row(0));
    for (Index i = 0; i < row.count; ++i) {
      if (std::isnan(row.values[i]))
        values.end()[i - row.count] = nearby(0, row.column(i)) * factor;
    }
  }
  unscale(values, 1);
  return values;
}

}  // namespace uncrease::detail
