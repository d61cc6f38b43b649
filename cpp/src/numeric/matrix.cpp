#include "numeric/matrix.hpp"

#include <algorithm>

#include "numeric/sums.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail {
namespace {

Nanoseconds product_cost(std::size_t rows, std::size_t columns, std::size_t depth) {
  return 0.06 * static_cast<double>(round_up(rows, 4) * columns * depth);
}

}  // namespace

Matrix operator*(const Matrix& a, const Matrix& b) {
  constexpr std::size_t kColumns = 480;  // Whole blocks of the product at every vector width.
  constexpr std::size_t kRows = 96;      // With so many, a block of it stays in cache.
  Matrix out(a.rows(), b.columns());
  const Nanoseconds cost = product_cost(a.rows(), b.columns(), b.rows());
  const std::size_t across = ceil_div(b.columns(), kColumns);
  parallel_for(across * ceil_div(a.rows(), kRows), cost, [&](std::size_t part) {
    const std::size_t top = part / across * kRows;
    const std::size_t first = part % across * kColumns;
    simd::table().combine_rows({a[top].data(), a.stride(), std::min(kRows, a.rows() - top)},
                               b.from(first), std::min(kColumns, b.columns() - first),
                               out[top].data() + first, out.stride());
  });
  return out;
}

Matrix inner_products(const Matrix& a, const Matrix& b) {
  constexpr std::size_t kRows = 48;
  const bool is_symmetric = &a == &b;  // Then only the blocks from the diagonal down are computed.
  Matrix out(a.rows(), b.rows());
  const Nanoseconds cost = product_cost(a.rows(), b.rows(), a.columns());
  parallel_for(ceil_div(b.rows(), kRows), cost, [&](std::size_t part) {
    const std::size_t first = part * kRows;
    const std::size_t top = is_symmetric ? first : 0;
    const simd::Rows some{b[first].data(), b.stride(), std::min(kRows, b.rows() - first)};
    simd::table().add_inner_products({a[top].data(), a.stride(), a.rows() - top}, some, a.columns(),
                                     out[top].data() + first, out.stride());
    for (std::size_t i = first + some.count; is_symmetric && i < a.rows(); ++i) {
      for (std::size_t j = first; j < first + some.count; ++j) out[j][i] = out[i][j];
    }
  });
  return out;
}

Matrix arranged(const Matrix& matrix, const Order& columns) {
  if (columns.empty()) return matrix;
  Matrix out(matrix.rows(), columns.size());
  for (std::size_t i = 0; i < out.rows(); ++i) {
    std::ranges::transform(columns, out[i].begin(), [row = matrix[i]](auto j) { return row[j]; });
  }
  return out;
}

void centre_rows(Matrix& matrix) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    const double centre = mean(matrix[i]);
    for (double& value : matrix[i]) value -= centre;
  }
}

double squared_norm(const Matrix& matrix) {
  return sum_over(matrix.rows(), [&](std::size_t i) { return dot(matrix[i], matrix[i]); });
}

}  // namespace perpend::detail
