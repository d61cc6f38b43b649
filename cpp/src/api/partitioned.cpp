#include "perpend/partitioned.hpp"

#include <limits>

#include "measures/bank/bank.hpp"
#include "measures/mmd.hpp"
#include "nulls/resampling.hpp"
#include "numeric/random.hpp"
#include "runtime/errors.hpp"
#include "series/detection.hpp"
#include "testing/run.hpp"

namespace perpend {
namespace detail {
namespace {

/// The pilot, the minima and the maxima.
constexpr std::size_t kPreamble = Layout::kPilotRows + 2;

Order leading_pilot(std::size_t /*variable*/, std::uint64_t /*seed*/) {
  return identity_order(Layout::kPilotRows);
}

/// The statistic of the whole, from that of an excerpt whose stages cover just its block.
class ExcerptStatistic final : public Statistic {
 public:
  ExcerptStatistic(StatisticPtr own, const Layout& layout, const Settings& settings)
      : Statistic(layout.rows, layout.variables, own->route()),
        own_(std::move(own)),
        settings_(settings) {
    const std::size_t begin = kPreamble + layout.halo();
    const std::size_t end = own_->rows() == kPreamble ? begin : own_->rows() - layout.halo();
    settings_.on_stage = [=, serve = settings.on_stage](const Stage& stage) {
      Stage block = stage;
      block.parts = 1;
      block.compute = [&](std::size_t, std::size_t) { return stage.compute(begin, end); };
      return serve(block);
    };
  }

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override { return own_->cost(shifts); }
  void report(TestResult& result) const override { own_->report(result); }

  [[nodiscard]] BankScores shifted(const Pairing& /*pairing*/, Window /*window*/) const override {
    throw std::logic_error("an excerpt has its rows in one order only");
  }
  [[nodiscard]] BankScores shuffled(Random /*random*/, Window window) const override {
    const Job job(settings_);
    const std::size_t back = (rows() - window.first) % rows();
    const std::size_t n = own_->rows();
    return own_->shifted(Pairing(variables()), {(n - back % n) % n, window.count});
  }

