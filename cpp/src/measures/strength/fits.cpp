#include "measures/strength/fits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/memory.hpp"

namespace perpend::detail {
namespace {

/// The squared standard score of a trend that is worth bending. That of a monotone function is
/// about 3 or more, even if the function sets just one row apart.
constexpr double kHintOfTrend = 2;

/// Sums of a column's scores and of their absolute values.
struct ScoreSums {
  std::int64_t level;
  std::int64_t spread;
};

/// Those over the first 0, 1, 2 and so on of another column's sorted rows.
using RunningSums = std::vector<ScoreSums, CacheAligned<ScoreSums>>;

RunningSums running_sums(const ScoredColumn& y, const ScoredColumn& x) {
  RunningSums running(x.rows() + 1);
  ScoreSums* next = running.data();
  ScoreSums sums = *next = {0, 0};
  const std::int32_t* scores = y.score.data();
  for (const std::size_t i : x.sorted) {
    sums.level += scores[i];
    sums.spread += std::abs(scores[i]);
    *++next = sums;
  }
  return running;
}

double score_product(const ScoredColumn& x, const ScoredColumn& y) {
  if (!x.is_ordered() || !y.is_ordered()) return 0;
  return static_cast<double>(
      std::inner_product(x.score.begin(), x.score.end(), y.score.begin(), std::int64_t{0},
                         std::plus(), [](std::int64_t a, std::int64_t b) { return a * b; }));
}

/// The predictor is what y would be if it rose, or fell, along with x. So a step function is fitted
/// exactly, however few rows its steps hold.
void fit_monotone(const ScoredColumn& y, const ScoredColumn& x, const RunningSums& running,
                  bool rising, BestFit& best) {
  const auto n = static_cast<double>(x.rows());
  const auto sum_up_to = [&](double taken) {
    const auto at = static_cast<std::size_t>(rising ? taken : n - taken);
    return static_cast<double>(running[at].level);  // Its sign does not matter.
  };
  double product = 0;
  double squares = 0;
  double fourths = 0;
  double taken = 0;  // How many of y's lowest scores have been dealt out,
  double total = 0;  // and their sum.
  double below = 0;  // The rows under group h of y, which holds the last of them.
  for (std::size_t k = 0, h = 0; k < x.sizes.size(); ++k) {
    const std::size_t g = rising ? k : x.sizes.size() - 1 - k;
    for (taken += x.sizes[g]; below + y.sizes[h] < taken;) below += y.sizes[h++];
    const double next = below * (below - n) + (taken - below) * (2 * below + y.sizes[h] - n);
    const double predicted = (next - total) / x.sizes[g];
    const double square = predicted * predicted;
    total = next;
    product += predicted * (sum_up_to(taken) - sum_up_to(taken - x.sizes[g]));
    squares += x.sizes[g] * square;
    fourths += x.sizes[g] * square * square;
  }
  best.offer(product * product / squares, y.level,
             Projection(1, fourths / (squares * squares), 2, n));
}

/// The correlation ratio of each partition.
void fit_means(const ScoredColumn& y, const ScoredColumn& x, const RunningSums& running,
               BestFit& best) {
  const double of_mean = y.spread_sum * y.spread_sum / static_cast<double>(y.rows());
  for (const Binning& binning : x.binnings) {
    double of_level = 0;
    double of_spread = 0;
    ScoreSums before = running[0];
    for (std::size_t c = 0; c < binning.ends.size(); ++c) {
      const ScoreSums& after = running[binning.ends[c]];
      const auto level = static_cast<double>(after.level - before.level);
      const auto spread = static_cast<double>(after.spread - before.spread);
      of_level += level * level * binning.weights[c];
      of_spread += spread * spread * binning.weights[c];
      before = after;
    }
    best.offer(of_level, y.level, binning.projection);
    if (y.has_spread()) best.offer(of_spread - of_mean, y.spread, binning.projection);
  }
}

/// Goodman and Kruskal's tau (1954) for each partition, with no contingency table: a cell's sum of
/// squared counts grows by 2 k + 1 at a row whose label it has k of.
void fit_labels(const ScoredColumn& y, const ScoredColumn& x, BestFit& best) {
  const Order labels = arranged(y.group, x.sorted);
  const double of_mean = static_cast<double>(y.rows()) - y.level.sum_of_squares;
  // A label's count is what its tally exceeds the cell's floor by, so none need be cleared.
  std::vector<std::uint64_t> tally(y.sizes.size());
  std::uint64_t floor = 0;
  for (const Binning& binning : x.binnings) {
    double explained = 0;
    for (std::size_t c = 0, k = 0; c < binning.ends.size(); ++c, floor += y.rows()) {
      std::uint64_t squares = 0;
      for (; k < binning.ends[c]; ++k) {
        const std::uint64_t reached = std::max(tally[labels[k]], floor);
        tally[labels[k]] = reached + 1;
        squares += 2 * (reached - floor) + 1;
      }
      explained += static_cast<double>(squares) * binning.weights[c];
    }
    best.offer(explained - of_mean, y.level, binning.projection);
  }
}

/// `product` is that of their scores, if both have them.
void fit_with(const ScoredColumn& y, const ScoredColumn& x, double product, BestFit& best) {
  if (best.share() == 1) return;
  if (!y.is_ordered()) return fit_labels(y, x, best);
  const RunningSums running = running_sums(y, x);
  if (x.is_ordered()) {
    const double explained = product * product / x.level.sum_of_squares;
    best.offer(explained, y.level, x.trend);
    const bool bends = y.sizes.size() < y.rows() && x.has_spread();
    if (bends && explained > kHintOfTrend * x.trend.invariants.mean * y.level.sum_of_squares) {
      fit_monotone(y, x, running, product > 0, best);
    }
  }
  fit_means(y, x, running, best);
}

}  // namespace

void fit_column(const ScoredColumn& y, const ScoredColumn& x, BestFit& best) {
  fit_with(y, x, score_product(x, y), best);
}

double strength_of(const ScoredColumn& x, const ScoredColumn& y) {
  if (!x.varies() || !y.varies()) return 0;
  BestFit best;
  const double product = score_product(x, y);
  fit_with(y, x, product, best);
  fit_with(x, y, product, best);
  return std::sqrt(best.share());
}

}  // namespace perpend::detail
