#include "graph/copies.hpp"

#include <array>
#include <cstring>

#include "numeric/arrays.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {
namespace {

// Round numbers differ only in their high bits, so the shifts mix those into the low bits.
std::uint64_t mix(std::uint64_t state) {
  state = (state ^ state >> 32U) * 0x9E3779B97F4A7C15U;
  return state ^ state >> 29U;
}

// Zeros are skipped, so sparse and dense rows hash alike. The cells are hashed independently and
// summed, which lets the multiplications pipeline.
std::uint64_t hash_of(Cells row) {
  std::uint64_t state = 0;
  for (Index i = 0; i < row.count; ++i) {
    const double value = std::isnan(row.values[i]) ? kInf : row.values[i];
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
    const bool missing = std::isnan(a.values[i]) && std::isnan(b.values[j]);
    if (a.column(i) != b.column(j) || (a.values[i] != b.values[j] && !missing)) return false;
  }
}

}  // namespace

Indices first_equal_rows(Index rows, Index cols, const std::function<Cells(Index, Vector&)>& cells,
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
  return first_equal_rows(X.rows, X.cols, cells, workers);
}

Indices distinct_rows(const Indices& originals) {
  Indices rows;
  for (Index row = 0; row < size_of(originals); ++row) {
    if (originals[row] == row) rows.push_back(row);
  }
  return rows;
}

bool are_originals(const Indices& originals) {
  return std::all_of(originals.begin(), originals.end(), [&](Index original) {
    return original >= 0 && original < size_of(originals) && originals[original] == original;
  });
}

Indices nodes_of_rows(const Indices& originals) {
  Indices nodes(originals.size());
  for (Index row = 0, next = 0; row < size_of(nodes); ++row) {
    if (originals[row] == row) nodes[row] = next++;
  }
  for (Index row = 0; row < size_of(nodes); ++row) {
    if (originals[row] >= 0) nodes[row] = nodes[originals[row]];
  }
  return nodes;
}

}  // namespace uncrease::detail
