// Hoeffding's Phi^2 of the checkerboard copula: its kernel, and its error.
#pragma once

#include <vector>

#include "data/sample.hpp"
#include "engine/margins.hpp"
#include "gram/gram.hpp"
#include "numeric/ranks.hpp"

namespace perpend::detail {

/// 1 over the squared distance between the copulas of equal and of independent variables.
double hoeffding_normalizer(std::size_t variables);

/// A constant would only dilute the others' dependence, so it is left out.
std::vector<Groups> varying_ranks(const PairedSample& sample);

/// J[i, j] = 1 - max(v_i, v_j) - [tied] w_i / 6, for the middle v and the width w of a row's span
/// of ranks.
GramPtr checkerboard_gram(const Groups& ranks);
Margins checkerboard_margins(const Groups& ranks);

/// The standard error under dependence. It takes n log n for two variables, and n^2 for more.
double hoeffding_error(const std::vector<Groups>& ranks);

}  // namespace perpend::detail
