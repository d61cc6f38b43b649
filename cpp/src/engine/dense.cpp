#include "engine/dense.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/correlator.hpp"
#include "engine/stored.hpp"
#include "runtime/errors.hpp"

namespace perpend::detail {
namespace {

/// More windows in one sweep would save little, and their tiles would crowd the cache.
constexpr std::size_t kMostTogether = 4;
/// A sweep of fewer rows is too short to divide, so each window is better off on its own thread.
constexpr std::size_t kFewestRowsTogether = 384;

/// The two matrices of a model, with the second repeated as further variables, each in a term of
/// its own with the first.
KernelModel with_copies(KernelModel model, std::size_t copies) {
  for (std::size_t m = 2; m <= copies; ++m) {
    model.bank.push_back({model.bank[0][0], model.grams.size()});
    model.grams.push_back(model.grams[model.bank[0][1]]);
    model.variable_of.push_back(m);
  }
  return model;
}

}  // namespace

DensePass::DensePass(const KernelModel& model, const Pairing& pairing, Window window)
    : form(model.form) {
  for (std::size_t g = 0; g < model.grams.size(); ++g) {
    readers.push_back(model.grams[g]->reader(pairing[model.variable_of[g]]));
  }
  swept = sweep(readers, model.bank, window);
  if (model.variables() > 2) return;

  // Centring leaves the statistic of two variables as it is, and takes out what would cancel.
  const bool unbiased = form.unbiased;
  std::vector<double> noise(readers.size());
  for (std::size_t g = 0; g < readers.size(); ++g) {
    const Margins& margins = swept.margins[g];
    if (!cancels(margins, unbiased)) continue;
    readers[g] = offset(readers[g], margins.offsets(unbiased));
    noise[g] =
        4 * std::numeric_limits<double>::epsilon() * std::sqrt(margins.mean_square(unbiased));
  }
  if (std::ranges::max(noise) == 0) return;
  swept = sweep(readers, model.bank, window);
  for (std::size_t g = 0; g < readers.size(); ++g) swept.margins[g].noise = noise[g];
}

Estimator DensePass::estimator(const Term& term) const {
  if (term.size() == 2) return {swept.margins[term[0]], swept.margins[term[1]], form};
  std::vector<const Margins*> margins;
  for (const std::size_t g : term) margins.push_back(&swept.margins[g]);
  Estimator estimator(margins, false);
  if (!form.normalize) return estimator;
  // A geometric mean would vanish with any one variable, while the others' dependence remains.
  const Term power(term.size(), 0);
  double largest = 0;
  for (const std::size_t g : term) {
    const double power_sum = sweep({readers[g]}, {&power, 1}).joint[0][0];
    largest = std::max(largest, self_dependence(swept.margins[g], false, term.size(), power_sum));
  }
  estimator.normalize(largest);
  return estimator;
}

Nanoseconds dense_cost(const KernelModel& model, std::size_t shifts) {
  const auto n = static_cast<double>(model.rows());
  const auto grams = static_cast<double>(model.grams.size());
  const bool spectral = shifts >= kManyShifts && model.variables() == 2;
  Nanoseconds entry = spectral ? 1.3 * grams : 0.04 * grams * static_cast<double>(shifts);
  // A reader of a few rows knows the cost of an entry; making one is not worth it for a tiny job.
  for (const GramPtr& gram : model.grams) entry += n < 500 ? 1 : gram->reader({0, 1})->entry_cost();
  return grams * (2e3 + 50 * n) + entry * n * n / 2;
}

BankScores DenseStatistic::shifted(const Pairing& pairing, Window window) const {
  const DensePass pass(model_, pairing, window);
  BankScores bank;
  for (std::size_t t = 0; t < model_.bank.size(); ++t) {
    bank.push_back(pass.estimator(model_.bank[t]).shifted(pass.swept.joint[t], window));
  }
  return bank;
}

// Whatever the order of the first variable, the second is uniformly shuffled in every window, the
// sample's too. So the windows are still exchangeable.
BankScores DenseStatistic::reshuffled(Random random, Window window, std::size_t windows,
                                      std::uint64_t seed) const {
  const bool one_product = variables() == 2 && model_.bank.size() == 1;
  if (windows == 1 || !one_product || rows() < kFewestRowsTogether)
    return Statistic::reshuffled(random, window, windows, seed);
  const Order common = random.permutation(rows());
  const std::size_t sweeps = ceil_div(windows, kMostTogether);
  const Nanoseconds each = dense_cost(with_copies(model_, ceil_div(windows, sweeps)), window.count);
  return gather_scores(sweeps, each, [&](std::size_t part) {
    Pairing orders{common};
    for (std::size_t k = part * windows / sweeps; k < (part + 1) * windows / sweeps; ++k)
      orders.push_back(k == 0 ? common : Random(seed, k).permutation(rows()));
    const DenseStatistic together(with_copies(model_, orders.size() - 1));
    BankScores scores;
    for (Scores& own : together.shifted(orders, window)) append(scores, {std::move(own)});
    return scores;
  });
}

BankScores DenseStatistic::permuted(std::size_t count, const Draw& draw) const {
  const auto n = static_cast<double>(rows());
  require_memory(8 * n * n * static_cast<double>(variables()),
                 text("permuting ", rows(), " rows freely"),
                 {Option{"null", "cyclic"}, " is as exact, much faster, and needs almost none"});
  const DensePass pass(model_, Pairing(variables()));
  BankScores bank;
  for (const Term& term : model_.bank) {
    const StoredProduct stored(pass.readers, term);
    const Estimator estimator = pass.estimator(term);
    Scores scores{std::vector<double>(count), estimator.tolerance()};
    const std::size_t batch = StoredProduct::kBatch;
    parallel_for(ceil_div(count, batch), n * n * static_cast<double>(count), [&](std::size_t b) {
      std::vector<Pairing> pairings;
      for (std::size_t k = b * batch; k < std::min((b + 1) * batch, count); ++k) {
        pairings.push_back(draw(k));
      }
      const std::vector<double> joint = stored.joint(pairings);
      for (std::size_t k = 0; k < pairings.size(); ++k) {
        scores.values[b * batch + k] = estimator.paired(joint[k], pairings[k]);
      }
    });
    bank.push_back(std::move(scores));
  }
  return bank;
}

}  // namespace perpend::detail
