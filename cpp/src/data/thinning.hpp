// Copies of rows whose values also repeat by chance, as rounded numbers, counts and labels do. No
// one row can be called a copy there. But it can show that there are copies, and how many; and
// keeping the same share of every value then undoes them, and leaves the rows' law as it was.
#pragma once

#include <span>

#include "data/grid.hpp"

namespace perpend::detail {

/// How the values of one variable repeat.
struct Repeats {
  explicit Repeats(const Observations& data);

  GridGroups groups;
  bool is_label;
  double chance;          ///< That two rows are equal.
  double changes;         ///< The share of rows that differ from the one before.
  std::uint32_t divisor;  ///< The greatest that all the counts have in common.
  double dispersion;
};

/// Rows that are as good as independent, if the variables show copies; otherwise none.
Order thinned_rows(std::span<const Repeats* const> variables);
Order thinned_rows(const PairedSample& sample);

}  // namespace perpend::detail
