// Copies of rows whose values also repeat by chance, as rounded numbers, counts and labels do. No
// one row can be called a copy there. But it can show that there are copies, and how many; and
// keeping the same share of every value then undoes them, and leaves the rows' law as it was.
#pragma once

#include <span>

#include "data/sample.hpp"
#include "numeric/ranks.hpp"

namespace perpend::detail {

/// Rows grouped by value. The groups lie in lines, along which only one column of numbers changes.
struct GridGroups : Groups {
  std::vector<double> positions{};  ///< Of each group in that column; none if it has few values.
  Order lines{};                    ///< The number of each group's line.
  double step = 0;                  ///< Between neighbouring points of the column's grid.
};

/// How the values of one variable repeat.
struct Repeats {
  explicit Repeats(const Observations& data);

  GridGroups groups;  ///< The grid is that of its column with the most numbers.
  bool is_label;
  double chance;          ///< That two rows are equal.
  double changes;         ///< The share of rows that differ from the one before.
  std::uint32_t divisor;  ///< The greatest that all the counts have in common.
  /// The variance of a value's count about those of the values beside it, over its mean.
  /// Independent rows give 1, and rows that each come k times give k.
  double dispersion;
};

/// Rows that are as good as independent, if the variables show copies; otherwise none.
Order thinned_rows(std::span<const Repeats* const> variables);
Order thinned_rows(const PairedSample& sample);

}  // namespace perpend::detail
