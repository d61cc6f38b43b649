#include "series/detection.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>

#include "numeric/sums.hpp"
#include "runtime/parallel.hpp"
#include "series/autocorrelation.hpp"

namespace perpend::detail {
namespace {

/// Fewer rows have too few shifts for a p-value of 0.05.
constexpr std::size_t kFewestRows = 24;
constexpr std::size_t kMostRows = 2048;
/// A variance that is larger by this share takes a level of 5% to 6%.
constexpr double kHarmlessInflation = 0.1;
/// A table sorted by a column that is not at hand shows a trend of this degree, or so many steps.
/// Freer fits would also take the memory out of a slow series under noise.
constexpr std::size_t kTrendDegree = 3;
constexpr std::size_t kSteps = 3;
/// Another column has the same steps if its own explain this share as much. Noise misplaces them.
constexpr double kSharedSteps = 0.85;
/// A curve that is traced in order, such as a ring, needs a higher degree, but leaves little.
constexpr std::size_t kCurveDegree = 9;
constexpr double kLeftByNoisyCurve = 0.2;
constexpr double kLeftByExactCurve = 1e-5;
/// What a fit leaves has no memory if its standard score is below this, as 49 in 50 are.
constexpr double kWhite = 2;
/// The variance of so many rows is more than a trend, or steps placed at will, explain by chance. A
/// fit that explains less cannot be why the rows are autocorrelated.
constexpr double kTrendByChance = 25;
constexpr double kStepsByChance = 60;
/// A slow series wanders on every scale, so a fit of its widest bends leaves narrower ones, up to
/// this degree, with over this share of what the fit explains.
constexpr std::size_t kBendDegree = 12;
constexpr double kLeftByWandering = 0.1;
constexpr std::size_t kLeastGroup = 4;
constexpr Nanoseconds kCostOfValue = 30;

/// Evenly spaced rows of one or more samples, and where those of each sample begin and end.
struct Subsample {
  Order rows{};
  Order bounds{0};
};

/// The first rows show a short memory. If there are many more, rows from all over show a long one.
std::vector<std::size_t> strides_for(std::size_t rows) {
  return rows < 4 * kMostRows ? std::vector<std::size_t>{1}
                              : std::vector<std::size_t>{rows / kMostRows, 1};
}

Subsample subsample_of(std::span<const std::size_t> sizes, std::size_t stride) {
  Subsample subsample;
  std::size_t first = 0;
  for (const std::size_t size : sizes) {
    const std::size_t count = std::min(size / stride, stride > 1 ? size : kMostRows / sizes.size());
    for (std::size_t k = 0; k < count; ++k) subsample.rows.push_back(first + k * stride);
    if (count > 0) subsample.bounds.push_back(subsample.rows.size());
    first += size;
  }
  return subsample;
}

/// If no value comes back once it has ended, where each run of one value begins and ends.
Order runs_of(const Series& series) {
  std::set<double> seen;
  Order bounds;
  for (std::uint32_t i = 0; i < series.size(); ++i) {
    if (i > 0 && series[i] == series[i - 1]) continue;
    if (!seen.insert(series[i]).second || seen.size() * kLeastGroup > series.size()) return {};
    bounds.push_back(i);
  }
  if (bounds.size() < 2) return {};
  bounds.push_back(series.size());
  return bounds;
}

/// Whether it goes one way, but for starting afresh now and then.
bool is_sorted(const Series& series) {
  // The fewest moves the usual way, and the fewest rows, for each fresh start.
  constexpr std::size_t kMovesPerRestart = 10;
  constexpr std::size_t kRowsPerRestart = 100;
  std::array<std::size_t, 2> moves{};
  for (std::size_t i = 1; i < series.size(); ++i) {
    if (series[i] != series[i - 1]) ++moves[series[i] > series[i - 1] ? 1 : 0];
  }
  const auto [fewer, more] = std::minmax(moves[0], moves[1]);
  return more > 0 && kMovesPerRestart * fewer <= more && kRowsPerRestart * fewer <= series.size();
}

using Fit = std::function<void(Series&)>;

/// Whether a fit leaves no memory, in the level or in the spread, and at most a share of the
/// variance.
bool explains(const Fit& fit, Series series, double by_chance, double left = 1) {
  const double before = variance(series);
  fit(series);
  const double after = variance(series);
  if (after <= kLeftByExactCurve * before) return true;
  const double explained = (before - after) * static_cast<double>(series.size());
  if (after > left * before || explained < by_chance * after) return false;
  std::array<Series, 2> rest = level_and_spread(series);
  if (by_chance > 0 && sum(remove_polynomial(series, kBendDegree)) > kLeftByWandering * explained)
    return false;
  return std::ranges::all_of(rest, [&](Series& each) {
    fit(each);
    const Autocorrelation memory(each);
    return memory.persistence() < kWhite && !memory.is_significant(2);
  });
}

/// The rows of each sample.
std::vector<Series> split(const Series& series, const Order& bounds) {
  std::vector<Series> parts;
  for (std::size_t k = 0; k + 1 < bounds.size(); ++k) {
    parts.emplace_back(series.begin() + bounds[k], series.begin() + bounds[k + 1]);
  }
  return parts;
}

/// Whether the memory of a column is that of rows sorted or grouped by something else. A series
/// may have steps too, so where there are `others`, those of one of them must do nearly as well.
bool follows_order(Series series, const Order& samples, const std::vector<Series>& others = {}) {
  const auto in_each_sample = [&](auto fit) {
    return [=, &samples](Series& all) {
      auto out = all.begin();
      for (Series& part : split(all, samples)) {
        fit(part);
        out = std::ranges::copy(part, out).out;
      }
    };
  };
  const auto polynomial = [&](std::size_t degree) {
    return in_each_sample([=](Series& part) { remove_polynomial(part, degree); });
  };
  const auto steps =
      in_each_sample([](Series& part) { remove_levels(part, best_steps(part, kSteps)); });
  remove_levels(series, samples);
  const auto count = static_cast<double>(samples.size() - 1);
  const auto explained_by_steps_of = [&](const Series& leader) {
    Series rest = series;
    remove_levels(rest, best_steps(leader, kSteps));
    return variance(series) - variance(rest);
  };
  const auto shares_steps = [&](const Series& other) {
    return explained_by_steps_of(other) >= kSharedSteps * explained_by_steps_of(series);
  };
  return explains(polynomial(kTrendDegree), series, count * kTrendByChance) ||
         (explains(steps, series, count * kStepsByChance) &&
          (others.empty() || std::ranges::any_of(others, shares_steps))) ||
         explains(polynomial(kCurveDegree), series, 0, kLeftByNoisyCurve);
}

/// The columns of a variable, and the autocorrelations of the level and the spread of each.
struct Memory {
  Memory() = default;
  Memory(const Observations& data, const Subsample& subsample) : labels(data.numeric.empty()) {
    for (const std::size_t c : judged_columns(data)) {
      for (Series& each :
           level_and_spread(columns.emplace_back(series_of(data, c, subsample.rows)))) {
        remove_levels(each, subsample.bounds);
        found.emplace_back(each);
      }
    }
  }

