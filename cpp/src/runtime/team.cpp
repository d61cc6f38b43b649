#include "runtime/team.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <thread>
#include <vector>

#include "runtime/limits.hpp"

#ifdef _OPENMP
#include <omp.h>
#ifndef _WIN32
#include <pthread.h>
#endif
#endif

namespace perpend::detail {
namespace {

/// A thread takes some tens of microseconds to start, so each needs this much work to pay for it.
constexpr Nanoseconds kWorkOfNewThread = 125e3;
/// More threads than processors gain nothing, and OpenMP ends the process if one cannot start. So
/// many are allowed all the same, which lets a small machine check what a large one would do.
constexpr int kAlwaysAllowed = 64;

/// The threads end with the loop, so nothing of them is left to a fork or to the process's exit.
void run_on_new_threads(int threads, Nanoseconds cost, const std::function<void()>& work) {
  const auto wanted = static_cast<std::size_t>(std::min<double>(threads, cost / kWorkOfNewThread));
  std::vector<std::thread> others;
  try {
    while (others.size() + 1 < wanted) others.emplace_back(std::cref(work));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The system has no room for another, and those that did start will do all the work.
  }
  work();
  for (std::thread& other : others) other.join();
}

/// The first number in `OMP_NUM_THREADS`, or 0.
int threads_asked_for() {
  const char* const text = std::getenv("OMP_NUM_THREADS");  // NOLINT(concurrency-mt-unsafe)
  int threads = 0;
  if (text != nullptr) std::from_chars(text, text + std::strlen(text), threads);
  return std::max(threads, 0);
}

#ifdef _OPENMP
/// Whether this process was forked from one that had a pool of threads, and must do without.
bool lost_its_pool = false;
std::atomic<bool> has_pool = false;

// A forked child would wait for ever on a pool whose threads it does not inherit. GNU's runtime can
// end its pool beforehand. LLVM's starts a new one in the child, which now and then hangs.
#ifndef _WIN32
[[maybe_unused]] const int kForkGuard =
#ifdef KMP_VERSION_MAJOR
    pthread_atfork(nullptr, nullptr, [] { lost_its_pool = has_pool; });
#else
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif
#endif

int usual_threads(int /*asked_for*/) { return omp_get_max_threads(); }
#else
int usual_threads(int asked_for) { return asked_for > 0 ? asked_for : processor_count(); }
#endif

}  // namespace

bool has_openmp() {
#ifdef _OPENMP
  return true;
#else
  return false;
#endif
}

int default_threads() {
  // The count of processors knows of no quota.
  static const int asked_for = threads_asked_for();
  const int threads = usual_threads(asked_for);
  return threads_with_room(asked_for > 0 ? threads : threads_in_quota(threads));
}

int threads_for(int allowed) {
  if (allowed == 0) return default_threads();
  if (allowed <= kAlwaysAllowed) return allowed;
  return std::min(allowed, std::max(kAlwaysAllowed, processor_count()));
}

void run_in_team(int threads, Nanoseconds cost, const std::function<void()>& work) {
#ifdef _OPENMP
  if (!lost_its_pool) {
    has_pool = true;
#pragma omp parallel num_threads(threads)
    work();
    return;
  }
#endif
  run_on_new_threads(threads, cost, work);
}

}  // namespace perpend::detail
