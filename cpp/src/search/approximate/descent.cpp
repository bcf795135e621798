#include "search/approximate/descent.hpp"

namespace uncrease::detail {
namespace {

// A row's circle is the first half of its shortlist, and this many of the other rows that have it
// in the first half of theirs. Circles twice as large take three times as long, and gain less than
// the probes that this time pays for.
constexpr Index kReverse = 16;

}  // namespace

Descent::Descent(Joins& joins, const InvertedFile& file, Workers& workers)
    : joins_(joins),
      file_(file),
      workers_(workers),
      forward_(joins.lists.length() / 2),
      circles_(size_of(file.origin_of_row), forward_ + kReverse),
      fresh_(circles_.rows) {
  for (const std::vector<Node>& list : file.members)
    order_.insert(order_.end(), list.begin(), list.end());
  std::fill(circles_.values.begin(), circles_.values.end(), kNoNode);
}

void Descent::choose_circles() {
  const Shortlists& lists = joins_.lists;
  const Index n = circles_.rows;
  Vector worst(n);
  for (Index row = 0; row < n; ++row) worst[row] = lists.of(row)[forward_ - 1];
  Shortlists reverse(n, kReverse, workers_);
  workers_.for_ranges(n, 1024, [&](Index first, Index last, Index) {
    for (Index at = first; at < last; ++at) {
      const Node row = order_[at];
      const Shortlists::Entry* list = lists.of(row);
      if (at + 4 < last) lists.prefetch_list(order_[at + 4]);
      for (Index rank = 0; rank < forward_ && at + 2 < last; ++rank) {
        const Node other = Shortlists::row_of(lists.of(order_[at + 2])[rank]);
        if (other != kNoNode) reverse.prefetch_list(other), prefetch(&worst[other]);
      }
      for (Index rank = 0; rank < forward_; ++rank) {
        const Node other = Shortlists::row_of(list[rank]);
        const float rdist = Shortlists::rdist_of(list[rank]);
        if (other != kNoNode && Shortlists::entry_of(rdist, row) > worst[other])
          reverse.offer_to(other, [&](const auto& offer) { offer(rdist, row); });
      }
    }
  });
  workers_.for_ranges(n, 1024, [&](Index first, Index last, Index) {
    std::vector<Node> before(circles_.cols);
    for (Index row = first; row < last; ++row) {
      Node* circle = circles_.row(row);
      std::copy_n(circle, circles_.cols, before.begin());
      // New rows fill the circle from the front, and all others from the back.
      Node front = 0;
      Index back = circles_.cols;
      for (Index i = 0; i < circles_.cols; ++i) {
        const Node other =
            Shortlists::row_of(i < forward_ ? lists.of(row)[i] : reverse.of(row)[i - forward_]);
        Node known = other == kNoNode ? 1 : 0;
        for (const Node earlier : before) known |= earlier == other ? 1 : 0;
        circle[known != 0 ? back - 1 : front] = other;
        back -= known;
        front += 1 - known;
      }
      fresh_[row] = front;
    }
  });
}

void Descent::run_round() {
  choose_circles();
  joins_.run(circles_.rows, 256, [&](Index at, Joins::Group& group) {
    const Node row = order_[at];
    if (at + 1 < circles_.rows) prefetch(circles_.row(order_[at + 1]));
    std::copy_if(circles_.row(row), circles_.row(row + 1), std::back_inserter(group.rows),
                 [](Node other) { return other != kNoNode; });
    group.inner = fresh_[row];
    group.origin = file_.origin_of_row[row];
  });
}

}  // namespace uncrease::detail
