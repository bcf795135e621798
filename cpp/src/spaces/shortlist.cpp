#include "spaces/shortlist.hpp"

#include <array>
#include <mutex>
#include <utility>

#include "numeric/checks.hpp"
#include "numeric/sums.hpp"
#include "spaces/all_pairs.hpp"
#include "spaces/scan.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kTile = 192;  // a multiple of the kernels' rows and of kPanel
constexpr float kNoLimit = std::numeric_limits<float>::infinity();

}  // namespace

// For each of some queries, the points that may yet be among its k nearest.
class Shortlist::Candidates {
 public:
  Candidates(const Shortlist& owner, MatrixView queries, const Estimates::Queries& prepared,
             Index k)
      : limits(padded(queries.rows), kNoLimit),
        owner_(owner),
        queries_(queries),
        prepared_(prepared),
        k_(k),
        capacity_(2 * k + 16),
        entries_(queries.rows * capacity_),
        sizes_(queries.rows),
        last_rows_(queries.rows, kNoNode) {}

  void add(Index query, Node point, float estimate) {
    if (!(estimate < limits[query]) || point > last_rows_[query]) return;
    entries_[query * capacity_ + sizes_[query]] = {estimate, point};
    if (++sizes_[query] < capacity_) return;
    tighten(query);
    if (sizes_[query] > k_ + 8 + k_ / 2) decide(query);  // estimates can't separate near-ties
  }

  // Adds the allowed points, from `start` on, whose estimates are below the query's limit.
  template <class Allows>
  void add_row(Index query, const float* estimates, Index start, Index cols, const Allows& allows) {
    std::array<Node, kTile> hits;
    const Index count =
        owner_.estimates_.kernels.below_limit(estimates, cols, limits[query], hits.data());
    for (Index h = 0; h < count; ++h) {
      const auto point = static_cast<Node>(start + hits[h]);
      if (allows(point)) add(query, point, estimates[hits[h]]);
    }
  }

  void finish(Index query, const Neighbors& found, Index row) {
    tighten(query);
    const std::vector<Neighbor> best = decide(query);
    for (Index rank = 0; rank < k_; ++rank) {
      found.indices[row * k_ + rank] = best[rank].index;
      found.keys[row * k_ + rank] = best[rank].key;
    }
  }

  std::vector<float> limits;

 private:
  struct Entry {
    float estimate;
    Node point;
  };

  void tighten(Index query) {
    Entry* first = &entries_[query * capacity_];
    Entry* last = first + sizes_[query];
    std::nth_element(first, first + k_ - 1, last,
                     [](Entry a, Entry b) { return a.estimate < b.estimate; });
    const float limit = limits[query] = std::min(
        limits[query], owner_.estimates_.limit(first[k_ - 1].estimate, prepared_.margins[query]));
    last = std::remove_if(first + k_, last, [limit](Entry e) { return !(e.estimate < limit); });
    sizes_[query] = last - first;
  }

  // Keeps the k nearest candidates by their exact keys, and returns them in order.
  std::vector<Neighbor> decide(Index query) {
    Entry* entries = &entries_[query * capacity_];
    const Index size = sizes_[query];
    std::sort(entries, entries + size, [](Entry a, Entry b) { return a.point < b.point; });
    std::vector<Node> points(size);
    Vector keys(size);
    for (Index i = 0; i < size; ++i) points[i] = entries[i].point;
    owner_.exact_.listed(queries_.row(query), 0, owner_.points_.data, points.data(), size,
                         queries_.cols, keys.data());
    for (double& key : keys) key *= prepared_.stretch(query, queries_.cols);
    std::vector<Neighbor> best(size);
    for (Index i = 0; i < size; ++i) best[i] = {keys[i], points[i]};
    std::sort(best.begin(), best.end());
    const Neighbor worst = best[k_ - 1];
    sizes_[query] = 0;
    for (Index i = 0; i < size; ++i) {
      if (!(worst < Neighbor{keys[i], points[i]})) entries[sizes_[query]++] = entries[i];
    }
    if (worst.key == 0) last_rows_[query] = worst.index;  // only a lower copy can still win
    return best;
  }

  const Shortlist& owner_;
  MatrixView queries_;
  const Estimates::Queries& prepared_;
  Index k_;
  Index capacity_;
  Buffer<Entry> entries_;
  Indices sizes_;
  std::vector<Node> last_rows_;
};

Shortlist::Shortlist(MatrixView points, Workers& workers, Vector offsets, bool gaps)
    : points_(points),
      offsets_(std::move(offsets)),
      workers_(workers),
      exact_(gaps ? workers.kernels<DistanceKernels>().squared_observed
                  : workers.kernels<DistanceKernels>().squared),
      own_estimates_(std::make_unique<Estimates>(points, offsets_, gaps, workers)),
      estimates_(*own_estimates_) {}

