#include "numeric/least_squares.hpp"

#include <vector>

#include "numeric/rows.hpp"
#include "numeric/sums.hpp"
#include "numeric/triangular.hpp"

namespace perpend::detail {
namespace {

/// Below this share of a regressor's squares, rounding would decide its weight.
constexpr double kCollinear = 1e-7;

}  // namespace

Matrix solve_normal_equations(const Matrix& moments, Matrix sides,
                              std::span<const double> squares) {
  std::vector<double> floors(squares.begin(), squares.end());
  for (double& floor : floors) floor *= kCollinear;
  const Matrix factor = triangulated(transposed(moments), floors);
  const auto over_pivot = [&](double value, std::size_t i) {
    return factor[i][i] > 0 ? value / factor[i][i] : 0;
  };
  for (std::size_t t = 0; t < sides.rows(); ++t) {
    const std::span<double> w = sides[t];
    for (std::size_t i = 0; i < w.size(); ++i) {
      const double found = w[i] = over_pivot(w[i], i);
      for (std::size_t j = i + 1; j < w.size(); ++j) w[j] -= found * factor[i][j];
    }
    for (std::size_t i = w.size(); i-- > 0;) {
      w[i] = over_pivot(w[i] - dot(w.subspan(i + 1), factor[i].subspan(i + 1)), i);
    }
  }
  return sides;
}

Matrix least_squares(const Matrix& regressors, std::span<const double> target) {
  const Matrix moments = inner_products(regressors, regressors);
  return solve_normal_equations(moments, inner_products(as_row(target), regressors),
                                diagonal_of(moments));
}

}  // namespace perpend::detail
