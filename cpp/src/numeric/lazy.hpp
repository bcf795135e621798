// A value that is built on first use, and then shared by all threads.
#pragma once

#include <atomic>
#include <memory>

namespace uncrease::detail {

/// Racing threads each build the value, and all but one discard theirs. This avoids a lock, which
/// Ctrl-C could not interrupt and a fork could leave held. A build that throws stores nothing.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  ~Lazy() { delete value_.load(); }
  Lazy(const Lazy&) = delete;
  Lazy& operator=(const Lazy&) = delete;
  Lazy(Lazy&&) = delete;
  Lazy& operator=(Lazy&&) = delete;

  [[nodiscard]] bool built() const { return value_.load() != nullptr; }

  template <class Build>
  const T& get(const Build& build) const {
    const T* known = value_.load();
    if (known != nullptr) return *known;
    auto fresh = std::make_unique<const T>(build());
    return value_.compare_exchange_strong(known, fresh.get()) ? *fresh.release() : *known;
  }

 private:
  mutable std::atomic<const T*> value_{nullptr};
};

}  // namespace uncrease::detail