Shortlist::Shortlist(MatrixView points, const Estimates& estimates, Workers& workers)
    : points_(points),
      workers_(workers),
      exact_(workers.kernels<DistanceKernels>().squared),
      estimates_(estimates) {}

template <class Read, class Allows>
Neighbors Shortlist::search(Index queries, const Read& read, Index k, const Allows& allows) const {
  Neighbors found(queries, k);
  workers_.for_ranges(queries, kTile, [&](Index first, Index last, Index) {
    Vector scratch;
    const MatrixView block = read(first, last, scratch);
    Estimates::Queries prepared;
    estimates_.prepare(block, prepared);
    Candidates candidates(*this, block, prepared, k);
    std::vector<float> tile;
    for (Index start = 0; start < points_.rows; start += kTile) {
      workers_.poll();
      const Index cols = padded(std::min(kTile, points_.rows - start));
      estimates_.fill(prepared, 0, block.rows, start, cols, tile);
      for (Index q = 0; q < block.rows; ++q) {
        candidates.add_row(q, &tile[q * cols], start, cols,
                           [&](Node point) { return allows(first + q, point); });
      }
    }
    for (Index q = 0; q < block.rows; ++q) candidates.finish(q, found, first + q);
  });
  return found;
}

Neighbors Shortlist::nearest(const Rows& queries, Index k) const {
  const auto read = [&](Index first, Index last, Vector& scratch) {
    return queries.read(first, last, scratch);
  };
  return search(queries.size(), read, k, any_point);
}

std::vector<Link> Shortlist::shortest_exits(const Islands& islands) const {
  return exits_by(islands, [&](const Indices& rows, const auto& allows) {
    const Matrix seekers = take_rows(points_, rows);
    const auto read = [&](Index first, Index last, Vector&) {
      return row_range(seekers, first, last);
    };
    return search(seekers.rows, read, 1, allows);
  });
}

bool Shortlist::separates(Index k) const {
  const Index n = points_.rows;
  Indices trials(ShortlistKernels::kRows);
  for (Index i = 0; i < size_of(trials); ++i) trials[i] = (2 * i + 1) * n / (2 * size_of(trials));
  const Matrix queries = take_rows(points_, trials);
  Estimates::Queries prepared;
  estimates_.prepare(queries, prepared);
  std::vector<float> tile;
  estimates_.fill(prepared, 0, queries.rows, 0, n, tile);
  Index listed = 0;
  for (Index q = 0; q < queries.rows; ++q) {
    const float* row = &tile[q * padded(n)];
    std::vector<float> sorted(row, row + n);
    std::nth_element(sorted.begin(), sorted.begin() + k, sorted.end());
    const float limit = estimates_.limit(sorted[k], prepared.margins[q]);
    for (Index point = 0; point < n; ++point) {  // copies cost nothing once k of them are found
      if (row[point] < limit &&
          !std::equal(queries.row(q), queries.row(q + 1), points_.row(point))) {
        ++listed;
      }
    }
  }
  return 16 * listed < queries.rows * n;
}

// Each pair of blocks is estimated once, and serves the rows of both.
Neighbors Shortlist::nearest_others(Index k) const {
  const Index n = points_.rows;
  const Index blocks = (n + kTile - 1) / kTile;
  Estimates::Queries prepared;
  estimates_.prepare(points_, prepared);
  Candidates candidates(*this, points_, prepared, k);
  std::vector<std::mutex> locks(blocks);

  workers_.for_each(blocks, [&](Index task, Index) {
    const Index first = task * kTile;
    const Index rows = std::min(kTile, n - first);
    std::vector<float> tile;
    std::array<Node, kTile> hits;
    for (Index step = 0; step < ring_partners(task, blocks); ++step) {
      workers_.poll();
      const Index partner = (task + step) % blocks;
      const Index start = partner * kTile;
      const Index cols = padded(std::min(kTile, n - start));
      estimates_.fill(prepared, first, rows, start, cols, tile);
      std::unique_lock lock(locks[task]);
      for (Index q = first; q < first + rows; ++q) {
        candidates.add_row(q, &tile[(q - first) * cols], start, cols,
                           [q](Node point) { return point != q; });
      }
      lock.unlock();
      if (step == 0) continue;
      const std::scoped_lock partner_lock(locks[partner]);
      for (Index q = first; q < first + rows; ++q) {
        const float* row = &tile[(q - first) * cols];
        const Index count =
            estimates_.kernels.below_limits(row, cols, &candidates.limits[start], hits.data());
        for (Index h = 0; h < count; ++h) {
          candidates.add(start + hits[h], static_cast<Node>(q), row[hits[h]]);
        }
      }
    }
  });

  Neighbors found(n, k);
  workers_.for_ranges(n, grain_for(4 * k * points_.cols), [&](Index first, Index last, Index) {
    for (Index q = first; q < last; ++q) candidates.finish(q, found, q);
  });
  return found;
}

