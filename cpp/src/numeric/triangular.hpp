// Cholesky's method for dense matrices.
#pragma once

#include <span>

#include "numeric/matrix.hpp"

namespace perpend::detail {

/// Takes [A | X] to [U | U'^-1 X], where A = U' U is given by its upper triangle and X may have any
/// number of columns. A row whose squared pivot is no more than its floor becomes zero, which
/// leaves it out.
Matrix triangulated(Matrix rows, std::span<const double> floors);

/// log det(I + A), given A's upper triangle, with all its digits however small A is. Where I + A is
/// singular, each missing pivot counts as a rounding error.
double log_det_of_one_plus(const Matrix& symmetric);

}  // namespace perpend::detail
