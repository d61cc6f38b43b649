// Hoeffding's Phi^2 (Gaisser, Ruppert and Schmid 2010) is a constant times
//     mean_ij prod_m J_m[i, j] - 2 mean_i prod_m b_m[i] + c^M,
// where J[i, j] is the integral of the product of two rows' distribution functions, and b and c are
// the same with one or both replaced by the uniform one. For the checkerboard, b and c are the
// means of J, so this is dHSIC.
#include <cmath>

#include "engine/correlator.hpp"
#include "engine/derived.hpp"
#include "gram/ordinal.hpp"
#include "measures/checkerboard.hpp"
#include "measures/prepared.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// The other two estimators, on U = rank / n: J[i, j] = 1 - max(U_i, U_j). Ties take their mean
/// rank in the adjusted one, and their highest in the plug-in, as in the empirical copula.
Prepared on_ranks(const std::vector<Groups>& ranks, bool adjusted) {
  const std::size_t rows = ranks[0].of_row.size();
  const auto n = static_cast<double>(rows);
  const auto power = [&](double base) { return std::pow(base, ranks.size()); };
  const auto b_of = [=](double u) { return (1 - u * u - (adjusted ? (1 - u) / n : 0)) / 2; };
  const double c = power(adjusted ? (n - 1) * (2 * n - 1) / (6 * n * n) : 1. / 3);

  std::vector<GramPtr> grams;
  std::vector<std::vector<double>> b;
  std::vector<std::vector<double>> row_means;
  double grand = 1;
  for (const Groups& each : ranks) {
    std::vector<double> height(each.sizes.size());
    std::vector<double> own_b(height.size());
    std::vector<double> means(height.size());
    double lower = 0;  // The heights of the rows of higher rank, over n.
    for (std::size_t g = height.size(); g-- > 0;) {
      height[g] = 1 - each.middle(g) - (adjusted ? 1 / n : each.share(g)) / 2;
      own_b[g] = b_of(1 - height[g]);
      lower += each.share(g) * height[g];
      means[g] = lower + height[g] * each.starts[g] / n;
    }
    grams.push_back(ordinal_gram(arranged(height, each.of_row), Order(rows), {0}));
    b.push_back(arranged(own_b, each.of_row));
    grand *= mean(row_means.emplace_back(arranged(means, each.of_row)));
  }

  // Swap dHSIC's two linear terms for the estimator's own.
  const auto correct = [=](BankScores bank, const Pairing& pairing, Window window) {
    const std::vector<double> out = shifted_products(row_means, window, pairing);
    const std::vector<double> in = shifted_products(b, window, pairing);
    for (std::size_t s = 0; s < window.count; ++s) {
      bank[0].values[s] += 2 * (out[s] - in[s]) / n + (c - grand);
    }
    return bank[0];
  };
  const double comonotone =
      c + sum_over(rows, [&](std::size_t k) {
        const double u = static_cast<double>(k + 1) / n;
        return (2.0 * k + 1) * power(1 - u) / (n * n) - 2 * power(b_of(u)) / n;
      });
  const KernelModel model = KernelModel::single(std::move(grams), {});
  return {.rows = rows,
          .variables = ranks.size(),
          .statistic =
              [=](const Workload& workload) {
                return std::make_shared<DerivedStatistic>(kernel_statistic(model, workload),
                                                          correct);
              },
          .scale = {std::log2(adjusted ? 1 / comonotone : hoeffding_normalizer(ranks.size()))}};
}

}  // namespace

Prepared prepare(const Hoeffding& options, const PairedSample& sample) {
  const std::vector<Groups> ranks = varying_ranks(sample);
  if (options.estimator != Hoeffding::Estimator::checkerboard) {
    return on_ranks(ranks, options.estimator == Hoeffding::Estimator::adjusted);
  }
  std::vector<GramPtr> grams;
  for (const Groups& each : ranks) grams.push_back(checkerboard_gram(each));
  Prepared prepared = prepare_model(KernelModel::single(std::move(grams), {}));
  prepared.scale.log2_unit = std::log2(hoeffding_normalizer(ranks.size()));
  return prepared;
}

}  // namespace perpend::detail
