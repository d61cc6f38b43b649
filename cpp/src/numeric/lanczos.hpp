#pragma once

#include "numeric/matrix.hpp"

namespace perpend::detail {

struct Eigenpair {
  double value;
  Matrix vector;  ///< One row.
};

/// The largest eigenvalue of a symmetric matrix, which must not be negative, to at least 11 digits.
/// Lanczos's method takes a few dozen products with a vector.
Eigenpair largest_eigenpair(const Matrix& symmetric);

}  // namespace perpend::detail
