// Releases and reacquires the GIL.
//
// Before Python 3.14, a daemon thread that requests the GIL during interpreter shutdown is ended by
// pthread_exit. Unwinding through the core's call stack would abort the process, so such a thread
// sleeps here instead until the process exits.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <exception>
#include <thread>

namespace uncrease::bindings {

/// Runs `step`, and never returns if the thread is ended inside it.
template <class Step>
void sleep_if_ended(const Step& step) {
  struct Watch {
    int exceptions = std::uncaught_exceptions();
    bool returned = false;
    ~Watch() {
      while (!returned && std::uncaught_exceptions() == exceptions) {
        std::this_thread::sleep_for(std::chrono::hours(1));
      }
    }
  } watch;
  step();
  watch.returned = true;
}

class WithoutGil {
 public:
  // NOLINTNEXTLINE(bugprone-unsafe-to-allow-exceptions): noexcept would abort before the sleep
  ~WithoutGil() noexcept(false) {
    sleep_if_ended([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Step>
void with_gil(const Step& step) {
  sleep_if_ended([&] {
    const pybind11::gil_scoped_acquire lock;
    sleep_if_ended(step);
  });
}

}  // namespace uncrease::bindings