  /// Those that are significant, in columns whose order does not account for them.
  [[nodiscard]] std::vector<Autocorrelation> unexplained(
      const std::function<bool(const Series&)>& is_explained) const {
    std::vector<Autocorrelation> kept;
    for (std::size_t k = 0; k < found.size(); ++k) {
      if (found[k].is_significant(found.size()) && !is_explained(columns[k / 2]))
        kept.push_back(found[k]);
    }
    return kept;
  }

  bool labels = false;
  std::vector<Series> columns;
  std::vector<Autocorrelation> found;
};

/// Whether the rows are sorted or grouped by `key`. Numbers in runs may also be a price that seldom
/// moves, so they count as groups only if `other` has no memory within them.
bool orders(const Memory& key, const Memory& other) {
  return std::ranges::any_of(key.columns, [&](const Series& column) {
    if (is_sorted(column)) return true;
    const Order runs = runs_of(column);
    if (runs.empty()) return false;
    return key.labels ||
           other
               .unexplained([&](const Series& each) {
                 return explains([&](Series& rest) { remove_levels(rest, runs); }, each, 0);
               })
               .empty();
  });
}

bool inflate(const std::vector<Autocorrelation>& some, const Memory& other) {
  return std::ranges::any_of(some, [&](const Autocorrelation& a) {
    return std::ranges::any_of(
        other.found, [&](const Autocorrelation& b) { return a.inflation(b) > kHarmlessInflation; });
  });
}

}  // namespace

bool are_series(const PairedSample& sample) {
  const std::size_t n = sample[0].rows();
  if (n < kFewestRows) return false;
  for (const std::size_t stride : strides_for(n)) {
    const Subsample subsample = subsample_of(std::array{n}, stride);
    std::vector<Memory> memories(sample.size());
    const std::size_t values = subsample.rows.size() * judged_columns(sample[0]).size();
    parallel_for(sample.size(), kCostOfValue * static_cast<double>(values * sample.size()),
                 [&](std::size_t m) { memories[m] = Memory(sample[m], subsample); });
    for (const Memory& x : memories) {
      for (const Memory& y : memories) {
        if (&x == &y) continue;
        const std::vector<Autocorrelation> own = x.unexplained(
            [&](const Series& each) { return follows_order(each, subsample.bounds, y.columns); });
        if (inflate(own, y) && !orders(x, y) && !orders(y, x)) return true;
      }
    }
  }
  return false;
}

bool has_memory(const Observations& data) {
  return data.rows() >= kFewestRows &&
         std::ranges::any_of(strides_for(data.rows()), [&](std::size_t stride) {
           const Memory memory(data, subsample_of(std::array{data.rows()}, stride));
           return !memory.unexplained([](const Series& /*column*/) { return false; }).empty();
         });
}

double autocorrelation_time(const Observations& pooled, std::span<const std::size_t> sizes) {
  double longest = 1;
  for (const std::size_t stride : strides_for(pooled.rows())) {
    const Subsample subsample = subsample_of(sizes, stride);
    if (subsample.rows.size() < kFewestRows) continue;
    const Memory memory(pooled, subsample);
    const std::vector<Autocorrelation> own = memory.unexplained(
        [&](const Series& each) { return follows_order(each, subsample.bounds); });
    const auto sorts_every_sample = [&](const Series& each) {
      return std::ranges::all_of(split(each, subsample.bounds), is_sorted);
    };
    if (own.empty() || std::ranges::any_of(memory.columns, sorts_every_sample)) continue;
    for (const Autocorrelation& each : own) {
      if (each.time() > 1 + kHarmlessInflation)
        longest = std::max(longest, static_cast<double>(stride) * (each.time() - 1) + 1);
    }
  }
  return longest;
}

}  // namespace perpend::detail
