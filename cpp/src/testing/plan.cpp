#include "testing/plan.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "conditional/kci.hpp"
#include "conditional/within.hpp"
#include "data/discrete.hpp"
#include "measures/strength.hpp"
#include "nulls/blocks.hpp"
#include "nulls/resampling.hpp"
#include "runtime/errors.hpp"
#include "series/detection.hpp"
#include "series/jumps.hpp"

namespace perpend::detail {
namespace {

/// 7!: listing this many pairings takes no longer than sampling them.
constexpr double kFewPairings = 5040;
/// The exact moments over all permutations divide by n - 5.
constexpr std::size_t kFewestForMoments = 6;
/// What a resampled score takes, with its copies on the way to the result.
constexpr double kBytesPerScore = 32;

/// A strength that the wandering of one stationary series hardly ever gives two of its stretches.
constexpr double kApart = 0.95;

struct Method {
  Scheme scheme;
  Null null;
};

/// The root of the rows is a guard against a weak memory that went unseen.
std::size_t block_count(std::size_t rows, double time) {
  constexpr double kTimesPerBlock = 10;  // Such blocks lose about 5% of a mean's variance.
  const auto n = static_cast<double>(rows);
  return static_cast<std::size_t>(std::max(n / std::max(kTimesPerBlock * time, std::sqrt(n)), 1.0));
}

Method conditional_method(const Problem& problem, const Observations& z, const Request& request) {
  using Given = Traits::Given;
  const Given ways = problem.traits.given;
  const Null null = request.null;
  const Option given{"given"};
  const bool permutes = null == Null::cyclic || null == Null::permutation;
  if (request.lags || !(permutes || null == Null::automatic || null == Null::spectral)) {
    reject(given, " takes no ", Option{"lags"}, ", and ", Option{"null"},
           " must be 'auto', 'spectral' or, if it is discrete, 'cyclic' or 'permutation'");
  }
  if (ways == Given::never) reject(option_of(problem.traits), " does not go with ", given);
  if (ways == Given::by_regression && permutes) {
    reject("for ", option_of(problem.traits), ", ", Option{"null"},
           " must be 'auto' or 'spectral'");
  }
  if (ways == Given::in_strata && null == Null::spectral) {
    reject("with ", given, ", ", Option{"null", "spectral"},
           " is for measure 'auto', 'kci' or 'rcot'");
  }
  const bool may_regress = ways != Given::in_strata && !permutes && problem.sample.size() == 2 &&
                           z.rows() >= Conditioner::kFewestRows;
  if (ways != Given::by_regression && null != Null::spectral &&
      (may_regress ? strata_are_cheap(z) : is_discrete(z))) {
    if (ways == Given::either_way) return {Scheme::strata, Null::permutation};
    return {Scheme::strata, permutes ? null : Null::cyclic};
  }
  if (ways == Given::in_strata || permutes) {
    reject(given, " has ", strata_of(z).size(), " different values in ", z.rows(),
           " rows, too many to permute within, so ", Option{"measure"},
           " must be 'auto', 'kci' or 'rcot', and ", Option{"null"},
           " 'auto' or 'spectral'; if it is discrete, say so with ", Option{"label_columns"});
  }
  if (problem.sample.size() != 2) {
    reject("'kci' and 'rcot' take 2 variables, got ", problem.sample.size(), "; only a discrete ",
           given, " takes more");
  }
  require_rows(problem.sample, Conditioner::kFewestRows, "a test given a continuous variable");
  return {Scheme::regression, Null::spectral};
}

Method series_method(const Problem& problem, const Request& request) {
  const Null null = request.null == Null::automatic ? Null::block : request.null;
  if (request.lags && null != Null::block) {
    reject("with ", Option{"lags"}, ", ", Option{"null"}, " must be 'auto' or 'block': no other ",
           "allows for both the scan and the series' own memory");
  }
  const Option what =
      request.lags ? Option{"lags"} : Option{"null", null == Null::shift ? "shift" : "block"};
  if (null == Null::block && problem.sample.size() > 2) {
    reject(what, " takes 2 series, got ", problem.sample.size());
  }
  if (!problem.traits.keeps_order) {
    reject(what, " does not go with ", option_of(problem.traits), ", which reorders the rows");
  }
  if (null == Null::shift || !problem.sizes.empty()) return {Scheme::resampling, null};
  if (problem.rows < BlockShuffle::kMinRows) {
    reject(what, " needs at least ", BlockShuffle::kMinRows, " rows, got ", problem.rows);
  }
  if (request.lags > problem.rows / 4) {
    reject(what, " must be at most a quarter of the ", problem.rows, " rows, got ",
           request.lags.value_or(0));
  }
  return {Scheme::blocks, null};
}

/// The bootstrap and the analytic nulls need the kernel statistic itself.
Method kernel_method(const Problem& problem, Null null) {
  const std::optional<KernelModel>& model = problem.prepared.model;
  if (!problem.prepared.bank.empty()) {
    reject("the default test has no analytic or bootstrap null; add ",
           Option{"measure", problem.sizes.empty() ? "hsic" : "mmd"}, " to use one");
  }
  if (!model) {
    reject(
        "the bootstrap and the analytic nulls are for hsic, the distance covariances, hoeffding "
        "with its default estimator, mmd and energy, without an approximation; for this measure ",
        Option{"null"},
        " must be 'auto', 'cyclic', 'permutation', 'enumeration', 'shift' or 'block'");
  }
  if (null == Null::bootstrap) return {Scheme::resampling, null};
  if (null == Null::gamma && model->form.unbiased) {
    reject(Option{"null", "gamma"},
           " is for biased statistics, which are never negative; use another null");
  }
  if (null == Null::pearson) {
    const Option pearson{"null", "pearson"};
    const Option spectral{"null", "spectral"};
    const auto n = static_cast<double>(problem.rows);
    if (model->variables() != 2) {
      reject(pearson, " takes 2 variables, got ", model->variables(), "; ", spectral,
             " takes any number");
    }
    require_memory(8 * n * n, {pearson, " on ", problem.rows, " rows"},
                   {spectral, " needs almost none"});
  }
  if (problem.rows < kFewestForMoments) {
    reject("an analytic null needs at least ", kFewestForMoments, " rows, got ", problem.rows);
  }
  return {Scheme::analytic, null};
}

Method exact_method(const Prepared& prepared, const Request& request) {
  const double pairings = pairing_count(prepared.rows, prepared.variables);
  const auto wanted = static_cast<double>(request.resamples) + 1;
  Null null = request.null;
  if (null == Null::permutation && pairings <= wanted) null = Null::enumeration;
  if (null == Null::automatic) {
    null = pairings <= std::max(wanted, kFewPairings) ? Null::enumeration : Null::cyclic;
  }
  if (null == Null::enumeration) {
    require_memory(kBytesPerScore * pairings,
                   {"enumerating the pairings of ", prepared.rows, " rows"},
                   {Option{"null", "cyclic"}, " is as exact"});
  }
  return {Scheme::resampling, null};
}

Method method_of(const Problem& problem, const Request& request) {
  using enum Null;
  const Null null = request.null;
  if (null == bartlett)
    reject(Option{"null", "bartlett"}, " is chosen by ", Option{"null", "auto"},
           " where it is needed");
  if (problem.given) return conditional_method(problem, problem.given->z, request);
  if (request.lags || null == shift || null == block) return series_method(problem, request);
  if (null == bootstrap || null == gamma || null == pearson || null == spectral) {
    return kernel_method(problem, null);
  }
  return exact_method(problem.prepared, request);
}

}  // namespace

Plan plan_test(const Problem& problem, const Request& request) {
  check_resamples(request.resamples);
  const auto [scheme, null] = method_of(problem, request);
  Plan plan{scheme, null, request.resamples, seed_or_fresh(request.seed), request.lags};
  plan.may_be_series = request.null == Null::automatic && request.may_be_series;
  if (null == Null::shift && problem.prepared.variables == 2)
    plan.resamples = problem.prepared.rows - 1;
  if (null == Null::block && !problem.sizes.empty()) {
    plan.blocks = block_count(problem.rows, autocorrelation_time(problem.sample[0], problem.sizes));
  }
  return plan;
}

std::optional<Plan> plan_for_series(const Problem& problem, const Plan& first) {
  if (!first.may_be_series) return {};
  if (problem.given) {
    // A regression allows for series by itself, and so stands in for strata, which cannot.
    if (first.scheme != Scheme::strata || problem.rows < Conditioner::kFewestRows ||
        !are_series_within(problem.sample, strata_of(problem.given->z))) {
      return {};
    }
    return Plan{.scheme = Scheme::regression,
                .null = Null::bartlett,
                .resamples = first.resamples,
                .seed = first.seed,
                .may_be_series = true};
  }
  Plan plan{Scheme::resampling, Null::shift, first.resamples, first.seed};
  if (problem.sizes.empty()) {
    // A table whose groups drift looks like a series, and shifts would cost it its findings.
    if (!are_series(problem.sample) || jump_together(problem.sample)) return {};
    return plan;
  }
  const double time = autocorrelation_time(problem.sample[0], problem.sizes);
  if (time == 1) return {};
  plan.blocks = block_count(problem.rows, time);
  // Two blocks, rearranged, are only shifted.
  if (plan.blocks > 2) {
    plan.null = Null::block;
    return plan;
  }
  plan.resamples = problem.rows - 1;
  // Where two short series meet there is a jump, which puts the sample above the shifts next to it
  // whatever their laws. That is no evidence, unless the samples hardly overlap.
  if (strength_of(PooledSample{problem.sample[0], problem.sizes}) < kApart) {
    plan.near_shifts = std::min(static_cast<std::size_t>(time / 2), problem.rows / 4);
  }
  return plan;
}

void check_resamples(std::size_t resamples, std::size_t statistics) {
  constexpr double kAlwaysFits = 1e6;
  if (resamples == 0) reject(Option{"resamples"}, " must be at least 1, got 0");
  const double scores = static_cast<double>(resamples) * static_cast<double>(statistics);
  if (scores <= kAlwaysFits) return;
  require_memory(kBytesPerScore * scores, Option{"resamples", text(resamples)}, "use fewer");
}

std::uint64_t seed_or_fresh(std::optional<std::uint64_t> seed) {
  if (seed) return *seed;
  std::random_device device;
  return std::uint64_t{device()} << 32 | device();
}

}  // namespace perpend::detail
