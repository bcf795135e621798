#include "search/inverted_file.hpp"

#include "search/choose.hpp"
#include "search/filters/candidates.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kTile = Candidates::kTile;
// Queries go in batches from the same lists, so that many of them probe a list together.
constexpr Index kBatch = 8 * kTile;

struct Visit {
  Index list;
  std::vector<Node> queries;
};

// Every query probes its own list first, and the others roughly from near to far, so that its limit
// tightens early.
std::vector<Visit> plan_visits(const InvertedFile& file, const Indices& rows) {
  std::vector<Visit> visits;
  for (const bool own : {true, false}) {
    Indices places(file.members.size(), -1);
    for (Node q = 0; q < size_of(rows); ++q) {
      file.for_probes(rows[q], [&](Index list) {
        if ((list == file.list_of(rows[q])) != own) return;
        if (places[list] < 0) {
          places[list] = size_of(visits);
          visits.push_back({list, {}});
        }
        visits[places[list]].queries.push_back(q);
      });
    }
  }
  return visits;
}

}  // namespace

Neighbors InvertedFile::search(MatrixView points, Workers& workers) const {
  Indices order;            // the points, list by list
  std::vector<Node> slots;  // the same, with each list padded to whole panels
  Indices starts{0};
  for (const std::vector<Node>& list : members) {
    order.insert(order.end(), list.begin(), list.end());
    slots.insert(slots.end(), list.begin(), list.end());
    slots.resize(padded(size_of(slots)), kNoNode);
    starts.push_back(size_of(slots));
  }
  const auto estimates =
      Estimates::in_slots(points, slots, should_quantize(points, *this, workers), workers);
  Neighbors found(points.rows, k_);
  workers.for_ranges(points.rows, kBatch, [&](Index first, Index last, Index) {
    const Indices rows(order.begin() + first, order.begin() + last);
    const Matrix batch = take_rows(points, rows);
    Candidates candidates(estimates, batch, k_, workers);
    Estimates::Queries some;
    std::vector<float> tile;
    for (const Visit& visit : plan_visits(*this, rows)) {
      const Index end = starts[visit.list + 1];
      for (Index at = 0; at < size_of(visit.queries); at += kTile / 2) {
        workers.poll();
        const Index count = std::min(kTile / 2, size_of(visit.queries) - at);
        estimates.gather(candidates.prepared, &visit.queries[at], count, some);
        for (Index start = starts[visit.list]; start < end; start += kTile) {
          const Index cols = std::min(kTile, end - start);
          estimates.fill(some, 0, count, start, cols, tile);
          for (Index i = 0; i < count; ++i) {
            const Node query = visit.queries[at + i];
            candidates.add_row(query, &tile[i * cols], cols, true, [&](Node column) {
              return slots[start + column] != rows[query] ? slots[start + column] : kNoNode;
            });
          }
        }
      }
    }
    candidates.finish(0, batch.rows, found, [&](Index q) { return rows[q]; });
  });
  return found;
}

}  // namespace uncrease::detail
