#include "drift/monitor/calibration.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numbers>

namespace perpend::detail::monitor {
namespace {

// The most extreme past batches are pulled in to the next, so that a storm or two in the history do
// not widen a scale.
constexpr std::size_t kWinsorised = 2;
// The tail is fitted to the top fifth of the past scores; in a short history to ten, or half.
constexpr std::size_t kTailDivisor = 5;
constexpr std::size_t kLeastInTail = 10;
// In an exponential tail one excess in 256 is this many times their median. One that is more comes
// from a broken batch, which must not raise the bar for all the other columns.
constexpr double kMostExcess = 8;
// The weight of the latest batch in a trend, which so remembers about twenty.
constexpr double kTrendWeight = 0.1;
// So that a few wild batches make no trend.
constexpr double kMostTrendScore = 3;
// Given time, one row a day with a new label would make a trend, and nobody wants that alarm.
constexpr double kLeastTrendInShare = 0.01;
// False alarms of slow drift are this many times rarer than the false alarm rate.
constexpr double kTrendRarity = 5;

// A difference whose sampling variance is 1 / rows. For a share it is the signed root of the
// binomial deviance, which stays near normal when the count is small.
double deviation(const AspectTraits& traits, double value, double centre) {
  if (traits.least_centre > 0 && value <= centre) return 0;
  if (!traits.share) return value - centre;
  const auto term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  const double deviance = 2 * (term(value, centre) + term(1 - value, 1 - centre));
  return std::copysign(std::sqrt(std::max(deviance, 0.0)), value - centre);
}

double centre_of(const AspectTraits& traits, double sum, double rows) {
  const double mean = traits.share ? (sum + traits.prior_rows) / (rows + 2 * traits.prior_rows)
                                   : sum / std::max(rows, 1.0);
  return traits.rises_only ? std::max(mean, traits.least_centre) : mean;
}

// B batches of n rows reveal a variance between them only to about 2 / (n sqrt(B)). Were a larger
// batch credited with all its rows, it would alarm on variation that the history could not show.
double most_rows(const Calibration& calibration, std::size_t past_batches) {
  return calibration.typical_rows * std::sqrt(static_cast<double>(past_batches)) / 2;
}

double scaled(const AspectTraits& traits, double deviation, double variance, double rows) {
  if (rows == 0 || (traits.rises_only && deviation < 0)) return 0;
  return deviation / std::sqrt(variance + 1 / rows);
}

// A weighted mean of winsorised terms, and the same without any one of them.
class WinsorisedMean {
 public:
  WinsorisedMean(const std::vector<double>& terms, double weight) : weight_(weight) {
    std::array<double, kWinsorised + 2> top{};
    std::ranges::partial_sort_copy(terms, top, std::greater{});
    limits_ = {top[kWinsorised], top[kWinsorised + 1]};
    for (const double term : terms) {
      for (std::size_t k = 0; k < 2; ++k) sums_[k] += std::min(term, limits_[k]);
    }
  }

  [[nodiscard]] double of_all() const { return ratio(sums_[0], weight_); }
  [[nodiscard]] double without(double term, double weight) const {
    const std::size_t k = term >= limits_[0] ? 1 : 0;
    return ratio(sums_[k] - std::min(term, limits_[k]), weight_ - weight);
  }

 private:
  static double ratio(double sum, double weight) {
    return sum > 0 && weight > 0 ? sum / weight : 0;
  }

