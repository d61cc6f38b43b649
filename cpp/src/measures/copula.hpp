// The checkerboard copula (Genest, Neslehova and Remillard 2014) spreads each row evenly over the
// ranks that it shares with its ties, so it needs no rule for breaking them.
#pragma once

#include <string>
#include <vector>

#include "data/sample.hpp"
#include "numeric/ranks.hpp"
#include "perpend/estimates.hpp"

namespace perpend::detail {

/// Each variable must be one numeric column, for the sake of `what`.
void require_ranks(const PairedSample& sample, const std::string& what);
/// The ranks of such variables.
std::vector<Groups> ranks_of(const PairedSample& sample, const std::string& what);

std::vector<double> copula_at(const std::vector<Groups>& ranks, const MatrixView& points);

}  // namespace perpend::detail
