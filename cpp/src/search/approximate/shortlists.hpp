// For each row, the nearest of the rows that have been offered to it.
//
// A list is the least entries by (distance, row) among all offers, and a row that is offered twice
// counts with its lesser distance. So neither the order of the offers nor the threads matter.
#pragma once

#include <atomic>
#include <cstring>

#include "numeric/bits.hpp"
#include "numeric/buffer.hpp"
#include "numeric/workers.hpp"
#include "search/approximate/shortlist_kernels.hpp"
#include "spaces/neighbor.hpp"

namespace uncrease::detail {

/// Several threads may make offers at once. The lists may be read only while none does.
class Shortlists {
 public:
  /// A distance above the bits of a row, as a double, which compares as the pair does.
  using Entry = double;

  /// The length is a multiple of ShortlistKernels::kUnit.
  Shortlists(Index rows, Index length, Workers& workers)
      : length_(length),
        stride_(length + 1),
        insert_(workers.kernels<ShortlistKernels>().insert),
        entries_(rows * stride_),
        gates_(rows) {
    workers.for_ranges(rows, grain_for(length), [&](Index first, Index last, Index) {
      for (Index row = first; row < last; ++row) {
        entries_[row * stride_] = 0;
        std::fill_n(&entries_[row * stride_ + 1], length, entry_of(kFarthest, kNoNode));
      }
    });
  }

  static Entry entry_of(float rdist, Node row) {
    const auto high = cast<std::uint32_t>(std::max(rdist, kNearest));
    return cast<Entry>(std::uint64_t{high} << 32U | static_cast<std::uint32_t>(row));
  }
  static Node row_of(Entry entry) { return static_cast<Node>(cast<std::uint64_t>(entry)); }
  static float rdist_of(Entry entry) {
    return cast<float>(static_cast<std::uint32_t>(cast<std::uint64_t>(entry) >> 32U));
  }

  [[nodiscard]] Index length() const { return length_; }
  /// A list, nearest first. Places that are still free name kNoNode.
  [[nodiscard]] const Entry* of(Index row) const { return &entries_[row * stride_ + 1]; }
  /// An offer beyond this distance would be refused.
  [[nodiscard]] float limit(Index row) const {
    return gates_[row].limit.load(std::memory_order_relaxed);
  }
  void prefetch_list(Index row) const {
    prefetch(&gates_[row]);
    prefetch_doubles(of(row) - 1, std::min<Index>(stride_, 40));
  }

  /// Calls make(offer), which may call offer(rdist, other) any number of times.
  template <class Make>
  void offer_to(Index row, const Make& make) {
    Gate& gate = gates_[row];
    while (gate.busy.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    Entry* list = &entries_[row * stride_ + 1];
    make([&](float rdist, Node other) {
      const Entry entry = entry_of(rdist, other);
      if (entry < list[length_ - 1]) insert_(list, length_, entry);
    });
    gate.limit.store(rdist_of(list[length_ - 1]), std::memory_order_relaxed);
    gate.busy.store(false, std::memory_order_release);
  }

 private:
  // Between these, an entry is an ordinary positive double.
  static constexpr float kNearest = 0x1p-120F;
  static constexpr float kFarthest = 0x1p120F;

  struct Gate {
    std::atomic<float> limit{kFarthest};
    std::atomic<bool> busy{false};
  };

  template <class To, class From>
  static To cast(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
  }

  Index length_;
  Index stride_;
  decltype(ShortlistKernels::insert) insert_;
  Buffer<Entry> entries_;
  std::vector<Gate> gates_;
};

}  // namespace uncrease::detail
