#include "measures/bank/basis.hpp"

#include <algorithm>
#include <cmath>

namespace perpend::detail {
namespace {

/// The most pairs of trends, which take 8 kB each under a thousand shifts.
constexpr std::size_t kMostPairs = 128 * 128;
/// Past so many pairs of columns, only trends and spreads are compared.
constexpr std::size_t kManyPairs = 64 * 64;
/// The fast waves of a column, and those of a variable. Each costs an FFT of all the rows.
constexpr std::size_t kFastest = 32;
constexpr std::size_t kMostWaves = 96;
constexpr std::size_t kSlowest = 8;
/// Fewer waves would see no more than trends and spreads do.
constexpr std::size_t kFewestWaves = 3;
/// A wave needs so many rows in each half cycle.
constexpr std::size_t kRowsPerWave = 4;
/// The share of its band at which a wave's weight has fallen to 1 / e.
constexpr double kTaper = 0.75;

/// How many correlations a basis that is optional may add. Few rows must not take long.
std::size_t allowance(std::size_t rows) {
  constexpr std::size_t kAlways = 280;
  constexpr std::size_t kRowsForEachMore = 3;
  constexpr std::size_t kMost = 900;
  return std::min(kAlways + rows / kRowsForEachMore, kMost);
}

std::size_t whole_root(std::size_t value) {
  return static_cast<std::size_t>(std::sqrt(static_cast<double>(value)));
}

std::vector<Factor> trends_of(const BankVariable& variable) {
  std::vector<Factor> factors;
  for (std::size_t c = 0; c < variable.size(); ++c) {
    for (std::size_t k = 0; k < std::max<std::size_t>(variable[c].labels.size(), 1); ++k) {
      factors.push_back({c, Curve::trend, k});
    }
  }
  return factors;
}

std::vector<Factor> on_numbers(const BankVariable& variable, Curve curve) {
  std::vector<Factor> factors;
  for (std::size_t c = 0; c < variable.size(); ++c) {
    if (variable[c].is_numeric()) factors.push_back({c, curve});
  }
  return factors;
}

/// How many trends fit against so many of the other variable.
std::size_t room_against(std::size_t other) {
  return kMostPairs / std::min(other, whole_root(kMostPairs));
}

/// A feature for each factor, or else for the sums of factors that take turns at `room` features.
GroupedBasis dealt(const std::vector<Factor>& factors, std::size_t room) {
  GroupedBasis basis{std::vector<Recipe>(std::min(factors.size(), room))};
  for (std::size_t k = 0; k < factors.size(); ++k) {
    basis.features[k % room].factors.push_back(factors[k]);
  }
  return basis;
}

double taper(std::size_t order, std::size_t count) {
  const double band = kTaper * static_cast<double>(count);
  return std::exp(-static_cast<double>(order * (order + 2)) / (band * band));
}

GroupedBasis waves_of(const BankVariable& variable, std::size_t count) {
  if (count < kFewestWaves) return {};
  GroupedBasis basis{.group = count};
  for (const Factor& factor : on_numbers(variable, Curve::wave)) {
    for (std::size_t k = 0; k < count; ++k) {
      basis.features.push_back({{{factor.column, Curve::wave, k}}, false, taper(k, count)});
    }
  }
  return basis;
}

/// For each pair of factors from different columns, the products of their first `count` orders.
/// None, if that makes more than `most`.
GroupedBasis products_of(const std::vector<Factor>& factors, std::size_t count, std::size_t most) {
  GroupedBasis basis{.group = count * count};
  for (const Factor& a : factors) {
    for (const Factor& b : factors) {
      for (std::size_t k = 0; k < basis.group && a.column < b.column; ++k) {
        if (basis.features.size() == most) return {};
        basis.features.push_back(
            {{{a.column, a.curve, a.order + k / count}, {b.column, b.curve, b.order + k % count}},
             true,
             taper(k / count, count) * taper(k % count, count)});
      }
    }
  }
  return basis;
}

}  // namespace

Bases bases_of(const BankVariable& own, const BankVariable& other, std::size_t rows) {
  const std::vector<Factor> trends = trends_of(own);
  const std::size_t against = trends_of(other).size();
  const std::size_t numbers = on_numbers(own, Curve::value).size();
  // The other variable takes its half, unless it has nothing but trends.
  const std::size_t shares = std::ranges::any_of(other, &BankColumn::is_numeric) ? 2 : 1;
  const std::size_t each = allowance(rows) / shares / against;
  Bases bases;
  bases[kTrends] = dealt(trends, room_against(against));
  bases[kProducts] = products_of(trends, 1, each);
  if (numbers == 0) return bases;

  bases[kSpreads] = dealt(on_numbers(own, Curve::spread), room_against(against));
  bases[kDepth] = dealt(on_numbers(own, Curve::square), 1);
  const std::size_t room = std::min(own.size(), other.size()) > whole_root(kManyPairs)
                               ? whole_root(kManyPairs)
                               : room_against(against);
  bases[kValues] = dealt(on_numbers(own, Curve::value), room);
  bases[kOutliers] = dealt(on_numbers(own, Curve::outlier), room);

  const std::size_t resolved = rows / kRowsPerWave;
  const std::size_t fast = std::min({kFastest, resolved, std::min(each, kMostWaves) / numbers});
  const std::size_t slow = std::min({kSlowest, resolved, kMostWaves / numbers,
                                     whole_root(allowance(rows) / own.size() / against)});
  bases[kSlowWaves] = waves_of(own, slow);
  if (fast > slow && fast >= kSlowest) bases[kFastWaves] = waves_of(own, fast);
  if (numbers > 1) {
    const std::size_t most = std::min(each, 2 * kMostWaves);
    const std::size_t count = std::min(kSlowest, whole_root(most / (numbers * (numbers - 1) / 2)));
    if (count >= kFewestWaves) {
      bases[kPatterns] = products_of(on_numbers(own, Curve::wave), count, most);
    }
  }
  return bases;
}

bool shares_features(const BankVariable& x, const BankVariable& y) {
  return trends_of(x).size() * trends_of(y).size() > kMostPairs;
}

}  // namespace perpend::detail
