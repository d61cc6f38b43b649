#pragma once

#include "engine/margins.hpp"
#include "engine/model.hpp"
#include "features/low_rank.hpp"

namespace perpend::detail {

/// It takes the matrix's diagonal and row sums.
Margins margins_from(LowRank& factored);

/// The low-rank route for one statistic of two variables: exact to rounding, and linear in n for a
/// given rank. Null unless both kernels factor, and the whole workload then costs less than
/// `to_beat`.
StatisticPtr factored_statistic(const KernelModel& model, const Workload& workload,
                                Nanoseconds to_beat);

}  // namespace perpend::detail
