#pragma once

#include <span>

#include "numeric/matrix.hpp"

namespace perpend::detail {

/// The solution of `moments` w = b for each row b of `sides`, by Cholesky's method. A regressor
/// gets weight 0 if those before it leave next to nothing of its sum of squares, `squares`.
Matrix solve_normal_equations(const Matrix& moments, Matrix sides, std::span<const double> squares);

/// The weights of the rows of `regressors` that come closest to `target`.
Matrix least_squares(const Matrix& regressors, std::span<const double> target);

}  // namespace perpend::detail
