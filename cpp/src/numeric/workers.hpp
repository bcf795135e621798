// The threads, SIMD level and progress hook of one public call. Callers give threads separate
// outputs and never split a sum among them, so the thread count changes no result.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "numeric/simd.hpp"
#include "uncrease/execution.hpp"

namespace uncrease::detail {

/// Threads start when first needed and end with the call, so none is alive across a fork.
class Workers {
 public:
  using Task = std::function<void(Index task, Index worker)>;

  explicit Workers(const Execution& execution);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  Workers(Workers&&) = delete;
  Workers& operator=(Workers&&) = delete;

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] SearchMethod search_method() const { return execution_.search_method; }
  [[nodiscard]] PathMethod path_method() const { return execution_.path_method; }

  template <class Kernels>
  [[nodiscard]] const Kernels& kernels() const {
    return kernels_at<Kernels>(simd_);
  }

  /// Runs task(0..tasks-1, worker), with worker below min(count(), tasks). Tasks start in
  /// ascending order. If several throw, the lowest task's exception is the one rethrown. A loop
  /// inside a task runs on that task's thread, as worker 0, unless that task is the only one.
  void for_each(Index tasks, const Task& task);

  /// Runs body(first, last, worker) over [0, size) in pieces of `grain`.
  template <class Body>
  void for_ranges(Index size, Index grain, const Body& body) {
    for_each((size + grain - 1) / grain, [&](Index task, Index worker) {
      body(task * grain, std::min(size, (task + 1) * grain), worker);
    });
  }

  /// Like for_ranges, but body(first, last, list) appends to a list. Returns all of them, in order.
  template <class T, class Body>
  std::vector<T> collect(Index size, Index grain, const Body& body) {
    std::vector<std::vector<T>> parts((size + grain - 1) / grain);
    for_ranges(size, grain, [&](Index first, Index last, Index) {
      std::vector<T> list;
      body(first, last, list);
      parts[first / grain] = std::move(list);
    });
    std::size_t total = 0;
    for (const auto& part : parts) total += part.size();
    std::vector<T> all;
    all.reserve(total);
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  /// Names the stage that progress reports. Its fraction follows the tasks of for_each.
  void stage(const char* name);
  /// Names the stage and fixes its fraction, for stages that span many for_each calls.
  void report(const char* name, double fraction);
  /// Lets the caller cancel. Any thread may call it; long loops do, every few milliseconds.
  void poll();
  /// Polls the call that this thread works for, from matrix code that has no Workers at hand. It
  /// does nothing after a step of few operations, so that small matrices stay cheap.
  static void poll_after(Index operations) {
    if (operations > 16384) poll_current();
  }

 private:
  static void poll_current();
  void serve(Index worker, Index seen);
  void take_tasks(Index worker);
  void record_failure(Index task);

  const Execution& execution_;
  const Index count_;
  const SimdLevel simd_;
  const std::thread::id caller_ = std::this_thread::get_id();

  Workers* const outer_;  // the enclosing call on this thread, restored on destruction

  const char* stage_ = "";
  double fraction_ = 0;
  bool follow_tasks_ = false;
  std::chrono::steady_clock::time_point last_report_;

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable finished_;
  std::atomic<Index> round_{0};
  std::atomic<Index> busy_{0};
  std::atomic<Index> next_task_{0};
  std::atomic<Index> tasks_done_{0};
  std::atomic<bool> cancelled_{false};
  bool running_ = false;
  const Task* task_ = nullptr;
  Index tasks_ = 0;
  std::exception_ptr failure_;
  Index failed_task_ = 0;
};

/// Returns how many items of `cost` operations each make a task of some tens of microseconds.
inline Index grain_for(Index cost) { return std::max<Index>(1, 100000 / std::max<Index>(1, cost)); }

}  // namespace uncrease::detail
