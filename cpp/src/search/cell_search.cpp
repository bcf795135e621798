#include "search/cell_search.hpp"

#include "numeric/arrays.hpp"
#include "numeric/sums.hpp"
#include "search/filters/candidates.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kTile = Candidates::kTile;
constexpr Index kBatch = 8 * kTile;

// The points cell by cell, and each cell padded to whole panels.
struct Layout {
  explicit Layout(const Probes& probes) {
    for (const std::vector<Node>& members : probes.members) {
      order.insert(order.end(), members.begin(), members.end());
      starts.push_back(size_of(slots));
      slots.insert(slots.end(), members.begin(), members.end());
      slots.resize(padded(size_of(slots)), kNoNode);
    }
    starts.push_back(size_of(slots));
  }

  Indices order;
  Indices starts;
  std::vector<Node> slots;
};

// Whether the margin of a coarse estimate, about 3c times the key between two strangers, is under a
// tenth of a cell's squared radius. On a thin sheet it is not, and would take in whole cells.
bool cells_are_wide(MatrixView points, const Probes& probes) {
  constexpr Index kTrials = 63;
  Vector radii;
  Vector spans;
  for (Index i = 0; i < kTrials; ++i) {
    const Index row = i * points.rows / kTrials;
    radii.push_back(probes.rdist_to_home(row));
    const Index stranger = (row + (i + 1) * (i + 7) * points.rows / 101) % points.rows;
    spans.push_back(squared_distance(points.row(row), points.row(stranger), points.cols));
  }
  return 30 * Estimates::error_of(points.cols, true) * at_rank(spans, 3 * kTrials / 4) <
         at_rank(radii, kTrials / 4);
}

struct Visit {
  Index cell;
  std::vector<Node> queries;
};

// Every query visits its own cell first, and the others roughly from near to far, so that its limit
// tightens early.
std::vector<Visit> plan_visits(const Probes& probes, const Indices& rows) {
  std::vector<Visit> visits;
  std::vector<Node> places;
  for (const bool at_home : {true, false}) {
    places.assign(probes.members.size(), kNoNode);
    for (Node q = 0; q < size_of(rows); ++q) {
      probes.for_cells_of(rows[q], [&](Index cell) {
        if ((cell == probes.home_of(rows[q])) != at_home) return;
        if (places[cell] == kNoNode) {
          places[cell] = static_cast<Node>(visits.size());
          visits.push_back({cell, {}});
        }
        visits[places[cell]].queries.push_back(q);
      });
    }
  }
  return visits;
}

}  // namespace

// Queries go in batches from the same cells, so that many of them visit a cell together.
Neighbors search_cells(MatrixView points, const Probes& probes, Index k, Workers& workers) {
  const Layout layout(probes);
  const Estimates estimates(points, {}, false, workers, layout.slots,
                            cells_are_wide(points, probes));
  Neighbors found(points.rows, k);
  workers.for_ranges(points.rows, kBatch, [&](Index first, Index last, Index) {
    const Indices rows(layout.order.begin() + first, layout.order.begin() + last);
    const Matrix batch = take_rows(points, rows);
    Estimates::Queries prepared;
    estimates.prepare(batch, prepared);
    Candidates candidates(points, workers.kernels<DistanceKernels>().squared, estimates, batch,
                          prepared, k, workers);
    Estimates::Queries visitors;
    std::vector<float> tile;
    const auto compare = [&](const Node* queries, Index count, Index start, Index cols) {
      estimates.fill(visitors, 0, count, start, cols, tile);
      for (Index i = 0; i < count; ++i) {
        const Index own = rows[queries[i]];
        candidates.survey_row(queries[i], &tile[i * cols], cols);
        candidates.add_row(queries[i], &tile[i * cols], cols, [&](Node column) {
          const Node point = layout.slots[start + column];
          return point != own ? point : kNoNode;
        });
      }
    };
    for (const auto& [cell, queries] : plan_visits(probes, rows)) {
      const Index end = layout.starts[cell + 1];
      for (Index at = 0; at < size_of(queries); at += kTile / 2) {
        workers.poll();
        const Index count = std::min(kTile / 2, size_of(queries) - at);
        estimates.gather(prepared, &queries[at], count, visitors);
        for (Index start = layout.starts[cell]; start < end; start += kTile) {
          compare(&queries[at], count, start, std::min(kTile, end - start));
        }
      }
    }
    candidates.finish(0, batch.rows, found, [&](Index q) { return rows[q]; });
  });
  return found;
}

}  // namespace uncrease::detail
