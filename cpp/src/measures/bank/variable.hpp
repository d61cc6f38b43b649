// The columns of one variable in the bank's question, and what is settled about them before any
// rows are ranked. Batches of rows share it, so that their sums add up.
#pragma once

#include <optional>
#include <vector>

#include "data/sample.hpp"
#include "numeric/random.hpp"

namespace perpend::detail {

struct BankColumn {
  const Observations* data;
  std::size_t index;
  /// The commonest labels, which get a feature each. None for numbers, unless they take two values.
  std::vector<double> labels{};
  bool has_rare_labels = false;  ///< Whether there are others.
  double weight = 1;             ///< In the distance between two rows.
  /// Its place among the columns that a result may name.
  std::optional<std::size_t> listed{};

  [[nodiscard]] bool is_numeric() const { return labels.empty(); }
};

using BankVariable = std::vector<BankColumn>;

/// How many labels of each column get a feature. Against a few samples, far more can afford to.
std::size_t common_labels(const Observations& data, std::size_t samples);

/// The columns that vary, judged by some of the rows, or by all. It borrows the data.
BankVariable bank_variable(const Observations& data, const Order& fitted_on,
                           std::size_t most_labels, Random random);

/// The one column that numbers samples of the given sizes.
BankVariable sample_indicator(const Observations& numbers, const std::vector<std::size_t>& sizes);

/// The leading principal coordinates of a precomputed matrix.
Observations coordinates_of(const Observations& matrix, Random random);
/// Makes the columns of those count in distances as much as they do in the matrix.
void weigh_by_spread(BankVariable& coordinates);

}  // namespace perpend::detail
