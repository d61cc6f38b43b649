// The Lancaster interaction (Sejdinovic, Gretton and Bergsma 2013): the mean of the product of
// three centred Gram matrices. That is HSIC between any one of them and the product of the other
// two, and each such split tests whether that variable is independent of the others.
#include "engine/dense.hpp"
#include "engine/products.hpp"
#include "measures/prepared.hpp"

namespace perpend::detail {
namespace {

/// The split of the m-th variable from the other two.
Prepared::Router split_of(const std::vector<GramPtr>& grams, std::size_t m) {
  return [a = grams[(m + 1) % 3], b = grams[(m + 2) % 3], alone = grams[m]](const Workload& work) {
    const Nanoseconds dense =
        dense_cost(KernelModel::single({product({a, b}), alone}, {}), work.shifts);
    const KernelModel three{{a, b, alone}, {0, 0, 1}, {{0, 1, 2}}, {}};
    if (auto statistic = triple_statistic(three, true, work, work.pairings * dense))
      return statistic;
    const GramPtr others = product({centred(a, false), centred(b, false)});
    return kernel_statistic(KernelModel::single({others, alone}, {}), work);
  };
}

}  // namespace

Prepared prepare(const Lancaster& options, const PairedSample& sample) {
  const std::vector<Resolved> resolved = resolve(options.kernels, sample);
  const std::vector<GramPtr> grams = grams_of(resolved);
  return {.rows = sample[0].rows(),
          .variables = 2,
          .statistic = split_of(grams, 0),
          .scale = {.log2_unit = KernelModel::single(grams, {}).log2_unit()},
          .kernels = kernels_of(resolved),
          .other_splits = {split_of(grams, 1), split_of(grams, 2)}};
}

}  // namespace perpend::detail
