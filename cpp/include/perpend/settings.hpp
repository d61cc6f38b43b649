#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "perpend/errors.hpp"

namespace perpend {

enum class NanPolicy {
  raise,  ///< A missing value is an error.
  omit,   ///< A row with a missing value is dropped from every variable.
};

/// A step of a call that divides into parts: ranges of diagonals, of rows, or of resamples.
///
/// A call with a seed meets the same stages on any machine with the same version and instruction
/// set. So another machine can repeat it, with the finished values of the earlier stages, to
/// compute some of the parts.
struct Stage {
  using Values = std::vector<double>;

  std::size_t parts = 1;
  double seconds = 0;  ///< An estimate, for all the parts on one thread; 0 if there is none.
  /// Whether the values of consecutive ranges add up. Otherwise they are joined end to end.
  bool adds = true;
  /// The values of parts begin..end-1, on this call's threads.
  std::function<Values(std::size_t begin, std::size_t end)> compute;
  /// What the call keeps of the values of all the parts.
  std::function<Values(Values)> finish = [](Values values) { return values; };
};

/// How a call runs. The callbacks are only ever called on the calling thread.
struct Settings {
  NanPolicy nan_policy = NanPolicy::raise;
  /// The most threads to use; 0 follows `OMP_NUM_THREADS`, or else the processors and their quota.
  /// The count of processors caps it, or 64 if that is more. Results do not depend on it.
  int threads = 0;
  /// Called about every 50 ms with the finished fraction of the current stage. Throw to cancel.
  std::function<void(double)> on_progress{};
  /// Told of input that is legal but probably not what was meant.
  std::function<void(const Message&)> on_warning{};
  /// If set, it is asked for `finish(compute(0, parts))` of each stage, and may get it elsewhere.
  std::function<Stage::Values(const Stage&)> on_stage{};
};

}  // namespace perpend
