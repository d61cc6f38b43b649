#include "numeric/triangular.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numeric/sums.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail {
namespace {

/// So many rows at a time take what they owe to the rows above from one product of matrices.
constexpr std::size_t kRowsAtOnce = 16;

/// Finishes row k, which owes nothing to the rows above `first`.
void finish_row(Matrix& rows, std::size_t first, std::size_t k, double floor) {
  const std::span<double> row = rows[k].subspan(k);
  for (std::size_t above = first; above < k; ++above) {
    const double* other = &rows[above][k];
    const double weight = other[0];
    for (std::size_t j = 0; j < row.size(); ++j) row[j] -= weight * other[j];
  }
  const double scale = row[0] > std::max(floor, 0.0) ? 1 / std::sqrt(row[0]) : 0;
  for (double& entry : row) entry *= scale;
  std::ranges::fill(rows[k].first(k), 0);
}

}  // namespace

Matrix triangulated(Matrix rows, std::span<const double> floors) {
  Matrix weights(kRowsAtOnce, rows.rows());
  Matrix owed(kRowsAtOnce, rows.columns());
  for (std::size_t first = 0; first < rows.rows(); first += kRowsAtOnce) {
    if (first % 64 == 64 - kRowsAtOnce) checkpoint();
    const std::size_t count = std::min(kRowsAtOnce, rows.rows() - first);
    const std::size_t width = rows.columns() - first;
    for (std::size_t above = 0; above < first; ++above) {
      for (std::size_t i = 0; i < count; ++i) weights[i][above] = rows[above][first + i];
    }
    simd::table().combine_rows({weights[0].data(), weights.stride(), count},
                               {&rows[0][first], rows.stride(), first}, width, owed[0].data(),
                               owed.stride());
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<double> row = rows[first + i].subspan(first);
      std::ranges::transform(row, owed[i], row.begin(), std::minus());
      finish_row(rows, first, first + i, floors[first + i]);
    }
  }
  return rows;
}

double log_det_of_one_plus(const Matrix& symmetric) {
  constexpr double kRounding = 0x1p-53;
  const std::size_t n = symmetric.rows();
  Matrix factor = symmetric;
  std::vector<double> excess(n);  // Of each squared pivot over 1.
  for (std::size_t k = 0; k < n; ++k) {
    excess[k] = symmetric[k][k];
    factor[k][k] += 1;
  }
  factor = triangulated(std::move(factor), std::vector(n, kRounding));
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t j = k + 1; j < n; ++j) excess[j] -= factor[k][j] * factor[k][j];
  }
  return sum_over(n, [&](std::size_t k) { return std::log1p(std::max(excess[k], kRounding - 1)); });
}

}  // namespace perpend::detail
