#include "runtime/parallel.hpp"

#include <algorithm>
#include <exception>
#include <thread>

#include "runtime/errors.hpp"
#include "runtime/stage.hpp"
#include "runtime/team.hpp"

namespace perpend::detail {

struct Job::Loop {
  std::size_t count;
  bool in_order = false;  ///< At any number of threads, the caller runs every item in turn.
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
};

namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(50);
/// Below this, waking a second thread risks more latency than it can save.
constexpr Nanoseconds kParallelCost = 250e3;

thread_local Job::Context context;

/// Unwinds a thread whose job was stopped by an exception on another.
struct Cancelled : std::exception {};

void drain(Job::Loop& loop, const std::function<LoopBody()>& make_body) {
  LoopBody body;
  for (std::size_t item = loop.next++; item < loop.count; item = loop.next++) {
    checkpoint();
    if (!body) body = make_body();
    body(item);
    ++loop.done;
  }
}

void drain_in_team(Job::Loop& loop, const std::function<LoopBody()>& make_body, int threads,
                   Nanoseconds cost) {
  Job& job = *context.job;
  const auto caller = std::this_thread::get_id();
  std::exception_ptr failure;
  run_in_team(threads, cost, [&] {
    const StandardArithmetic arithmetic;
    const bool is_caller = std::this_thread::get_id() == caller;
    const Job::Context outer = std::exchange(context, {&job, is_caller, true});
    try {
      drain(loop, make_body);
      // Only the caller can notice an interrupt, so it keeps polling until the others finish.
      while (is_caller && loop.done < loop.count) {
        checkpoint();
        std::this_thread::yield();
      }
    } catch (...) {
      if (!job.cancelled.exchange(true)) failure = std::current_exception();
    }
    context = outer;
  });
  job.cancelled = false;  // The caller may catch the failure and go on.
  if (failure) std::rethrow_exception(failure);
}

/// Makes a loop count towards the reported progress while the calling thread is inside it.
class Tracked {
 public:
  explicit Tracked(const Job::Loop& loop) : job_(context.is_caller ? context.job : nullptr) {
    if (job_ != nullptr) job_->loops.push_back(&loop);
  }
  ~Tracked() {
    if (job_ != nullptr) job_->loops.pop_back();
  }
  Tracked(const Tracked&) = delete;
  Tracked& operator=(const Tracked&) = delete;

 private:
  Job* job_;
};

}  // namespace

StandardArithmetic::StandardArithmetic() {
  std::fegetenv(&outer_);
  std::fesetenv(FE_DFL_ENV);
}

StandardArithmetic::~StandardArithmetic() { std::fesetenv(&outer_); }

Job::Job(const Settings& settings)
    : settings(settings), outer_(context), last_poll_(std::chrono::steady_clock::now()) {
  if (settings.threads < 0)
    reject(Option{"threads"}, " must not be negative, got ", settings.threads);
  context = {.job = this, .is_caller = true};
}

Job::~Job() { context = outer_; }

void Job::poll() {
  const auto now = std::chrono::steady_clock::now();
  if (!settings.on_progress || now - last_poll_ < kPollInterval) return;
  last_poll_ = now;
  double finished = 0;
  double share = 1;
  for (const Loop* loop : loops) {
    share /= static_cast<double>(loop->count);
    finished += share * static_cast<double>(loop->done);
  }
  settings.on_progress(finished);
}

// Under a memory limit, counting the default takes as long as a small call does.
int job_threads() {
  if (context.job == nullptr) return 1;
  Job& job = *context.job;
  if (job.threads == 0) job.threads = threads_for(job.settings.threads);
  return job.threads;
}

void checkpoint() {
  if (context.job == nullptr) return;
  if (context.job->cancelled.load(std::memory_order_relaxed)) throw Cancelled();
  if (context.is_caller) context.job->poll();
}

void warn(const Message& message) {
  if (context.is_caller && context.job->settings.on_warning) {
    context.job->settings.on_warning(message);
  }
}

void parallel_for_each_thread(std::size_t count, Nanoseconds cost,
                              const std::function<LoopBody()>& make_body) {
  Job::Loop loop{.count = count, .in_order = count < 2 || cost < kParallelCost};
  const Tracked tracked(loop);
  const bool worthwhile = context.job != nullptr && !context.in_team && cost >= kParallelCost;
  const auto threads = worthwhile ? std::min<std::size_t>(job_threads(), count) : 1;
  if (threads > 1) {
    drain_in_team(loop, make_body, static_cast<int>(threads), cost);
  } else {
    drain(loop, make_body);
  }
}

bool is_served() { return context.is_caller && context.job->settings.on_stage; }

Stage::Values run_stage(const Stage& stage) {
  const bool offered = is_served() && std::ranges::all_of(context.job->loops, &Job::Loop::in_order);
  const Job::Loop within{.count = 1};
  const Tracked tracked(within);
  return offered ? context.job->settings.on_stage(stage)
                 : stage.finish(stage.compute(0, stage.parts));
}

}  // namespace perpend::detail
