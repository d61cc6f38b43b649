#include "numeric/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numeric/random.hpp"
#include "numeric/rows.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// Of |v A - value v| to the value, which bounds its relative error. That is usually the square.
constexpr double kLargestResidual = 1e-11;

/// The matrix in the basis so far.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  ///< The last joins it to the next vector of the basis.

  /// By Newton's method on the characteristic polynomial, which from above never overshoots.
  [[nodiscard]] double largest_eigenvalue() const {
    double value = 0;  // Gershgorin's bound.
    for (std::size_t k = 0; k < diagonal.size(); ++k) {
      value = std::max(value, diagonal[k] + beside[k] + (k > 0 ? beside[k - 1] : 0));
    }
    for (;;) {
      // The polynomial is the product of the pivots of value I less the matrix.
      double log_slope = 0;
      double inverse = 0;
      double slope = 0;
      for (std::size_t k = 0; k < diagonal.size(); ++k) {
        const double joint = k > 0 ? beside[k - 1] * beside[k - 1] * inverse : 0;
        const double pivot = value - diagonal[k] - joint;
        if (!(pivot > 0)) return value;
        slope = 1 + joint * inverse * slope;
        inverse = 1 / pivot;
        log_slope += slope * inverse;
      }
      const double next = value - 1 / log_slope;
      if (!(next < value)) return value;
      value = next;
    }
  }

  /// Of unit length. From its last entry back, the recurrence is stable, because the entries grow.
  [[nodiscard]] Matrix eigenvector(double value) const {
    Matrix vector(1, diagonal.size());
    const std::span<double> v = vector[0];
    v.back() = 1;
    for (std::size_t k = v.size() - 1; k > 0; --k) {
      const double later = k + 1 < v.size() ? beside[k] * v[k + 1] : 0;
      v[k - 1] = ((value - diagonal[k]) * v[k] - later) / beside[k - 1];
    }
    const double scale = 1 / std::sqrt(dot(v, v));
    for (double& entry : v) entry *= scale;
    return vector;
  }
};

/// The product of a row and a matrix. Steps are too short to afford new room for each.
void multiply(const Matrix& row, const Matrix& matrix, Matrix& product) {
  simd::table().combine_rows(row.from(0), matrix.from(0), matrix.columns(), product[0].data(),
                             product.stride());
}

/// Orthonormal rows.
class KrylovBasis {
 public:
  explicit KrylovBasis(std::size_t n) : rows_(0, n), overlaps_(1, n), shadow_(1, n) {}

  [[nodiscard]] const Matrix& rows() const { return rows_; }

  void add(const Matrix& unit) { append_rows(rows_, unit); }

  /// Takes out of a row its parts along them, and returns that along the last.
  double project_out(Matrix& row) {
    std::ranges::fill(overlaps_[0], 0);
    simd::table().add_inner_products(rows_.from(0), row.from(0), row.columns(), overlaps_[0].data(),
                                     1);
    multiply(overlaps_, rows_, shadow_);
    std::ranges::transform(row[0], shadow_[0], row[0].begin(), std::minus());
    return overlaps_[0][rows_.rows() - 1];
  }

 private:
  Matrix rows_;
  Matrix overlaps_;
  Matrix shadow_;
};

}  // namespace

Eigenpair largest_eigenpair(const Matrix& symmetric) {
  constexpr std::size_t kStepsPerCheck = 4;  // A check costs as much as a few steps.
  const std::size_t n = symmetric.rows();
  Matrix last(1, n);
  Matrix next(1, n);
  Random random(0, 0);
  for (double& entry : next[0]) entry = random.uniform() - 0.5;
  double length = std::sqrt(dot(next[0], next[0]));
  KrylovBasis basis(n);
  Tridiagonal projected;
  double size = 0;  // Of the largest entry so far.
  for (std::size_t steps = 1;; ++steps) {
    std::ranges::transform(next[0], last[0].begin(),
                           [scale = 1 / length](double v) { return scale * v; });
    basis.add(last);
    multiply(last, symmetric, next);
    projected.diagonal.push_back(basis.project_out(next));
    basis.project_out(next);  // Once more, for what rounding left.
    length = std::sqrt(dot(next[0], next[0]));
    projected.beside.push_back(length);
    size = std::max({size, length, std::abs(projected.diagonal.back())});

    const bool is_spanned = steps == n || !(length > kLargestResidual * size);
    if (!is_spanned && steps % kStepsPerCheck != 0) continue;
    const double value = projected.largest_eigenvalue();
    const Matrix weights = projected.eigenvector(value);
    if (is_spanned || length * weights[0].back() <= kLargestResidual * value) {
      return {value, weights * basis.rows()};
    }
  }
}

}  // namespace perpend::detail
