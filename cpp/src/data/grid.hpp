// The counts of rounded numbers, and how unevenly they run along the numbers' grid.
#pragma once

#include "data/sample.hpp"
#include "numeric/ranks.hpp"

namespace perpend::detail {

/// Rows grouped by value. The groups lie in lines, along which only one column of numbers changes.
struct GridGroups : Groups {
  std::vector<double> positions{};  ///< Of each group in that column; none if it has few values.
  Order lines{};                    ///< The number of each group's line.
  double step = 0;                  ///< Between neighbouring points of the column's grid.
};

/// A variable's equal rows, along the grid of its column with the most numbers.
GridGroups grid_groups_of(const Observations& data);

/// The rows grouped by both, along the grid of the inner one.
GridGroups nested(const Groups& outer, const GridGroups& inner);

/// The variance of a group's size about those of the groups beside it, over its mean. Independent
/// rows give 1, and rows that each come k times give k. Without a grid it is taken as 1.
double dispersion_of(const GridGroups& groups);

}  // namespace perpend::detail
