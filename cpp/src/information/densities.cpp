#include "information/densities.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "information/gamma.hpp"
#include "information/options.hpp"
#include "numeric/sort.hpp"
#include "runtime/errors.hpp"

namespace perpend::detail {
namespace {

/// That of a standard normal law, and the guess for a standardised column in too small a class.
constexpr double kNormalEntropy = 1.4189385332046727;
/// The largest share of rows that may rest on that guess.
constexpr double kMostGuessed = 0.1;
/// A law ends where its last so many rows are crowded together, and there is then nothing for so
/// many times their range. A normal sample's "end" lies about 10 standard deviations out.
constexpr std::size_t kEdgeRows = 20;
constexpr double kEdgeReach = 10;
/// Samples that merely touch have a few rows that mingle, and never more than this share.
constexpr double kTouchingShare = 0.02;

/// The bounds beyond which a sample shows that its law has no continuous values.
std::pair<double, double> support_of(std::span<const double> sample) {
  std::vector<double> values;
  std::ranges::copy_if(sample, std::back_inserter(values), [](double at) { return at < kApart; });
  if (values.size() < 2 * kEdgeRows) return {-kUnbounded, kUnbounded};
  const auto [lowest, highest] = std::ranges::minmax(values);
  const auto [low, high] = order_statistics(values, kEdgeRows - 1, values.size() - kEdgeRows);
  return {lowest - kEdgeReach * (low - lowest), highest + kEdgeReach * (highest - high)};
}

/// Whether more than a few rows lie where the other law is at least as dense as their own.
bool overlaps(const Estimates& own, const Estimates& other, std::size_t k) {
  double rows = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (std::isinf(other[i].shape) && std::isfinite(other[i].log)) return true;  // A shared class.
    rows += other[i].log >= own[i].log ? 1 : 0;
  }
  return rows > std::min(static_cast<double>(k), kTouchingShare * static_cast<double>(own.size()));
}

}  // namespace

Densities::Densities(const Observations& data, std::size_t k)
    : Densities({data, {data.rows()}}, {data.name}, k) {}

Densities::Densities(const PooledSample& samples, std::vector<std::string> names, std::size_t k)
    : k_(k), names_(std::move(names)) {
  const bool is_alone = samples.sizes.size() == 1;
  std::vector<SortedColumn> columns =
      ranked_columns({&samples.data, 1}, is_alone ? kWithinSample : kAmongSamples);
  if (is_alone && columns.size() == 1 && is_categorical(columns[0])) columns[0].is_class = true;

  measures_.resize(columns.size());
  const Nanoseconds cost = 30 * static_cast<double>(columns.size() * samples.data.rows());
  parallel_for(columns.size(), cost,
               [&](std::size_t j) { measures_[j] = BaseMeasure(columns[j], k); });
  for (const BaseMeasure& measure : measures_) log_unit_ += measure.log_unit;
  for (const std::size_t size : samples.sizes) starts_.push_back(starts_.back() + size);
  if (std::ranges::all_of(columns, &SortedColumn::is_class)) {
    cells_ = Cells(samples.data.rows());
    for (const SortedColumn& column : columns) cells_.divide(column.groups.of_row, column.levels());
    return;
  }
  columns.clear();

  for (std::size_t s = 0; s < samples.sizes.size(); ++s) {
    require_neighbours(k, samples.sizes[s], names_[s]);
    std::vector<Axis> axes;
    for (const BaseMeasure& measure : measures_) {
      axes.push_back({{values(measure, s).begin(), values(measure, s).end()}, measure.axis.cap});
    }
    trees_.emplace_back(axes_of(axes));
  }
}

std::span<const double> Densities::values(const BaseMeasure& measure, std::size_t sample) const {
  return std::span(measure.axis.values)
      .subspan(starts_[sample], starts_[sample + 1] - starts_[sample]);
}

void Densities::require_density() const {
  for (const BaseMeasure& measure : measures_) {
    if (!measure.singular_value) continue;
    reject("the value ", *measure.singular_value, " comes many times amid continuous values in ",
           names_[0], names_.size() > 1 ? " or the other samples" : "",
           ", so there is no density and this quantity has no meaning; treat those rows apart");
  }
}

bool Densities::is_all_classes(std::size_t row) const {
  return std::ranges::all_of(
      measures_, [&](const BaseMeasure& each) { return each.axis.values[row] > kApart; });
}

Estimate Densities::in_ball(std::size_t row, double radius, BallCount others, double rows) const {
  double log_volume = log_unit_;
  double inner = 1;
  for (const BaseMeasure& measure : measures_) {
    const auto [open, closed] = measure.lengths(measure.axis.values[row], radius);
    log_volume += std::log(closed);
    inner *= open / closed;
  }
  const auto k = static_cast<std::uint32_t>(k_);
  const Estimate closed{digamma_of_count(k) - std::log(rows) - log_volume, 1.0 * k};
  if (inner == 1) return closed;
  return across_ties(closed, {inner, 1.0 * (k - others.inside), 1.0 * others.on_surface()});
}

