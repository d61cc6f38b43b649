// Tests of more rows than one machine can hold, with the answers that `approximate` gives on one.
//
// What all rows share is fitted to a pilot of a few. The cyclic null is then a sum over the rows in
// a shuffled order, in which a row meets only those nearby. So the caller shuffles the rows into
// blocks, and serves `Settings::on_stage`: a stage's total is the sum, over the blocks, of what the
// same stage computes in the same call on that block's excerpt.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "perpend/samples.hpp"

namespace perpend {

/// Which rows each machine needs. Rows are numbered without those that `NanPolicy::omit` drops.
struct Layout {
  static constexpr std::size_t kPilotRows = 2048;

  std::size_t rows = 0;
  std::size_t variables = 2;
  std::size_t resamples = 999;
  std::uint64_t seed = 0;

  /// How far apart two rows that meet can be, in the shuffled order, which wraps around.
  [[nodiscard]] PERPEND_API std::size_t halo() const;
  /// Whether there are more rows than the pilot and the halo take. If not, use the ordinary tests.
  [[nodiscard]] PERPEND_API bool divides() const;
  /// `Auto` ranks each block by itself. For the answers of one machine, cut the shuffled rows into
  /// so many, of which the k-th starts at ceil(k rows / batches). `columns` counts all the
  /// variables'.
  [[nodiscard]] PERPEND_API std::size_t batches(std::size_t columns) const;
  /// Where some consecutive rows stand in the shuffled order.
  [[nodiscard]] PERPEND_API std::vector<std::uint32_t> places(std::size_t first,
                                                              std::size_t count) const;
  /// Where the rows of a variable's pilot stand in it.
  [[nodiscard]] PERPEND_API std::vector<std::uint32_t> pilot(std::size_t variable) const;
};

/// What one machine sees of the whole. Each variable has its pilot, then a row of its columns'
/// minima and one of their maxima, and then either nothing or a block with a halo on each side.
struct Excerpt {
  Layout layout;
  Variables variables;
  /// Some consecutive rows as they were given, if any, to see whether they are time series: of each
  /// variable, or of each sample.
  Variables start{};
};

/// `Auto{.approximate = true}` against the cyclic null.
PERPEND_API TestResult independence_test(const Excerpt& excerpt, const Settings& settings);

/// The measure with `approximate` against the cyclic null. The variables are the pooled rows and
/// the number of each one's sample.
PERPEND_API TestResult two_sample_test(const Excerpt& excerpt,
                                       const std::vector<std::size_t>& sizes,
                                       const Discrepancy& measure, const Settings& settings);

}  // namespace perpend
