#include "numeric/workers.hpp"

#include <cstdlib>
#include <system_error>
#include <utility>

#if defined(__linux__)
#include <sched.h>
#endif

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"

namespace uncrease::detail {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kReportInterval = std::chrono::milliseconds(50);  // how often the hook can cancel
// Waking a sleeping thread takes longer than many rounds last, so a thread first spins this long.
constexpr auto kSpinTime = std::chrono::microseconds(200);
constexpr Index kMaxThreads = 1024;  // a sanity check on n_threads

struct Cancelled : std::exception {};

thread_local Workers* current = nullptr;

Index default_thread_count() {
  Index cores = std::thread::hardware_concurrency();
#if defined(__linux__)
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    const Index cap = std::strtoll(text, nullptr, 10);
    if (cap > 0) cores = std::min(cores, cap);
  }
  return std::max<Index>(cores, 1);
}

Index thread_count(Index requested) {
  check_range("n_threads", requested, 0, kMaxThreads);
  return requested > 0 ? requested : default_thread_count();
}

template <class Condition>
void spin_until(const Condition& condition) {
  const auto deadline = Clock::now() + kSpinTime;
  while (!condition() && Clock::now() < deadline) std::this_thread::yield();
}

}  // namespace

Workers::Workers(const Execution& execution)
    : execution_(execution),
      count_(thread_count(execution.n_threads)),
      simd_(choose_simd_level(execution.simd)),
      outer_(std::exchange(current, this)) {}

Workers::~Workers() {
  current = outer_;
  {
    const std::scoped_lock lock(mutex_);
    task_ = nullptr;
    ++round_;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::for_each(Index tasks, const Task& task) {
  if (running_) {
    for (Index i = 0; i < tasks; ++i) task(i, 0);
    return;
  }
  if (tasks == 1) {
    poll();
    task(0, 0);
    return;
  }
  try {
    while (size_of(threads_) + 1 < std::min(count_, tasks)) {
      threads_.emplace_back(&Workers::serve, this, size_of(threads_) + 1, round_.load());
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The system refused another thread. Continue with fewer, which gives the same bits.
  }
  running_ = true;
  task_ = &task;
  tasks_ = tasks;
  next_task_ = 0;
  tasks_done_ = 0;
  if (tasks > 0 && !threads_.empty()) {
    const std::scoped_lock lock(mutex_);
    busy_ = size_of(threads_);
    ++round_;
    wake_.notify_all();
  }
  take_tasks(0);

  const auto idle = [this] { return busy_ == 0; };
  if (!idle()) spin_until(idle);
  while (!idle()) {
    try {
      poll();
    } catch (...) {
      record_failure(tasks);
    }
    std::unique_lock lock(mutex_);
    finished_.wait_for(lock, kReportInterval, idle);
  }
  running_ = false;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Workers::serve(Index worker, Index seen) {
  current = this;
  for (;; ++seen) {
    const auto called = [&] { return round_ != seen; };
    spin_until(called);
    if (!called()) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, called);
    }
    if (task_ == nullptr) return;
    if (worker < tasks_) take_tasks(worker);
    if (--busy_ == 0) {
      const std::scoped_lock lock(mutex_);
      finished_.notify_one();
    }
  }
}

void Workers::take_tasks(Index worker) {
  for (Index task = next_task_++; task < tasks_; task = next_task_++) {
    try {
      poll();
      (*task_)(task, worker);
      ++tasks_done_;
    } catch (...) {
      record_failure(task);
    }
  }
}

void Workers::record_failure(Index task) {
  next_task_ = tasks_;
  try {
    throw;
  } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch)
    // Ignore it: the calling thread records the progress hook's original exception.
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    const Index rank = cancelled_ && std::this_thread::get_id() == caller_ ? -1 : task;
    if (!failure_ || rank < failed_task_) {
      failure_ = std::current_exception();
      failed_task_ = rank;
    }
  }
}

void Workers::stage(const char* name) {
  report(name, 0);
  follow_tasks_ = true;
}

void Workers::report(const char* name, double fraction) {
  stage_ = name;
  fraction_ = fraction;
  follow_tasks_ = false;
  poll();
}

void Workers::poll_current() {
  if (current != nullptr) current->poll();
}

void Workers::poll() {
  if (cancelled_) throw Cancelled();
  if (!execution_.progress || std::this_thread::get_id() != caller_) return;
  if (Clock::now() - last_report_ < kReportInterval) return;
  if (follow_tasks_ && running_ && tasks_ > 0)
    fraction_ = static_cast<double>(tasks_done_) / static_cast<double>(tasks_);
  // The hook may start other calls, or switch to a coroutine that is in the middle of one.
  Workers* const own = std::exchange(current, nullptr);
  try {
    execution_.progress(stage_, fraction_);
  } catch (...) {
    cancelled_ = true;
    throw;
  }
  current = own;
  last_report_ = Clock::now();  // after the hook, so that a slow one leaves time for the work
}

}  // namespace uncrease::detail
