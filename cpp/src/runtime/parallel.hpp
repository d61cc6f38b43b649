#pragma once

#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "perpend/settings.hpp"

namespace perpend::detail {

/// An estimate of single-thread work. It must not depend on the machine or the thread count,
/// because it also decides how sums are split, and so their last bits.
using Nanoseconds = double;

/// The cost to give work that calls the caller's own code, which only the calling thread may run.
constexpr Nanoseconds kOnCallingThread = 0;

/// While it lives, this thread rounds to nearest, keeps tiny numbers and traps nothing. A program
/// that was linked with `-ffast-math` turns tiny numbers into 0, in every library that it calls.
class StandardArithmetic {
 public:
  StandardArithmetic();
  ~StandardArithmetic();
  StandardArithmetic(const StandardArithmetic&) = delete;
  StandardArithmetic& operator=(const StandardArithmetic&) = delete;

 private:
  std::fenv_t outer_{};
};

/// One public call. While it lives, the loops below follow its settings.
class Job {
 public:
  explicit Job(const Settings& settings);
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  struct Loop;
  struct Context {
    Job* job = nullptr;
    bool is_caller = false;
    bool in_team = false;
  };

  void poll();

  const Settings& settings;
  int threads = 0;                      ///< 0 until `job_threads` needs it.
  std::atomic<bool> cancelled = false;  ///< While a team winds down after an exception.
  std::vector<const Loop*> loops;  ///< Those that the calling thread is inside, outermost first.

 private:
  StandardArithmetic arithmetic_;
  Context outer_;
  std::chrono::steady_clock::time_point last_poll_;
};

bool has_openmp();
int default_threads();
/// The threads that the current job may use.
int job_threads();

/// Lets a long stretch of work be cancelled, and report progress. Cheap.
void checkpoint();

/// Passes a warning to the caller. Not for use inside a parallel loop.
void warn(const Message& message);

using LoopBody = std::function<void(std::size_t)>;

/// Runs items 0..count-1 in any order. Each thread that takes part calls `make_body` once, so a
/// body can own scratch memory. Cheap loops and nested ones stay on the current thread.
void parallel_for_each_thread(std::size_t count, Nanoseconds cost,
                              const std::function<LoopBody()>& make_body);

inline void parallel_for(std::size_t count, Nanoseconds cost, const LoopBody& body) {
  parallel_for_each_thread(count, cost, [&] { return std::cref(body); });
}

/// Runs items 0..count-1 one after another on this thread, with progress. Each may use all threads.
inline void for_each_in_order(std::size_t count, const LoopBody& body) {
  parallel_for(count, kOnCallingThread, body);
}

/// Hands results that arrive from many threads to `merge` in the order of their items, so that a
/// floating-point sum has the same bits at any thread count.
template <class Result>
class InOrder {
 public:
  explicit InOrder(std::function<void(const Result&)> merge) : merge_(std::move(merge)) {}

  void deliver(std::size_t item, Result result) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace(item, std::move(result));
    for (; !waiting_.empty() && waiting_.begin()->first == next_; ++next_) {
      merge_(waiting_.extract(waiting_.begin()).mapped());
    }
  }

 private:
  std::map<std::size_t, Result> waiting_;
  std::function<void(const Result&)> merge_;
  std::size_t next_ = 0;
  std::mutex mutex_;
};

}  // namespace perpend::detail
