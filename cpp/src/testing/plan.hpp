// The one place that decides which measure, null, `given` and `lags` go together.
#pragma once

#include "testing/problem.hpp"

namespace perpend::detail {

/// What the caller asks of a test, besides its measure and its data.
struct Request {
  Null null = Null::automatic;
  std::size_t resamples = 999;
  std::optional<std::uint64_t> seed{};
  std::optional<std::size_t> lags{};
  bool may_be_series = true;  ///< False if the rows are known to be in no order that matters.
};

/// The ways to a null distribution.
enum class Scheme { resampling, analytic, blocks, strata, regression };

/// A request that has been checked, with nothing left open.
struct Plan {
  Scheme scheme;
  Null null;
  std::size_t resamples;
  std::uint64_t seed;
  std::optional<std::size_t> lags{};
  std::size_t blocks = 1;       ///< For samples that are series: how many to cut their rows into.
  std::size_t near_shifts = 0;  ///< So many to each side only repeat the sample, and count as ties.
  bool may_be_series = false;   ///< Whether to allow for series, if the rows look like any.
};

Plan plan_test(const Problem& problem, const Request& request);

/// A second plan, if the caller left the null open and the rows look like time series.
std::optional<Plan> plan_for_series(const Problem& problem, const Plan& first);

/// Rejects a number of resamples that is 0, or too large to hold for so many statistics.
void check_resamples(std::size_t resamples, std::size_t statistics = 1);

/// The caller's seed, or else one from the operating system.
std::uint64_t seed_or_fresh(std::optional<std::uint64_t> seed = {});

}  // namespace perpend::detail
