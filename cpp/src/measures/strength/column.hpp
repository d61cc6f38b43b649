// A column as the strength sees it: something to explain, and something to explain others by.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "measures/strength/chance.hpp"
#include "numeric/order.hpp"

namespace perpend::detail {

/// A partition of the sorted rows into cells. As a predictor, it gives each row its cell's mean.
struct Binning {
  Order ends;                   ///< How many rows are in each cell and those before it.
  std::vector<double> weights;  ///< One over each cell's size.
  Projection projection;
};

struct ScoredColumn {
  /// From each row's group of equal values, and the groups' sizes in increasing order of value.
  /// Groups may be empty, but there must be at least 4 rows.
  ScoredColumn(Order group, Order sizes, bool is_label);

  [[nodiscard]] std::size_t rows() const { return group.size(); }
  [[nodiscard]] bool varies() const { return sizes.size() > 1; }
  /// Numbers are, and so are two labels, since either order of them will do.
  [[nodiscard]] bool is_ordered() const { return !score.empty(); }
  [[nodiscard]] bool has_spread() const { return is_ordered() && sizes.size() > 2; }

  Order group;  ///< Of each row. None is empty.
  Order sizes;
  Order sorted;  ///< The rows, group by group.
  /// If ordered, how many rows lie below each row less how many lie above: twice its centred rank.
  std::vector<std::int32_t> score;

  Response level;         ///< The scores, or the labels' indicators.
  Response spread;        ///< The scores' absolute values: how far out a row lies.
  double spread_sum = 0;  ///< Their sum.

  Projection trend;  ///< On the scores.
  /// The labels; or 3, 9, 27 and so on equal spans of rank, down to about 2 rows each.
  std::vector<Binning> binnings;
};

/// The rows of the first group, then those of the second, and so on.
Order rows_by_group(const Order& group, const Order& sizes);

/// Which of an odd number of equal spans of rank holds a score, counting from the middle one.
/// Rounding is towards the middle, so that a column's sign does not matter.
inline int span_of(double score, double spans, double n) {
  return static_cast<int>((spans * score + std::copysign(n - 0.5, score)) * (0.5 / n));
}

}  // namespace perpend::detail
