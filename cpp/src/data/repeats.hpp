#pragma once

#include "data/sample.hpp"
#include "numeric/ranks.hpp"

namespace perpend::detail {

/// The rows to keep if whole rows were copied, as by a join or a bootstrap; empty if none were.
///
/// Copies are told from chance by a column of continuous numbers, or by several columns that are as
/// fine together, whose equal values nearly always come with equal values in every other column.
/// For coarser rows, see `thinned_rows`.
Order rows_without_copies(const PairedSample& sample);

/// The first of each group of equal rows. A common outcome is thinned only as much as the rest.
Order first_of_each(const Groups& equal);

/// Whether one column of numbers shows that the rows with equal keys are copies.
bool shows_copies(const Observations& column, const std::vector<double>& keys);

/// False if it is plain that hardly any two rows are equal.
bool may_have_copies(const PairedSample& sample);

/// A number for each row, which only rows that are equal in every variable share.
std::vector<double> row_keys(const PairedSample& sample);

}  // namespace perpend::detail