  double weight_;
  std::array<double, 2> limits_{};
  std::array<double, 2> sums_{};
};

double typical_rows(std::span<const Reading> past) {
  std::vector<double> rows;
  for (const Reading& reading : past) {
    if (reading.rows > 0) rows.push_back(reading.rows);
  }
  return rows.empty() ? 0 : lower_median(std::move(rows));
}

// How far the top k scores exceed the next, in all.
double total_excess(std::span<const double> past, std::size_t k) {
  // Past batches may be more alike than samples would be. A normal score above u still exceeds it
  // by about 1 / (u + 1) on average.
  const double least_mean = 1 / (past[k] + 1);
  const double most = kMostExcess * std::max(past[k / 2] - past[k], least_mean);
  double excess = 0;
  for (const double score : past.first(k)) excess += std::min(score - past[k], most);
  return std::max(excess, static_cast<double>(k) * least_mean);
}

double clipped(double score) { return std::clamp(score, -kMostTrendScore, kMostTrendScore); }

// A trend may wander as far as it would over independent batches, or as it did in the history,
// whichever is more: seasons that the history shows are not drift.
void fit_trend(Calibration& calibration, std::span<const double> scores) {
  const auto count = static_cast<double>(scores.size());
  for (const double score : scores) calibration.drift_mean += clipped(score) / count;
  double variance = 0;
  double average = 0;
  double wander = 0;
  for (const double score : scores) {
    const double step = clipped(score) - calibration.drift_mean;
    variance += step * step / count;
    average += kTrendWeight * (step - average);
    wander += average * average / count;
  }
  variance = std::max(variance, 1.0);
  const double independent = variance * kTrendWeight / (2 - kTrendWeight);
  calibration.drift_scale = std::sqrt(std::max(independent, wander) + variance / count);
}

}  // namespace

Calibration calibrate(Aspect aspect, std::span<const Reading> past, std::span<double> scores) {
  const AspectTraits traits = traits_of(aspect);
  Calibration calibration{.typical_rows = typical_rows(past)};
  const auto rows_of = [limit = most_rows(calibration, past.size())](const Reading& reading) {
    return std::min(reading.rows, limit);
  };
  // A small batch's deviation is mostly sampling error, so it tells little of the variance.
  const auto weight_of = [&](const Reading& reading) {
    return reading.rows > 0 ? std::pow(std::min(reading.rows / calibration.typical_rows, 1.0), 2)
                            : 0;
  };
  double sum = 0;
  double rows = 0;
  double weight = 0;
  for (const Reading& reading : past) {
    sum += reading.value * rows_of(reading);
    rows += rows_of(reading);
    weight += weight_of(reading);
  }
  calibration.centre = centre_of(traits, sum, rows);

  std::vector<double> deviations(past.size());
  std::vector<double> excess(past.size());
  for (std::size_t b = 0; b < past.size(); ++b) {
    const double own = rows_of(past[b]);
    if (own == 0) continue;
    const double centre = centre_of(traits, sum - past[b].value * own, rows - own);
    deviations[b] = deviation(traits, past[b].value, centre);
    excess[b] = weight_of(past[b]) * (deviations[b] * deviations[b] - 1 / past[b].rows);
  }
  const WinsorisedMean variance(excess, weight);
  calibration.variance = variance.of_all();
  for (std::size_t b = 0; b < past.size(); ++b) {
    const double others = variance.without(excess[b], weight_of(past[b]));
    scores[b] = scaled(traits, deviations[b], others, rows_of(past[b]));
  }
  fit_trend(calibration, scores);
  return calibration;
}

double standard_score(Aspect aspect, const Calibration& calibration, const Reading& reading,
                      std::size_t past_batches) {
  const AspectTraits traits = traits_of(aspect);
  return scaled(traits, deviation(traits, reading.value, calibration.centre), calibration.variance,
                std::min(reading.rows, most_rows(calibration, past_batches)));
}

// Among the top k scores the rank gives way to an exponential tail. If their excesses over the
// next sum to E, another exceeds t with chance (1 + t / E)^-k, whatever the tail's true scale.
double score_pvalue(std::span<const double> past, double score) {
  const std::size_t k =
      std::max(past.size() / kTailDivisor, std::min(kLeastInTail, past.size() / 2));
  const auto rank_pvalue = [&](std::size_t reached) {
    return static_cast<double>(reached + 1) / static_cast<double>(past.size() + 1);
  };
  if (score <= past[k]) {
    return rank_pvalue(std::ranges::upper_bound(past, score, std::greater{}) - past.begin());
  }
  const double beyond =
      std::pow(1 + (score - past[k]) / total_excess(past, k), -static_cast<double>(k));
  return std::max(rank_pvalue(k) * beyond, std::numeric_limits<double>::min());
}

// No batch counts for more than a typical one, or the centre's own error would become a trend.
void Trend::add(Aspect aspect, const Calibration& calibration, const Reading& reading) {
  if (reading.rows == 0) return;
  const AspectTraits traits = traits_of(aspect);
  const double latest =
      scaled(traits, deviation(traits, reading.value, calibration.centre), calibration.variance,
             std::min(reading.rows, calibration.typical_rows));
  score += kTrendWeight * (clipped(latest) - calibration.drift_mean - score);
  weight += kTrendWeight * (1 - weight);
  change += kTrendWeight / weight * (reading.value - calibration.centre - change);
}

double Trend::standardised(Aspect aspect, const Calibration& calibration) const {
  const AspectTraits traits = traits_of(aspect);
  if (traits.share && std::abs(change) < kLeastTrendInShare) return 0;
  return (traits.rises_only ? std::max(score, 0.0) : score) / calibration.drift_scale;
}

// The scale is estimated, so the law is Student's, here by Wallace's (1959) approximation.
double trend_pvalue(double standardised, std::size_t summaries, std::size_t past_batches) {
  const auto degrees = static_cast<double>(past_batches - 1);
  const double normal =
      std::sqrt((degrees - 0.5) * std::log1p(standardised * standardised / degrees));
  const double bound = static_cast<double>(summaries) * std::erfc(normal / std::numbers::sqrt2);
  return std::clamp(kTrendRarity * bound, std::numeric_limits<double>::min(), 1.0);
}

}  // namespace perpend::detail::monitor
