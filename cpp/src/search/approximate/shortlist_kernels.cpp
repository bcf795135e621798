#include "search/approximate/shortlist_kernels.hpp"

#include "numeric/lanes.hpp"

namespace uncrease::detail {
namespace {

Node row_of(double entry) { return static_cast<Node>(bits_as<std::int64_t>(entry) & 0x7FFFFFFF); }

#if UNCREASE_LANE_BYTES > 0
// Settles the usual cases without a branch that depends on the place: the entry is there already,
// or its row is not.
UNCREASE_INLINE bool insert_in_lanes(double* list, Index length, double entry) {
  const Doubles next = splat(entry);
  Longs same_entry = {};
  Ints same_row = {};
  for (Index at = 0; at < length; at += kDoubles) {
    same_entry |= load(list + at) == next;
    same_row |= load_as<Ints>(list + at) == row_of(entry);
  }
  if (any_bit(bits_as<Longs>(same_row))) return any_bit(same_entry);
  for (Index at = length - kDoubles; at >= 0; at -= kDoubles)
    store(list + at, lesser(greater(load(list + at - 1), next), load(list + at)));
  return true;
}
#endif

void insert(double* list, Index length, double entry) {
#if UNCREASE_LANE_BYTES > 0
  if (insert_in_lanes(list, length, entry)) return;
#endif
  Index at = 0;
  while (at + 1 < length && row_of(list[at]) != row_of(entry)) ++at;
  if (list[at] <= entry) return;
  for (; list[at - 1] > entry; --at) list[at] = list[at - 1];
  list[at] = entry;
}

}  // namespace

const ShortlistKernels ShortlistKernels::UNCREASE_LEVEL = {detail::insert};

}  // namespace uncrease::detail
