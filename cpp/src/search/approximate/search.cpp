#include "search/approximate/search.hpp"

#include "numeric/checks.hpp"
#include "search/approximate/descent.hpp"
#include "search/approximate/recall.hpp"
#include "search/choose.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

// Rounds of descent go on until the recall is kAim, or until one gains less than kLeastGain.
constexpr double kAim = 0.99;
constexpr double kLeastGain = 0.02;
// Below this recall the probes are then doubled, until a row has met kMostCompared others. That
// limit keeps the time linear in the rows.
constexpr double kEnough = 0.9;
constexpr Index kMostCompared = 65536;
// At first, a row probes as many lists as gain kProbeGain each on average. A round of descent gains
// about that much in the time of one probe.
constexpr Index kLeastProbes = 3;
constexpr Index kMostProbes = 16;
constexpr double kProbeGain = 0.004;
// If the shortlists lack this much of what the probed lists hold, rounding is too coarse for the
// rows.
constexpr double kRoundingLoss = 0.05;

using Group = Joins::Group;

// Chooses how many lists to probe, given the recall that each number would give.
Index first_probes(const Vector& shares) {
  const Index most = size_of(shares);
  Index probes = std::min(kLeastProbes, most);
  while (shares[probes - 1] <
         std::min(kAim, shares.back() - kProbeGain * static_cast<double>(most - probes)))
    ++probes;
  return probes;
}

void append(std::vector<Node>& rows, const std::vector<Node>& more) {
  rows.insert(rows.end(), more.begin(), more.end());
}

// Joins each list with the rows that outer(list, group) adds to its members.
template <class Outer>
void join_lists(Joins& joins, const InvertedFile& file, bool has_inner_pairs, const Outer& outer) {
  joins.run(size_of(file.members), 1, [&](Index list, Group& group) {
    group = {file.members[list], size_of(file.members[list]), 0, has_inner_pairs};
    if (group.inner == 0) return;
    group.origin = file.origin_of_row[group.rows[0]];
    outer(list, group.rows);
  });
}

// A list of up to k rows is joined with the lists after it, so that every row gets k neighbours.
void join_members(Joins& joins, const InvertedFile& file, Index k) {
  join_lists(joins, file, true, [&](Index list, std::vector<Node>& rows) {
    while (size_of(rows) <= k) append(rows, file.members[++list % size_of(file.members)]);
  });
}

// Lets the rows from `first` on probe the lists of their nearest centres, from this rank on.
void probe(Joins& joins, const InvertedFile& file, const Neighbors& nearest, Index first,
           Index rank) {
  const auto visitors = rows_by_list(nearest, size_of(file.members), first, rank, nearest.k);
  join_lists(joins, file, false,
             [&](Index list, std::vector<Node>& rows) { append(rows, visitors[list]); });
}

// The same for all rows and the ranks [from, to), in batches that bound the memory.
void probe_further(Joins& joins, const InvertedFile& file, const Rows& rows, const Matrix& centres,
                   Index from, Index to) {
  const Index batch = std::max<Index>(1, (Index{1} << 22) / to);
  for (Index first = 0; first < rows.size(); first += batch) {
    Indices some(std::min(batch, rows.size() - first));
    std::iota(some.begin(), some.end(), first);
    probe(joins, file, nearest_of(centres, rows.subset(some), to), first, from);
  }
}

Neighbors ranked_exactly(const SearchIndex& points, const Shortlists& lists,
                         const InvertedFile& file, Index k, Workers& workers) {
  Neighbors found(points.size(), k);
  const SearchIndex::Rdists measure = points.rdists(workers);
  workers.for_each(size_of(file.members), [&](Index list, Index) {
    std::vector<Node> others(lists.length());
    Vector rdists(lists.length());
    std::vector<Neighbor> sorted(lists.length());
    for (const Node row : file.members[list]) {
      Workers::poll_after(row % 64 == 0 ? kMaxCount : 0);
      std::transform(lists.of(row), lists.of(row) + lists.length(), others.begin(),
                     Shortlists::row_of);
      const Index count = std::find(others.begin(), others.end(), kNoNode) - others.begin();
      measure(row, others.data(), count, rdists.data());
      for (Index i = 0; i < count; ++i) {  // they are nearly in order
        const Neighbor next{rdists[i], others[i]};
        Index at = i;
        for (; at > 0 && next < sorted[at - 1]; --at) sorted[at] = sorted[at - 1];
        sorted[at] = next;
      }
      for (Index rank = 0; rank < k; ++rank) found.set(row, rank, sorted[rank]);
    }
  });
  return found;
}

}  // namespace

std::optional<Approximate> approximate_neighbors(const SearchIndex& points, const Rows& rows,
                                                 Index k, bool asked) {
  if (asked && (!rows.traits().euclidean_rdists || rows.has_missing()))
    refuse("neighbors='approximate' needs complete rows, and the Euclidean or cosine metric");
  if (!can_round(rows) || !(asked || is_large_and_wide(rows.size(), rows.dims()))) return {};
  Workers& workers = rows.workers;
  const Index n = rows.size();
  workers.stage("inverted file");
  const RecallTest test(rows, k);
  const Matrix centres = find_centres(rows);
  const Vector shares = test.in_probes(rows, centres, std::min(kMostProbes, centres.rows));
  Index probes = first_probes(shares);
  Neighbors nearest = nearest_of(centres, rows, probes);
  const InvertedFile file(nearest, centres, rows);
  workers.stage("neighbours");
  // A quarter more than k makes up for the rounding.
  std::optional<Joins> joins(std::in_place, rows, file, padded(k + k / 4, ShortlistKernels::kUnit));
  join_members(*joins, file, k);
  probe(*joins, file, nearest, 0, 1);
  nearest = {0, 0};
  double recall = test.of(joins->lists);
  if (recall < shares[probes - 1] - kRoundingLoss) return {};

  std::optional<Descent> descent(std::in_place, *joins, file, workers);
  for (;;) {
    for (double before = -1; recall < kAim && recall - before >= kLeastGain;) {
      descent->run_round();
      before = std::exchange(recall, test.of(joins->lists));
    }
    const Index more = std::min({2 * probes, centres.rows, kMostCompared * centres.rows / n});
    if (recall >= kEnough || more <= probes) break;
    probe_further(*joins, file, rows, centres, std::exchange(probes, more), more);
    recall = test.of(joins->lists);
  }
  descent.reset();
  const Shortlists lists = std::move(joins->lists);
  joins.reset();  // to make room for the result
  return Approximate{ranked_exactly(points, lists, file, k, workers), recall};
}

}  // namespace uncrease::detail