/// From the share of the rows that are in this one's class.
Estimate Densities::in_class(std::size_t row, double share) const {
  double log_volume = log_unit_;
  for (const BaseMeasure& measure : measures_) {
    const double at = measure.axis.values[row];
    log_volume += at > kApart ? std::log(measure.lengths(at, 0).closed) : kNormalEntropy;
  }
  return {std::log(share) - log_volume};
}

Estimates Densities::by_counting(std::size_t law, std::size_t sample) const {
  std::vector<double> counts(cells_.sizes.size());
  for (std::size_t row = starts_[law]; row < starts_[law + 1]; ++row) ++counts[cells_.of_row[row]];
  const auto n = static_cast<double>(starts_[law + 1] - starts_[law]);
  const Estimates of_cell = estimate_rows(counts.size(), [&](std::size_t cell) {
    return in_class(cells_.members[cell], counts[cell] / n);
  });
  return estimate_rows(starts_[sample + 1] - starts_[sample],
                       [&](std::size_t i) { return of_cell[cells_.of_row[starts_[sample] + i]]; });
}

Estimates Densities::at(std::size_t law, std::size_t sample) const {
  if (trees_.empty()) return by_counting(law, sample);
  const std::uint32_t itself = law == sample ? 1 : 0;
  const std::size_t size = trees_[law].rows();
  const Balls balls = trees_[law].nearest(trees_[sample], std::min(k_ + itself, size));
  const auto n = static_cast<double>(size);
  std::atomic<std::size_t> guessed = 0;
  Estimates estimates = estimate_rows(balls.radii.size(), [&](std::size_t i) {
    const std::size_t row = starts_[sample] + i;
    const double radius = balls.radii[i];
    const auto [inside, closed] = balls.counts[i];
    if (is_all_classes(row)) return in_class(row, (radius == 0 ? closed : inside) / n);
    if (radius < kApart) {
      return in_ball(row, radius, {inside - std::min(inside, itself), closed - itself}, n - itself);
    }
    if (inside > 0) ++guessed;
    return in_class(row, inside / n);
  });
  if (static_cast<double>(guessed) > kMostGuessed * static_cast<double>(estimates.size())) {
    reject(guessed.load(), " rows of ", names_[sample], " share their labels with fewer than ", k_,
           " other rows of ", names_[law], ", which is too few for a density of the other columns",
           "; leave out a column of labels, merge rare ones, or lower ", Option{"k"});
  }
  if (law != sample) clear_beyond_support(law, sample, estimates);
  return estimates;
}

/// Neighbours are found however far away they are, so alone they never give a density of 0.
void Densities::clear_beyond_support(std::size_t law, std::size_t sample,
                                     Estimates& estimates) const {
  for (const BaseMeasure& measure : measures_) {
    const std::pair<double, double> bounds = support_of(values(measure, law));
    const auto is_beyond = [&](double at) {
      return at < kApart && (at < bounds.first || at > bounds.second);
    };
    const std::span<const double> queries = values(measure, sample);
    if (std::cmp_less_equal(std::ranges::count_if(queries, is_beyond), k_)) continue;
    for (std::size_t i = 0; i < queries.size(); ++i) {
      if (is_beyond(queries[i])) estimates[i] = {-kUnbounded};
    }
  }
}

DensityPair::DensityPair(const Densities& densities, std::size_t first, std::size_t second)
    : densities_(&densities),
      samples_{first, second},
      at_rows_{std::make_shared<AtRows>(), std::make_shared<AtRows>()} {}

DensityPair DensityPair::swapped() const {
  DensityPair other = *this;
  std::swap(other.samples_[0], other.samples_[1]);
  std::swap(other.at_rows_[0], other.at_rows_[1]);
  return other;
}

const DensityPair::AtRows& DensityPair::at_first() const {
  const auto search_finds_overlap = [&](std::size_t s) {
    AtRows& at = *at_rows_[s];
    if (at.own.empty()) {
      at = {densities_->at(samples_[s], samples_[s]), densities_->at(samples_[1 - s], samples_[s])};
    }
    return overlaps(at.own, at.other, densities_->k());
  };
  if (at_rows_[0]->own.empty() && !search_finds_overlap(0) && !search_finds_overlap(1)) {
    for (const auto& at : at_rows_) std::ranges::fill(at->other, Estimate{-kUnbounded});
  }
  return *at_rows_[0];
}

}  // namespace perpend::detail