// Queries go in batches from the same cells, so that many of them visit a cell together.
Neighbors Shortlist::nearest_in_cells(MatrixView points, const Probes& probes, Index k,
                                      Workers& workers) {
  Indices order;
  Indices starts;
  std::vector<Node> slots;
  for (const std::vector<Node>& members : probes.members) {
    order.insert(order.end(), members.begin(), members.end());
    starts.push_back(size_of(slots));
    slots.insert(slots.end(), members.begin(), members.end());
    slots.resize(padded(size_of(slots)), kNoNode);
  }
  starts.push_back(size_of(slots));
  const Estimates estimates(points, {}, false, workers, slots);
  const Shortlist owner(points, estimates, workers);
  Neighbors found(points.rows, k);
  workers.for_ranges(points.rows, 4 * kTile, [&](Index first, Index last, Index) {
    const Indices rows(order.begin() + first, order.begin() + last);
    const Matrix batch = take_rows(points, rows);
    Estimates::Queries prepared;
    estimates.prepare(batch, prepared);
    Candidates candidates(owner, batch, prepared, k);
    std::vector<std::vector<Node>> visitors(probes.members.size());
    Indices cells;  // roughly the nearest first, which tightens the limits early
    for (Node q = 0; q < batch.rows; ++q) {
      probes.for_cells_of(rows[q], [&](Index cell) {
        if (visitors[cell].empty()) cells.push_back(cell);
        visitors[cell].push_back(q);
      });
    }
    Scratch scratch;
    std::array<Node, kTile> hits;
    const auto compare = [&](const Node* listed, Index count, Index start, Index cols) {
      estimates.fill(scratch.prepared, 0, count, start, cols, scratch.tile);
      for (Index i = 0; i < count; ++i) {
        const float* row = &scratch.tile[i * cols];
        const Node q = listed[i];
        const Index below =
            estimates.kernels.below_limit(row, cols, candidates.limits[q], hits.data());
        for (Index h = 0; h < below; ++h) {
          const Node point = slots[start + hits[h]];
          if (point != rows[q]) candidates.add(q, point, row[hits[h]]);
        }
      }
    };
    for (const Index cell : cells) {
      for (Index at = 0; at < size_of(visitors[cell]); at += kTile / 2) {
        workers.poll();
        const Index count = std::min(kTile / 2, size_of(visitors[cell]) - at);
        estimates.gather(prepared, &visitors[cell][at], count, scratch.prepared);
        for (Index start = starts[cell]; start < starts[cell + 1]; start += kTile) {
          compare(&visitors[cell][at], count, start, std::min(kTile, starts[cell + 1] - start));
        }
      }
    }
    for (Index q = 0; q < batch.rows; ++q) candidates.finish(q, found, rows[q]);
  });
  return found;
}

void Shortlist::winners(MatrixView queries, Scratch& scratch, Node* indices, double* keys) const {
  // A tile of whole rows lets the least estimate set the limit before anything is listed.
  const Index cols = padded(points_.rows);
  constexpr Index kRows = ShortlistKernels::kRows;
  // Few rows keep a wide tile in cache; more rows share each read of points that are not.
  const bool heavy = cols * points_.cols > 32768;
  const Index grain = heavy || cols <= 128 ? 4 * kRows : kRows;
  auto& [prepared, tile, hits, hit_keys] = scratch;
  hits.resize(cols);
  hit_keys.resize(cols);
  const auto key_of = [&](Index query, Node point, double sum) {
    const double key = sum * scratch.prepared.stretch(query, points_.cols);
    return offsets_.empty() ? key : key + offsets_[point];
  };

  for (Index first = 0; first < queries.rows; first += grain) {
    if (heavy) workers_.poll();
    const MatrixView block = row_range(queries, first, std::min(first + grain, queries.rows));
    estimates_.prepare(block, prepared);
    estimates_.fill(prepared, 0, block.rows, 0, cols, tile);
    for (Index q = 0; q < block.rows; ++q) {
      const float* row = &tile[q * cols];
      const float limit =
          estimates_.limit(estimates_.kernels.least(row, cols), prepared.margins[q]);
      const Index count = estimates_.kernels.below_limit(row, cols, limit, hits.data());
      Neighbor best{kFar, hits[0]};
      if (count > 1) {
        exact_.listed(block.row(q), 0, points_.data, hits.data(), count, block.cols,
                      hit_keys.data());
        for (Index h = 0; h < count; ++h) {
          best = std::min(best, Neighbor{key_of(q, hits[h], hit_keys[h]), hits[h]});
        }
      }
      indices[first + q] = best.index;
    }
    exact_.listed(block.data, block.cols, points_.data, indices + first, block.rows, block.cols,
                  keys + first);
    for (Index q = 0; q < block.rows; ++q) {
      keys[first + q] = key_of(q, indices[first + q], keys[first + q]);
    }
  }
}

}  // namespace uncrease::detail
