#include "graph/copies.hpp"

#include <array>
#include <cstring>

#include "graph/components.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

// Once short edges have joined a third of the rows, doubling their reach joins another third of the
// groups even on a line, and more in more dimensions. With copies a step comes that joins few.
constexpr double kSteady = 0.85;
// Nine rows in ten lie within a dot of their group's first row, in a picture of the whole, so no
// visible shape is lost. The rest may be in groups that ran together by chance.
constexpr double kDot = 1.0 / 16;
constexpr double kBlot = 1.0 / 4;

// Round numbers differ in their leading bits alone, which the shifts bring down.
std::uint64_t mix(std::uint64_t state) {
  state = (state ^ state >> 32U) * 0x9E3779B97F4A7C15U;
  return state ^ state >> 29U;
}

// Zeros are left out, so that sparse rows need not be filled in. Adding up the cells' own hashes
// keeps the multiplier busy.
std::uint64_t hash_of(Cells row) {
  std::uint64_t state = 0;
  for (Index i = 0; i < row.count; ++i) {
    const double value = std::isnan(row.values[i]) ? kFar : row.values[i];
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const auto column = static_cast<std::uint64_t>(row.column(i));
    state += value == 0 ? 0 : mix(bits + column * 0xD6E8FEB86659FD93U);
  }
  return mix(state);
}

bool are_equal(Cells a, Cells b) {
  for (Index i = 0, j = 0;; ++i, ++j) {
    while (i < a.count && a.values[i] == 0) ++i;
    while (j < b.count && b.values[j] == 0) ++j;
    if (i == a.count || j == b.count) return i == a.count && j == b.count;
    const bool gaps = std::isnan(a.values[i]) && std::isnan(b.values[j]);
    if (a.column(i) != b.column(j) || (a.values[i] != b.values[j] && !gaps)) return false;
  }
}

bool are_enough(Components& groups, Index n, Index d) {
  Index plural = 0;
  for (Node row = 0; row < n; ++row)
    plural += groups.root(row) == row && groups.size_of(row) > 1 ? 1 : 0;
  return groups.count() > d && plural >= 3;
}

// Each group is measured from its first row, and the whole from the largest group.
bool are_dots(const SearchIndex& points, Components& groups, Workers& workers) {
  const Index n = points.size();
  const SearchIndex::Keys keys = points.keys(workers);
  std::vector<Node> rows(n);
  std::vector<Node> firsts(n);
  std::iota(rows.begin(), rows.end(), 0);
  for (const Node row : rows) firsts[row] = groups.root(row);
  const Node centre = *std::find_if(
      rows.begin(), rows.end(), [&](Node row) { return groups.size_of(row) == groups.largest(); });
  Vector across(n);
  Vector within(n);
  workers.for_ranges(n, 256, [&](Index first, Index last, Index) {
    keys(centre, &rows[first], last - first, &across[first]);
    for (Index row = first; row < last; ++row) keys(row, &firsts[row], 1, &within[row]);
  });
  const double extent = points.length(at_rank(std::move(across), 3 * n / 4));
  return points.length(at_rank(within, 9 * n / 10)) <= kDot * extent &&
         points.length(at_rank(within, n - 1)) <= kBlot * extent;
}

}  // namespace

Indices first_equals(Index rows, Index cols, const std::function<Cells(Index, Vector&)>& cells,
                     Workers& workers) {
  std::vector<std::uint64_t> hashes(rows);
  workers.for_ranges(rows, grain_for(2 * cols), [&](Index first, Index last, Index) {
    Vector scratch;
    for (Index r = first; r < last; ++r) hashes[r] = hash_of(cells(r, scratch));
  });
  std::size_t capacity = 2;
  while (capacity < 2 * hashes.size()) capacity *= 2;
  std::vector<Node> table(capacity, kNoNode);
  Indices originals(rows);
  std::array<Vector, 2> scratch;
  for (Node r = 0; r < rows; ++r) {
    const auto differs = [&](Node other) {
      return hashes[other] != hashes[r] ||
             !are_equal(cells(r, scratch[0]), cells(other, scratch[1]));
    };
    std::size_t slot = hashes[r] & (capacity - 1);
    while (table[slot] != kNoNode && differs(table[slot])) slot = (slot + 1) & (capacity - 1);
    if (table[slot] == kNoNode) table[slot] = r;
    originals[r] = table[slot];
  }
  return originals;
}

Indices exact_copies(SampleView X, Workers& workers) {
  const auto cells = [&](Index row, Vector& scratch) { return cells_of(X, row, scratch); };
  return first_equals(X.rows, X.cols, cells, workers);
}

Indices distinct_rows(const Indices& originals) {
  Indices rows;
  for (Index row = 0; row < size_of(originals); ++row) {
    if (originals[row] == row) rows.push_back(row);
  }
  return rows;
}

std::optional<Indices> near_copies(const SearchIndex& points, const Graph& graph, Index d,
                                   Workers& workers) {
  const Index n = points.size();
  if (n < 6) return std::nullopt;
  Vector nearest(n, kFar);
  workers.for_ranges(n, 4096, [&](Index first, Index last, Index) {
    for (Index row = first; row < last; ++row) {
      for (Index at = graph.indptr[row]; at < graph.indptr[row + 1]; ++at) {
        nearest[row] = std::min(nearest[row], graph.weights[at]);
      }
    }
  });
  double reach = at_rank(std::move(nearest), n / 2);
  Components groups(n);
  groups.join_within(graph, reach, workers, 3 * n / 4);
  std::optional<Indices> found;
  bool settled = false;
  while (true) {
    workers.poll();
    const Index before = groups.count();
    reach *= 2;
    groups.join_within(graph, reach, workers, 3 * n / 4);
    if (groups.largest() > 3 * n / 4) return found;
    if (static_cast<double>(groups.count()) < kSteady * static_cast<double>(before)) {
      settled = false;
    } else if (!settled && 3 * before <= 2 * n && are_enough(groups, n, d) &&
               are_dots(points, groups, workers)) {
      found.emplace(n);
      for (Node row = 0; row < n; ++row) (*found)[row] = groups.root(row);
      settled = true;
    }
    if (groups.count() == before) {  // skip further steps that would add no edge
      double next = kFar;
      for (const double weight : graph.weights)
        next = weight > reach ? std::min(next, weight) : next;
      reach = next;
    }
  }
}

}  // namespace uncrease::detail
