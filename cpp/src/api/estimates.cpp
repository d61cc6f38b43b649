#include "perpend/estimates.hpp"

#include <algorithm>
#include <cmath>

#include "engine/dense.hpp"
#include "engine/products.hpp"
#include "measures/canonical.hpp"
#include "measures/checkerboard.hpp"
#include "measures/copula.hpp"
#include "nulls/moments.hpp"
#include "numeric/sums.hpp"
#include "runtime/errors.hpp"
#include "testing/problem.hpp"

namespace perpend {

using namespace detail;

namespace {

/// Both measures are the squared norm of a mean of features.
struct SquaredNorm {
  double estimate;
  double standard_error;
  double plug_in;          ///< The biased estimate, which is never negative.
  double one_more_event;   ///< What a row that stands out in two variables would add to nothing.
  double low = -HUGE_VAL;  ///< The bounds of the estimator itself.
  double high = HUGE_VAL;
};

double one_more_event(const std::vector<Margins>& margins) {
  return coincidence(margins, [](const Leverage& x) { return x.mean + x.excess; });
}

/// The interval is normal for the norm, not its square. Where the norm rests on a few events, their
/// count may well be lower than its mean, and then the standard error is too. So upwards it allows
/// for z^2 more of them, which for a Poisson count is close to Wilson's score interval (1927).
Interval interval_of(const SquaredNorm& found, double z) {
  const double norm = std::sqrt(found.plug_in);
  const double error = norm > 0 ? found.standard_error / (2 * norm) : 0;
  const auto bound = [&](double step) {
    return std::clamp(found.estimate + step * (2 * norm + step), found.low, found.high);
  };
  return {found.estimate, bound(-std::min(z * error, norm)),
          bound(z * std::hypot(error, z * std::sqrt(found.one_more_event))), found.standard_error};
}

CentredProduct swept_product(const std::vector<GramPtr>& grams) {
  warn_if_slow(3 * std::pow(grams[0]->size(), 2));
  std::vector<Margins> margins{margins_of(*grams[0]), margins_of(*grams[1])};
  const GramPtr both = product(
      {offset(grams[0], margins[0].offsets(true)), offset(grams[1], margins[1].offsets(true))});
  return {std::move(margins), margins_of(*both).row_sums};
}

/// The unbiased HSIC and its standard error (Gretton et al. 2008, Theorem 1).
SquaredNorm estimate(const Hsic& options, const PairedSample& sample) {
  require_variables(sample, 2, "an interval for hsic");
  require_rows(sample, 4, "an interval for hsic");
  if (options.normalize || options.approximation) {
    reject("an interval is for hsic itself, without normalize or approximation");
  }
  const std::vector<GramPtr> grams = grams_of(resolve(options.kernels, sample));
  const auto n = static_cast<double>(sample[0].rows());
  const KernelModel model = KernelModel::single(grams, {});
  auto factored = centred_product(grams, 2 * dense_cost(model, 1));
  const auto [margins, sums] = factored ? *std::move(factored) : swept_product(grams);
  // Up to a constant, each row's mean of the U-statistic's core is its sum here times this.
  const double per_row = (n - 2) / (2 * (n - 1) * (n - 3));
  const double unbiased = sum(sums) / (n * (n - 3));
  const double bias = Leverage(margins[0]).mean * Leverage(margins[1]).mean / n;
  const Scale scale{model.log2_unit()};
  return {scale(unbiased), scale(4 * per_row * std::sqrt(variance(sums) / n)),
          scale(std::max(unbiased, 0.0) + bias), scale(one_more_event(margins))};
}

SquaredNorm estimate(const Hoeffding& options, const PairedSample& sample) {
  if (options.estimator != Hoeffding::Estimator::checkerboard) {
    reject("an interval for hoeffding takes ", Option{"estimator", "checkerboard"});
  }
  const std::vector<Groups> ranks = varying_ranks(sample);
  if (ranks.size() > 2)
    warn_if_slow(5 * static_cast<double>(ranks.size()) * std::pow(sample[0].rows(), 2));
  const Prepared prepared = prepare(options, sample);
  const double value = prepared.value();
  std::vector<Margins> margins(ranks.size());
  std::ranges::transform(ranks, margins.begin(), checkerboard_margins);
  return {value, hoeffding_error(ranks), value, prepared.scale(one_more_event(margins)), 0, 1};
}

}  // namespace

Interval confidence_interval(const Variables& variables,
                             const std::variant<Hsic, Hoeffding>& measure, double level,
                             const Settings& settings) {
  if (!(level > 0 && level < 1)) reject("level must be between 0 and 1, got ", level);
  const Job job(settings);
  const PairedSample sample = checked_pairs(variables, settings);
  const SquaredNorm found =
      std::visit([&](const auto& each) { return estimate(each, sample); }, measure);
  if (is_trivial(sample)) return {};
  return interval_of(found,
                     std::sqrt(Law{.weights = {1}, .degrees = {1}}.upper_quantile(1 - level)));
}

std::vector<double> empirical_copula(const Variables& variables, const MatrixView& points,
                                     const Settings& settings) {
  const Job job(settings);
  return copula_at(ranks_of(checked_pairs(variables, settings), "empirical_copula"), points);
}

std::vector<std::vector<double>> canonical_variates(const Variables& variables, const Kcca& options,
                                                    const Settings& settings) {
  const Job job(settings);
  return variates_of(options, checked_pairs(variables, settings));
}

}  // namespace perpend
