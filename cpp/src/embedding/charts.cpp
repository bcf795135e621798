#include "embedding/charts.hpp"

#include <cmath>

#include "embedding/circles.hpp"
#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"

namespace uncrease::detail {
namespace {

void make_flat(const double* axis, Index n, double* out) {
  const auto [low, high] = std::minmax_element(axis, axis + n);
  if (*high == *low) return;
  for (Index r = 0; r < n; ++r) out[r] = (axis[r] - *low) / (*high - *low) - 0.5;
}

void make_phase(const double* x_axis, const double* y_axis, Index n, double* out) {
  for (Index r = 0; r < n; ++r) {
    const double turns = portable_atan2(y_axis[r], x_axis[r]) / (2 * kPi);
    const double phase = turns < 0 ? turns + 1 : turns;
    out[r] = phase < 1 ? phase : 0;
  }
}

}  // namespace

void check_chart(const Chart& chart) {
  if (chart.kind == Chart::Kind::sphere && chart.dim != 2) {
    refuse("dim=", chart.dim, " is impossible for a sphere chart, which has 2 coordinates");
  }
  check_range("dim", chart.dim, 1, chart.kind == Chart::Kind::torus ? 8 : 64);
}

Index axes_needed(const Chart& chart) {
  if (chart.kind == Chart::Kind::flat) return chart.dim;
  return chart.kind == Chart::Kind::torus ? 2 * chart.dim : chart.dim + 1;
}

Index spare_axes(const Chart& chart) {
  return chart.kind == Chart::Kind::torus && chart.dim > 1 ? 6 : 0;
}

std::pair<double, double> inner_range(MatrixView axes, Index column) {
  const Index n = axes.rows;
  Vector values(n);
  for (Index r = 0; r < n; ++r) values[r] = axes(r, column);
  const double lower = at_rank(values, n / 100);
  const double upper = at_rank(values, n - 1 - n / 100);
  const double margin = (upper - lower) / 8;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return {std::max(*least, lower - margin), std::min(*most, upper + margin)};
}

Matrix chart_coordinates(MatrixView axes, const Chart& chart, Index width, Workers& workers) {
  const Index n = axes.rows;
  const Matrix all = transposed(axes);
  const MatrixView rows = row_range(all, 0, axes_needed(chart) + spare_axes(chart));
  Matrix out(width, n);
  if (chart.kind == Chart::Kind::flat) {
    for (Index c = 0; c < chart.dim; ++c) make_flat(rows.row(c), n, out.row(c));
  } else if (chart.kind == Chart::Kind::periodic) {
    const auto [x_axis, y_axis] = roundest_pair(rows);
    make_phase(rows.row(x_axis), rows.row(y_axis), n, out.row(0));
    for (Index c = 0, next = 1; c < rows.rows; ++c) {
      if (c != x_axis && c != y_axis) make_flat(rows.row(c), n, out.row(next++));
    }
  } else if (chart.kind == Chart::Kind::sphere) {
    for (Index r = 0; r < n; ++r) {
      const double x = rows(0, r);
      const double y = rows(1, r);
      out(0, r) = portable_atan2(rows(2, r), std::sqrt(x * x + y * y));
      out(1, r) = portable_atan2(y, x);
    }
  } else {
    const Matrix planes = separate_circles(rows, chart.dim, workers);
    for (Index c = 0; c < chart.dim; ++c) {
      make_phase(planes.row(2 * c), planes.row(2 * c + 1), n, out.row(c));
    }
  }
  return transposed(out);
}

}  // namespace uncrease::detail
