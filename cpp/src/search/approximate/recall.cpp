#include "search/approximate/recall.hpp"

#include "numeric/random.hpp"
#include "search/nearest.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kTestRows = 256;  // they give the recall to within about 0.005

}  // namespace

RecallTest::RecallTest(const Rows& rows, Index k)
    : k_(k), sample_(random_sample(0, 4, rows.size(), std::min(kTestRows, rows.size()))) {
  const auto read = [&](Index from, Index to, Vector& room) { return rows.read(from, to, room); };
  const Neighbors found = nearest_among_many(rows.size(), read, rows.subset(sample_), k + 1);
  for (Index t = 0; t < found.rows; ++t) {
    for (Index rank = 0; size_of(truth_) < (t + 1) * k; ++rank) {
      if (found.at(t, rank).index != sample_[t]) truth_.push_back(found.at(t, rank).index);
    }
  }
}

double RecallTest::of(const Shortlists& lists) const {
  double hits = 0;
  for (Index i = 0; i < size_of(truth_); ++i) {
    const Shortlists::Entry* list = lists.of(sample_[i / k_]);
    const auto is_it = [&](Shortlists::Entry entry) {
      return Shortlists::row_of(entry) == truth_[i];
    };
    hits += std::any_of(list, list + lists.length(), is_it) ? 1 : 0;
  }
  return hits / static_cast<double>(size_of(truth_));
}

Vector RecallTest::in_probes(const Rows& rows, const Matrix& centres, Index most) const {
  const Indices lists = labels_of(nearest_of(centres, rows.subset(truth_), 1));
  const Neighbors probes = nearest_of(centres, rows.subset(sample_), most);
  Vector shares(most);
  double hits = 0;
  for (Index rank = 0; rank < most; ++rank) {
    for (Index i = 0; i < size_of(lists); ++i)
      hits += probes.at(i / k_, rank).index == lists[i] ? 1 : 0;
    shares[rank] = hits / static_cast<double>(size_of(lists));
  }
  return shares;
}

}  // namespace uncrease::detail
