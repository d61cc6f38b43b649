#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/statistic.hpp"

namespace perpend::detail {

/// A change of verdict at this level is worth a warning.
constexpr double kUsualLevel = 0.05;
/// A larger p-value is no finding at any level in use, so nothing is spent on raising it.
constexpr double kWorthRaising = 0.25;

/// A p-value as results give it, which is never 0.
inline double reported_pvalue(double log_pvalue) {
  return std::clamp(std::exp(log_pvalue), std::numeric_limits<double>::min(), 1.0);
}

/// Whether two of the scores differ only by rounding.
inline bool is_tied(const Scores& scores, double a, double b) {
  return std::abs(a - b) <= 2 * scores.tolerance;
}

/// The share of the scores that reach a value, ties included. The observed score is one of them,
/// which makes this an exact p-value, and never 0.
inline double pvalue_of(const Scores& scores, double value) {
  const auto reaches = [&](double score) { return score > value || is_tied(scores, score, value); };
  return static_cast<double>(std::ranges::count_if(scores.values, reaches)) /
         static_cast<double>(scores.values.size());
}

}  // namespace perpend::detail
