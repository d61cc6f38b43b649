// How much a summary usually varies between batches, and how rare a batch's score is.
#pragma once

#include <span>
#include <vector>

#include "drift/monitor/summaries.hpp"

namespace perpend::detail::monitor {

/// What is usual for one summary.
struct Calibration {
  double centre = 0;
  double variance = 0;      ///< Of its deviation between batches, beyond the sampling error.
  double typical_rows = 0;  ///< That it rested on in a past batch.
  double drift_mean = 0;    ///< Of its clipped standard score.
  double drift_scale = 1;   ///< The standard deviation of that score's moving average.
};

/// Learns from the past batches, in their order. `scores` receives each one's standard score under
/// a calibration in which it had no part.
Calibration calibrate(Aspect aspect, std::span<const Reading> past, std::span<double> scores);

/// By how many standard deviations the reading is above the centre.
double standard_score(Aspect aspect, const Calibration& calibration, const Reading& reading,
                      std::size_t past_batches);

/// The chance that an ordinary batch's largest absolute score is at least `score`. `past` holds
/// those of the past batches, in decreasing order.
double score_pvalue(std::span<const double> past, double score);

/// Exponentially weighted moving averages of one summary (Roberts 1959).
struct Trend {
  double score = 0;
  double change = 0;  ///< From the centre, in the summary's own units.
  double weight = 0;  ///< Of the batches so far, which rises to 1.

  void add(Aspect aspect, const Calibration& calibration, const Reading& reading);
  [[nodiscard]] double standardised(Aspect aspect, const Calibration& calibration) const;
};

/// A bound on the chance that any of so many trends is so far from 0, if nothing drifts; then
/// multiplied by the factor by which false alarms of slow drift are to be rarer than others.
double trend_pvalue(double standardised, std::size_t summaries, std::size_t past_batches);

}  // namespace perpend::detail::monitor
