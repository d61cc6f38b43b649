#include "testing/run.hpp"

#include <algorithm>
#include <iomanip>

#include "data/derived.hpp"
#include "kernels/description.hpp"
#include "measures/strength.hpp"
#include "nulls/pvalue.hpp"
#include "runtime/errors.hpp"
#include "series/trends.hpp"
#include "testing/copies.hpp"
#include "testing/schemes.hpp"

namespace perpend::detail {
namespace {

/// The analytic scheme.
Outcome by_law(const Prepared& prepared, Null null) {
  Outcome outcome = Outcome::of(prepared);
  if (prepared.model) {
    warn_if_slow(analytic_cost(*prepared.model, null));
    outcome.evidence = analytic_null(*prepared.model, null);
  }
  return outcome;
}

Outcome outcome_of(const Problem& problem, const Plan& plan) {
  if (problem.given) {
    return plan.scheme == Scheme::strata ? by_strata(problem.sample, *problem.given, plan)
                                         : by_regression(problem.sample, *problem.given, plan);
  }
  if (plan.scheme == Scheme::blocks) return by_blocks(problem, plan);
  if (problem.trivial) return Outcome::of(problem.prepared);
  return plan.scheme == Scheme::analytic ? by_law(problem.prepared, plan.null)
                                         : by_resampling(problem.prepared, plan);
}

TestResult run_plan(const Problem& problem, const Plan& plan) {
  Outcome outcome = outcome_of(problem, plan);
  if (outcome.details.measure.empty()) outcome.details.measure = problem.traits.name;
  return finish(std::move(outcome), plan, problem.rows);
}

/// The result with the larger p-value. What describes the dependence stays that of the first. Given
/// a cause, it warns if the verdict changes.
TestResult cautious(TestResult first, TestResult second, const Traits& traits,
                    const Message& cause = {}, const Message& remedy = {}) {
  first.tail_pvalue = second.tail_pvalue = std::max(first.tail_pvalue, second.tail_pvalue);
  if (second.pvalue < first.pvalue) return first;
  if (!cause.empty() && first.pvalue <= kUsualLevel && second.pvalue > kUsualLevel) {
    warn({cause, ", and allowing for that takes the p-value from ",
          text(std::setprecision(2), first.pvalue, " to ", second.pvalue), remedy});
  }
  second.strength = first.strength;
  second.kernels = first.kernels;
  second.lag_statistics = first.lag_statistics;
  second.best_lag = first.best_lag;
  if (!second.law && (traits.has_value || first.best_lag)) {
    for (double& value : second.null_distribution)
      value = first.statistic + (value - second.statistic);
    second.statistic = first.statistic;
  }
  return second;
}

/// The same, but the first stands if they tie.
TestResult cautious_if_larger(TestResult first, TestResult second, const Traits& traits,
                              const Message& cause, const Message& remedy = {}) {
  if (second.pvalue > first.pvalue)
    return cautious(std::move(first), std::move(second), traits, cause, remedy);
  first.tail_pvalue = std::max(first.tail_pvalue, second.tail_pvalue);
  return first;
}

/// Undeclared series may well be meant to share their season, as temperature and sales do.
TestResult run_on_series(const Problem& problem, const Plan& plan, bool declared) {
  TestResult result = run_plan(problem, plan);
  if (problem.trivial || problem.given || !problem.sizes.empty()) return result;
  const std::optional<Adjusted> rest = without_shared_patterns(problem.sample, declared);
  if (!rest) return result;
  const Message cause =
      rest->periods.empty()
          ? "the series both have a trend"
          : text("the series share a season of ", std::setprecision(4), rest->periods[0], " rows");
  // A faint season lines up under other shifts too, so it is not why a sample beats them all.
  const auto scores = static_cast<double>(result.null_distribution.size() + 1);
  const bool beats_all = std::round(result.pvalue * scores) <= 1;
  if (declared && result.pvalue <= kUsualLevel &&
      (rest->remains || (rest->may_remain && !beats_all))) {
    reject(cause,
           ", which passes for dependence and could not be taken out; test their changes, or pass "
           "the time or the season as ",
           Option{"given"});
  }
  return cautious_if_larger(std::move(result), run_plan(problem.with(rest->sample), plan),
                            problem.traits, declared ? cause : Message());
}

/// The shifts of two samples are a sixteenth of the work of their blocks, and often enough.
TestResult run_on_undeclared(const Problem& problem, const Plan& plan) {
  // So far from the usual levels, the blocks would hardly change the verdict.
  constexpr double kClearlySmall = 0.005;
  constexpr double kClearlyLarge = 0.3;
  if (plan.null == Null::block) {
    TestResult shifted = run_plan(problem, {plan.scheme, Null::shift, problem.rows - 1, plan.seed});
    if (shifted.pvalue <= kClearlySmall || shifted.pvalue >= kClearlyLarge) return shifted;
  }
  return run_on_series(problem, plan, false);
}

/// A measure that reorders the rows cannot be shifted, so the default stands in for it.
Problem in_order(Problem problem) {
  if (problem.traits.keeps_order) return problem;
  problem.traits = Auto::kTraits;
  problem.prepare = [](const Problem& own) { return prepare_measure(Auto{}, own.sample); };
  return problem.with(problem.sample);
}

TestResult run_on_any_order(const Problem& problem, const Plan& plan) {
  return allowing_for_series(run_plan(problem, plan), problem, plan);
}

TestResult run_with_care(const Problem& problem, const Request& request, const Plan& plan) {
  if (plan.null == Null::shift || plan.null == Null::block)
    return run_on_series(problem, plan, true);
  if (request.null != Null::automatic || problem.trivial) return run_plan(problem, plan);
  const auto run_on = [&](const Order& kept) {
    const Problem fewer = problem.on(kept);
    Request again = request;
    again.seed = plan.seed;
    return run_on_any_order(fewer, plan_test(fewer, again));
  };
  const Message remedy{"; to count each as an observation, name a ", Option{"null"}};
  if (const Order kept = distinct_rows(problem); !kept.empty()) {
    // Copies share their value of a condition, and would pass for groups in which nothing varies.
    if (problem.given) return run_on(kept);
    return cautious(
        run_plan(problem, plan), run_on(kept), problem.traits,
        {problem.rows - kept.size(), " of the ", problem.rows, " rows are copies of others"},
        remedy);
  }
  TestResult result = run_on_any_order(problem, plan);
  if (result.pvalue > kWorthRaising) return result;
  const Order kept = thinned_rows(problem);
  if (kept.empty()) return result;
  return cautious_if_larger(std::move(result), run_on(kept), problem.traits,
                            "the rows repeat as copies do, after a join or a bootstrap", remedy);
}

/// A scan's is that at its best lag.
double strength_in(const Problem& problem, std::int64_t lag) {
  if (!problem.sizes.empty()) return strength_of(PooledSample{problem.sample[0], problem.sizes});
  if (lag == 0) return strength_of(problem.sample);
  Order rows = identity_order(problem.rows);
  std::rotate(rows.begin(), lag > 0 ? rows.begin() + lag : rows.end() + lag, rows.end());
  return strength_of(PairedSample{problem.sample[0], rows_of(problem.sample[1], rows)});
}

}  // namespace

TestResult run_test(const Problem& problem, const Request& request) {
  const Plan plan = plan_test(problem, request);
  warn_if_blind(problem.prepared.kernels);
  TestResult result = run_with_care(problem, request, plan);
  // A conditional test has a strength of its own, and an excerpt lacks the rows.
  if (!problem.prepared.bank.empty() && problem.rows == problem.sample[0].rows()) {
    result.strength = strength_in(problem, result.best_lag.value_or(0));
  }
  return result;
}

TestResult allowing_for_series(TestResult first, const Problem& problem, const Plan& plan) {
  const std::optional<Plan> for_series = plan_for_series(problem, plan);
  if (!for_series) return first;
  return cautious(std::move(first), run_on_undeclared(in_order(problem), *for_series),
                  problem.traits, "the rows are autocorrelated, as in a time series",
                  {"; if they are independent and only their order makes them look so, use ",
                   Option{"null", "cyclic"}});
}

}  // namespace perpend::detail
