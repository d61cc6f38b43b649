// What several columns can explain together, and none alone.
#pragma once

#include <span>
#include <vector>

#include "measures/strength/column.hpp"
#include "numeric/matrix.hpp"

namespace perpend::detail {

ScoredColumn scored_column(std::span<const double> values, bool is_label);

/// Columns made of the others: how far out a row lies in all of them, which sees a change of scale;
/// and its cell in grids of them, which sees interactions.
std::vector<ScoredColumn> derived_columns(std::span<const ScoredColumn> columns);

/// Linear regression on the leading principal components of the columns' scores and indicators.
class ComponentRegression {
 public:
  ComponentRegression() = default;
  explicit ComponentRegression(std::span<const ScoredColumn> columns);

  /// Offers the fits of `y` by 1, 3, 9 and so on of them, and by all.
  void fit(const ScoredColumn& y, BestFit& best) const;

 private:
  Matrix components_;  ///< Orthonormal rows.
  std::vector<std::pair<std::size_t, Projection>> nested_fits_;
};

}  // namespace perpend::detail