 private:
  StatisticPtr own_;
  Settings settings_;
};

void check_excerpt(const Excerpt& excerpt, const Settings& settings) {
  const Layout& layout = excerpt.layout;
  if (!settings.on_stage) reject("an excerpt needs on_stage, to add up the blocks");
  if (!layout.divides()) reject(layout.rows, " rows are too few to divide into blocks");
  if (excerpt.variables.size() != layout.variables) {
    reject("the layout is for ", layout.variables, " variables, got ", excerpt.variables.size());
  }
  const std::size_t rows = excerpt.variables[0].values.rows();
  if (rows != kPreamble && rows < kPreamble + 2 * layout.halo()) {
    reject("an excerpt has ", kPreamble, " rows, or those and a block with two halos; got ", rows);
  }
}

/// A block is a cycle of its own, which must hold every shift.
Batching batching_of(const Excerpt& excerpt) {
  const Layout& layout = excerpt.layout;
  const std::size_t rows = excerpt.variables[0].values.rows();
  if (rows != kPreamble && rows <= kPreamble + 2 * layout.halo() + layout.resamples) {
    reject("a block needs more rows than the ", layout.resamples, " resamples");
  }
  return {leading_pilot, layout.rows};
}

bool starts_as_series(const Variables& start, bool pooled) {
  if (start.empty()) return false;
  if (!pooled) return are_series(checked(start, NanPolicy::raise));
  const Samples samples(start);
  return autocorrelation_time(checked(samples.pooled, samples.sizes, NanPolicy::raise).data,
                              samples.sizes) > 1;
}

/// Series are tested again on their start, which alone has the rows in their order.
TestResult test_excerpt(const Excerpt& excerpt, const Traits& traits, bool pooled,
                        const Settings& settings,
                        const std::function<Problem(const Settings&)>& problem_of_start,
                        const std::function<Prepared(const PairedSample&)>& prepare_own) {
  check_excerpt(excerpt, settings);
  // Fitting involves the pilot alone, so its stages are no business of the hook's.
  Settings alone = settings;
  alone.on_stage = {};
  alone.nan_policy = NanPolicy::raise;
  const Job job(alone);

  const Layout& layout = excerpt.layout;
  Problem problem{
      .traits = traits, .sample = checked_pairs(excerpt.variables, alone), .rows = layout.rows};
  problem.trivial = is_trivial(problem.sample);
  problem.prepared = prepare_own(problem.sample);
  problem.prepared.rows = layout.rows;
  problem.prepared.statistic = [&, own = problem.prepared.statistic](const Workload& workload) {
    return std::make_shared<ExcerptStatistic>(own(workload), layout, settings);
  };
  const Request request{Null::cyclic, layout.resamples, layout.seed};
  TestResult result = run_test(problem, request);
  if (!starts_as_series(excerpt.start, pooled)) return result;
  const Problem start = problem_of_start(alone);
  const Plan again = plan_test(start, {Null::automatic, layout.resamples, layout.seed});
  return allowing_for_series(std::move(result), start, again);
}

}  // namespace
}  // namespace detail

std::size_t Layout::halo() const { return (variables - 1) * resamples; }

bool Layout::divides() const {
  constexpr std::size_t kLimit = std::numeric_limits<std::int32_t>::max();
  if (rows > kLimit) detail::reject("there are ", rows, " rows, and the limit is ", kLimit);
  if (variables < 2) detail::reject("dependence needs at least 2 variables, got ", variables);
  return rows > kPilotRows && rows > resamples && rows > halo();
}

std::size_t Layout::batches(std::size_t columns) const {
  if (columns < variables)
    detail::reject(variables, " variables cannot have ", columns, " columns");
  return detail::batch_count(rows, columns, variables, resamples + 1, true);
}

std::vector<std::uint32_t> Layout::places(std::size_t first, std::size_t count) const {
  if (first + count > rows) detail::reject("there is no row ", first + count - 1, " among ", rows);
  return detail::cyclic_shuffle(rows, seed).places(first, count);
}

std::vector<std::uint32_t> Layout::pilot(std::size_t variable) const {
  const detail::Shuffle shuffle = detail::cyclic_shuffle(rows, seed);
  detail::Order chosen = detail::random_pilots(rows)(variable, seed);
  for (std::uint32_t& row : chosen) row = shuffle(row);
  return chosen;
}

TestResult independence_test(const Excerpt& excerpt, const Settings& settings) {
  const Measure measure = Auto{};
  const auto start = [&](const Settings& own) {
    return detail::paired_problem(excerpt.start, measure, own);
  };
  return detail::test_excerpt(excerpt, Auto::kTraits, false, settings, start,
                              [&](const detail::PairedSample& sample) {
                                return detail::prepare_bank(sample, detail::batching_of(excerpt));
                              });
}

TestResult two_sample_test(const Excerpt& excerpt, const std::vector<std::size_t>& sizes,
                           const Discrepancy& measure, const Settings& settings) {
  std::optional<Samples> samples;
  const auto start = [&](const Settings& own) {
    return detail::pooled_problem(samples.emplace(excerpt.start), measure, own);
  };
  return detail::test_excerpt(
      excerpt, traits_of(measure), true, settings, start, [&](const detail::PairedSample& sample) {
        detail::Order group(sample[1].rows());
        for (std::size_t i = 0; i < group.size(); ++i) {
          const double number = sample[1].values(i, 0);
          if (number < 0 || number >= static_cast<double>(sizes.size())) {
            detail::reject("there is no sample ", number, " among ", sizes.size());
          }
          group[i] = static_cast<std::uint32_t>(number);
        }
        if (std::holds_alternative<Auto>(measure)) {
          return detail::prepare_bank(sample[1], {sample[0], sizes}, detail::batching_of(excerpt));
        }
        return detail::prepare_discrepancy(measure, {sample[0], sizes}, group,
                                           detail::leading_pilot);
      });
}

}  // namespace perpend
