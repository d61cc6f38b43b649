// The functions of a row whose correlations the bank looks at.
#pragma once

#include <array>
#include <vector>

#include "measures/bank/variable.hpp"

namespace perpend::detail {

/// A family of functions of one column. Each has mean 0 and variance 1.
enum class Curve {
  trend,    ///< The normal score of the rank. For labels, the indicator of each common one.
  value,    ///< The number itself.
  spread,   ///< The size of the normal score.
  outlier,  ///< 0 but for the few most extreme rows at either end, and larger the further out.
  square,   ///< Of the standardised number.
  wave,     ///< cos(k pi u) of the rank u, for k = 1, 2, ...; with ties, made orthogonal again.
};

struct Factor {
  std::size_t column;
  Curve curve;
  std::size_t order = 0;  ///< Within the family.
};

/// A feature: the sum of some factors, or their product, scaled to a variance of `weight`.
struct Recipe {
  std::vector<Factor> factors;
  bool multiplies = false;
  double weight = 1;
};

/// Features in groups of equal size. A group is all that is asked of one column, or pair of them.
struct GroupedBasis {
  std::vector<Recipe> features{};
  std::size_t group = 1;

  [[nodiscard]] std::size_t groups() const { return features.size() / group; }
};

enum BasisKind : std::uint8_t {
  kTrends,
  kValues,
  kSpreads,
  kOutliers,
  kDepth,      ///< How far a row lies from the centre.
  kSlowWaves,  ///< Few enough to meet those of the other variable.
  kFastWaves,
  kProducts,  ///< Of two columns' trends.
  kPatterns,  ///< The products of two columns' waves.
  kBasisKinds
};

using Bases = std::array<GroupedBasis, kBasisKinds>;

/// As many features as so many rows can afford against the other variable. A basis may be empty.
Bases bases_of(const BankVariable& own, const BankVariable& other, std::size_t rows);

/// Whether the variables are so wide that several columns must add up to one feature.
bool shares_features(const BankVariable& x, const BankVariable& y);

}  // namespace perpend::detail
