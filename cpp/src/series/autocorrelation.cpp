#include "series/autocorrelation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/correlator.hpp"
#include "numeric/random.hpp"
#include "numeric/sort.hpp"
#include "numeric/sums.hpp"
#include "simd/table.hpp"

namespace perpend::detail {
namespace {

constexpr std::size_t kMostColumns = 16;
/// Enough for the seasons of months, weekdays and hours.
constexpr std::size_t kLags = 24;
constexpr std::size_t kFirstLags = 5;
/// So many values give a good enough centre and scale.
constexpr std::size_t kScaleRows = 31;
/// Independent rows pass this, which is -log p, in about one sample in 300.
constexpr double kSignificant = 5;
/// An autocorrelation within so many standard errors of 0 may well be noise.
constexpr double kNoise = 2;
/// Terms whose squares exceed those of chance by less than this share are as good as normal.
constexpr double kLeastExcess = 0.01;

}  // namespace

std::vector<std::size_t> judged_columns(const Observations& data) {
  std::vector<std::size_t> all = data.numeric;
  all.insert(all.end(), data.labels.begin(), data.labels.end());
  if (all.size() <= kMostColumns) return all;
  for (std::size_t k = 0; k < kMostColumns; ++k) all[k] = all[k * all.size() / kMostColumns];
  all.resize(kMostColumns);
  return all;
}

Series series_of(const Observations& data, std::size_t column, const Order& rows) {
  Series series(rows.empty() ? data.rows() : rows.size());
  for (std::size_t i = 0; i < series.size(); ++i) series[i] = data.values(row_at(rows, i), column);
  if (std::ranges::binary_search(data.labels, column)) {
    for (double& code : series)
      code = static_cast<double>(Random::mix(std::bit_cast<std::uint64_t>(code)) >> 40);
    return series;
  }
  // From 0 to 1, so that no square overflows.
  const auto [low, high] = std::ranges::minmax(series);
  const double unit = high > low ? 0.5 / (high / 2 - low / 2) : 0;
  for (double& value : series) value = (value / 2 - low / 2) * 2 * unit;
  return series;
}

std::array<Series, 2> level_and_spread(const Series& series) {
  const std::size_t n = series.size();
  std::array<double, kScaleRows> few{};
  for (std::size_t k = 0; k < kScaleRows; ++k) few[k] = series[k * n / kScaleRows];
  std::ranges::sort(few);
  const double centre = few[kScaleRows / 2];
  const double scale = std::max(few[kScaleRows * 7 / 8] - few[kScaleRows / 8], 1e-300);
  std::array<Series, 2> both{Series(n), Series(n)};
  for (std::size_t i = 0; i < n; ++i) {
    both[0][i] = (series[i] - centre) / (std::abs(series[i] - centre) + scale);
    both[1][i] = std::abs(both[0][i]);
  }
  for (Series& each : both) remove_levels(each, {0, static_cast<std::uint32_t>(n)});
  return both;
}

Matrix autocorrelations(const Matrix& series, bool in_circle) {
  Matrix all(series.rows(), series.columns() / 4 + 1);
  for (std::size_t a = 0; a < series.rows(); ++a) {
    Series values(series.columns() + (in_circle ? 0 : all.columns()));
    std::ranges::copy(series[a], values.begin());
    const Series sums = shifted_products(std::array{values, values}, {0, all.columns()});
    for (std::size_t k = 0; k < sums.size() && sums[0] > 0; ++k) all[a][k] = sums[k] / sums[0];
  }
  return all;
}

Autocorrelation::Autocorrelation(const Series& centred)
    : values_(std::min(kLags, centred.size() / 4)), error_(1 / std::sqrt(centred.size())) {
  const std::size_t length = centred.size();
  const double squares = dot(centred, centred);
  if (squares <= 1e-20 * static_cast<double>(length) || values_.empty()) return;
  Buffer padded(length + values_.size() + simd::kSlack, 0.0);
  std::ranges::copy(centred, padded.begin());
  const std::array<const double*, 2> signals{padded.data(), &padded[1]};
  simd::table().add_shifted_products(signals.data(), 2, length, values_.size(), 1, values_.data());
  for (double& value : values_) value /= squares;

  // Two rare events side by side make a large correlation, but one that rests on a single term. So
  // a sum counts as a Poisson number of terms, whose size shows in how their squares grow with it.
  const auto score = [&](std::size_t k) {
    const double z = values_[k] / error_;
    if (std::abs(z) < kNoise) return z;
    const double terms = sum_over(length, [&](std::size_t i) {
      const double term = padded[i] * padded[i + k + 1];
      return term * term;
    });
    const double excess = terms / std::pow(error_ * squares, 2) - 1;
    if (excess < kLeastExcess) return z;
    // Bennett's exponent, over that of the normal law.
    return z * std::sqrt(2 * ((1 + excess) * std::log1p(excess) - excess)) / excess;
  };
  const std::size_t first = std::min(kFirstLags, values_.size());
  persistence_ =
      std::max(values_[0], sum(std::span(values_).first(first)) / std::sqrt(first)) / error_;
  double early = 0;
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const double z = score(k);
    if (k < first) early += z / std::sqrt(first);
    // The later lags, being many, must stand out further.
    evidence_ = std::max(evidence_, z * z / 2 - (k == 0 ? 0 : std::log(2 * kLags)));
  }
  if (early > 0) evidence_ = std::max(evidence_, early * early / 2);
}

bool Autocorrelation::is_significant(std::size_t series) const {
  return evidence_ > kSignificant + std::log(series);
}

double Autocorrelation::time() const {
  double total = 1;
  for (const double value : values_) total += value > kNoise * error_ ? 2 * value : 0;
  return total;
}

double Autocorrelation::inflation(const Autocorrelation& other) const {
  return 2 * sum_over(values_.size(), [&](std::size_t k) {
           return std::abs(values_[k]) > kNoise * error_ ? values_[k] * other.values_[k] : 0;
         });
}

}  // namespace perpend::detail
