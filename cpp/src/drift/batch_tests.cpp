#include "drift/batch_tests.hpp"

#include <algorithm>
#include <utility>

#include "drift/completed.hpp"
#include "drift/marginals.hpp"
#include "drift/peaks.hpp"
#include "drift/row_order.hpp"
#include "drift/shift.hpp"
#include "nulls/pvalue.hpp"
#include "runtime/errors.hpp"
#include "series/detection.hpp"
#include "testing/copies.hpp"
#include "testing/run.hpp"

namespace perpend::detail {
namespace {

/// Pooled rows, and how to test them.
struct Trial {
  Order stand_ins;
  Comparison comparison;
  Request request;
};

/// A random choice of rows is no series, so a large reference that is one needs a second trial.
/// The larger p-value stands.
std::vector<Trial> trials_for(const ReferenceModel& model, std::span<const double> batch,
                              const BatchOptions& options) {
  const std::size_t rows = batch.size() / model.columns.size();
  const std::uint64_t seed = seed_or_fresh(options.seed);
  const auto trial = [&](const Order& stand_ins) {
    return Trial{stand_ins, {model, stand_ins, batch}, {options.null, options.resamples, seed}};
  };
  const auto at_random = [&] {
    Trial shuffled = trial(random_stand_ins(model, rows, seed));
    shuffled.request.may_be_series = false;
    return shuffled;
  };
  const Order latest = latest_stand_ins(model, rows);
  const bool is_whole = latest.size() == model.rows();
  const bool is_open = options.null == Null::automatic;
  const bool keeps_order =
      is_open ? model.is_series : options.null == Null::shift || options.null == Null::block;
  if (!is_whole && !keeps_order) return {at_random()};

  std::vector<Trial> trials;
  Trial in_order = trial(latest);
  const bool is_no_series = is_open && is_merely_ordered(model, in_order.comparison);
  in_order.request.may_be_series = !is_no_series;
  if (is_open && !is_whole) trials.push_back(at_random());
  if (is_whole || !is_no_series) trials.push_back(std::move(in_order));
  return trials;
}

Problem problem_of(const Comparison& comparison, Observations rows,
                   std::function<Prepared(const Problem&)> prepare) {
  const Problem blank{.traits = Auto::kTraits,
                      .sample = {},
                      .sizes = {comparison.reference, comparison.batch},
                      .prepare = std::move(prepare)};
  return blank.with({std::move(rows)});
}

TestResult test_jointly(const ReferenceModel& model, const Comparison& comparison,
                        const Request& request) {
  const CompletedRows completed(model, comparison);
  const auto prepare = [](const Problem& own) {
    return prepare_with_peaks({own.sample[0], own.sizes});
  };
  TestResult result = run_test(problem_of(comparison, completed.rows, prepare), request);
  for (const ColumnIndex& found : std::exchange(result.columns, {})) {
    const std::size_t field = completed.field_of[found.column];
    if (std::ranges::count(result.columns, field, &ColumnIndex::column) == 0) {
      result.columns.push_back({0, field});
    }
  }
  return result;
}

/// The trial on some of its pooled rows.
Trial on_rows(const ReferenceModel& model, const Trial& trial, std::span<const double> batch,
              const Order& kept) {
  const std::size_t width = model.columns.size();
  Order stand_ins;
  std::vector<double> rows;
  for (const std::size_t i : kept) {
    if (i < trial.stand_ins.size()) {
      stand_ins.push_back(trial.stand_ins[i]);
    } else {
      std::ranges::copy(batch.subspan((i - trial.stand_ins.size()) * width, width),
                        std::back_inserter(rows));
    }
  }
  return {stand_ins, {model, stand_ins, rows}, trial.request};
}

/// The p-values of the fields under the null asked for, and under any for series. It returns the
/// rows to try again, if some are copies.
Order test_singly(const ReferenceModel& model, const Trial& trial,
                  std::vector<std::vector<double>>& pvalues) {
  const Problem problem = problem_of(
      trial.comparison, CompletedRows(model, trial.comparison).rows,
      [&](const Problem& /*rows*/) { return prepare_marginals(model, trial.comparison); });
  const Plan plan = plan_test(problem, trial.request);
  pvalues.push_back(adjusted_pvalues(model, problem.prepared, plan));
  if (const std::optional<Plan> for_series = plan_for_series(problem, plan)) {
    pvalues.push_back(adjusted_pvalues(model, problem.prepared, *for_series));
  }
  if (trial.request.null != Null::automatic || std::ranges::min(pvalues.back()) > kWorthRaising)
    return {};
  const Order kept = distinct_rows(problem);
  return kept.empty() ? thinned_rows(problem) : kept;
}

}  // namespace

bool ends_in_series(const ReferenceModel& model) {
  if (is_used_whole(model)) return false;
  return is_series(CompletedRows(model, Comparison(model, latest_stand_ins(model, 0), {})).rows);
}

TestResult test_batch(const ReferenceModel& model, std::span<const double> batch,
                      const BatchOptions& options) {
  std::vector<TestResult> results;
  for (const Trial& trial : trials_for(model, batch, options)) {
    results.push_back(test_jointly(model, trial.comparison, trial.request));
  }
  TestResult result = std::ranges::max(results, {}, &TestResult::pvalue);
  result.strength = results[0].strength;
  result.tail_pvalue = std::max(results.front().tail_pvalue, results.back().tail_pvalue);
  return result;
}

std::vector<ColumnShift> test_fields(const ReferenceModel& model, std::span<const double> batch,
                                     const BatchOptions& options) {
  const std::vector<Trial> trials = trials_for(model, batch, options);
  std::vector<ColumnShift> found;
  for (const double shift : field_shifts(model, trials[0].comparison)) found.push_back({shift, 0});
  std::vector<std::vector<double>> under_each_null;
  bool has_copies = false;
  for (const Trial& trial : trials) {
    const Order kept = test_singly(model, trial, under_each_null);
    if (kept.empty()) continue;
    has_copies = true;
    test_singly(model, on_rows(model, trial, batch, kept), under_each_null);
  }
  for (const std::vector<double>& pvalues : under_each_null) {
    for (std::size_t f = 0; f < found.size(); ++f)
      found[f].pvalue = std::max(found[f].pvalue, pvalues[f]);
  }
  if (std::ranges::min(under_each_null[0]) <= kUsualLevel &&
      std::ranges::min(found, {}, &ColumnShift::pvalue).pvalue > kUsualLevel) {
    warn({has_copies ? "some rows are copies of others, as after a join"
                     : "the rows are autocorrelated, as in a time series",
          ", and allowing for that leaves no column significant; if the rows are independent and "
          "only look so, use ",
          Option{"null", "cyclic"}});
  }
  return found;
}

}  // namespace perpend::detail
