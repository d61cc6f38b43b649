// Entrywise products of smooth Gram matrices, through their features. All are exact to rounding,
// and linear in n for given ranks. They give up where a rank is too high to beat the given time.
#pragma once

#include <optional>

#include "engine/margins.hpp"
#include "engine/model.hpp"

namespace perpend::detail {

/// The biased statistic of three matrices, or null. If they are `centred` first, it is their
/// Lancaster interaction. Several of them may belong to one variable.
StatisticPtr triple_statistic(const KernelModel& model, bool centred, const Workload& workload,
                              Nanoseconds to_beat);

struct CentredProduct {
  std::vector<Margins> margins;  ///< Of the two matrices as they were.
  std::vector<double> row_sums;  ///< Off the diagonal, of their product once they are U-centred.
};

std::optional<CentredProduct> centred_product(const std::vector<GramPtr>& two, Nanoseconds to_beat);

}  // namespace perpend::detail
