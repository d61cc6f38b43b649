#include "measures/strength/joint.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/eigenvalues.hpp"
#include "numeric/ranks.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// Finding components takes time cubic in their number.
constexpr std::size_t kMostComponents = 128;
/// A column of more labels than this would crowd the others out of the components.
constexpr std::size_t kMostIndicators = 32;
/// Eigenvalues below this share of the largest are rounding error.
constexpr double kLeastEigenvalue = 1e-9;

/// A number for each row's cell when numbers are cut into so many spans, and labels kept whole.
std::vector<double> grid_cells(std::span<const ScoredColumn> columns, int spans) {
  const auto n = static_cast<int>(columns[0].rows());
  std::vector<double> cells(n);
  double count = 1;
  for (const ScoredColumn& column : columns) {
    const auto cuts = static_cast<double>(column.has_spread() ? spans : column.sizes.size());
    if (count * cuts > 0x1p52) {  // They would no longer be exact, so they are numbered afresh.
      const Groups groups = groups_of(cells);
      cells.assign(groups.of_row.begin(), groups.of_row.end());
      count = static_cast<double>(groups.sizes.size());
    }
    count *= cuts;
    for (int i = 0; i < n && cuts > 1; ++i) {
      const int cut = column.has_spread() ? span_of(column.score[i], spans, n) + spans / 2
                                          : static_cast<int>(column.group[i]);
      cells[i] = cells[i] * cuts + static_cast<double>(cut);
    }
  }
  return cells;
}

std::vector<double> outlyingness(std::span<const ScoredColumn> columns) {
  std::vector<double> sums(columns[0].rows());
  for (const ScoredColumn& column : columns) {
    if (!column.has_spread()) continue;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += std::pow(column.score[i], 2);
  }
  return sums;
}

std::size_t feature_count(const ScoredColumn& column) {
  if (column.is_ordered()) return 1;
  return column.sizes.size() <= kMostIndicators ? column.sizes.size() : 0;
}

/// Centred, and with a sum of squares of 1 for each column.
Matrix linear_features(std::span<const ScoredColumn> columns) {
  std::size_t count = 0;
  for (const ScoredColumn& column : columns) count += feature_count(column);
  Matrix features(count, columns[0].rows());
  std::size_t first = 0;
  for (const ScoredColumn& column : columns) {
    const double unit = 1 / std::sqrt(column.level.sum_of_squares);
    for (std::size_t i = 0; i < column.rows() && feature_count(column) > 0; ++i) {
      if (column.is_ordered()) {
        features[first][i] = unit * column.score[i];
      } else {
        features[first + column.group[i]][i] = unit;
      }
    }
    first += feature_count(column);
  }
  centre_rows(features);
  return features;
}

Matrix orthonormal_components(const Matrix& features) {
  const auto covariance_times = [&](const Matrix& vectors) {
    return inner_products(vectors * features, features);
  };
  // Half of the rows are left to judge the fit by.
  const std::size_t most = std::min(kMostComponents, features.columns() / 2);
  auto [values, vectors] = features.rows() <= kMostComponents
                               ? eigenpairs(inner_products(features, features))
                               : leading_eigenpairs(features.rows(), most, covariance_times);
  std::size_t count = 0;
  for (; count < std::min(most, values.size()); ++count) {
    if (values[count] <= kLeastEigenvalue * values[0]) break;
    for (double& weight : vectors[count]) weight /= std::sqrt(values[count]);
  }
  vectors.resize(count);
  return vectors * features;
}

}  // namespace

ScoredColumn scored_column(std::span<const double> values, bool is_label) {
  Groups groups = groups_of(values);
  return {std::move(groups.of_row), std::move(groups.sizes), is_label};
}

std::vector<ScoredColumn> derived_columns(std::span<const ScoredColumn> columns) {
  std::vector<ScoredColumn> derived;
  const auto numbers = std::ranges::count_if(columns, &ScoredColumn::has_spread);
  if (numbers > 1) derived.push_back(scored_column(outlyingness(columns), false));
  if (std::ssize(columns) - numbers > 1) {
    derived.push_back(scored_column(grid_cells(columns, 1), true));
  }
  const double most_cells = static_cast<double>(columns[0].rows()) / 2;
  for (int spans = 3; numbers > 0 && std::pow(spans, numbers) <= most_cells; spans *= 3) {
    derived.push_back(scored_column(grid_cells(columns, spans), true));
  }
  std::erase_if(derived, [](const ScoredColumn& column) { return !column.varies(); });
  return derived;
}

ComponentRegression::ComponentRegression(std::span<const ScoredColumn> columns) {
  const Matrix features = linear_features(columns);
  if (features.rows() == 0) return;
  components_ = orthonormal_components(features);
  std::vector<double> leverage(components_.columns());
  for (std::size_t rank = 1, next = 1; rank <= components_.rows(); ++rank) {
    std::ranges::transform(components_[rank - 1], leverage, leverage.begin(),
                           [](double value, double so_far) { return so_far + value * value; });
    if (rank < next && rank < components_.rows()) continue;
    nested_fits_.emplace_back(rank, Projection(static_cast<double>(rank), dot(leverage, leverage),
                                               1, static_cast<double>(leverage.size())));
    next *= 3;
  }
}

void ComponentRegression::fit(const ScoredColumn& y, BestFit& best) const {
  const auto explained_by = [&](std::span<const double> component) {
    if (y.is_ordered()) {
      return std::pow(sum_over(y.rows(), [&](std::size_t i) { return component[i] * y.score[i]; }),
                      2);
    }
    std::vector<double> sums(y.sizes.size());
    for (std::size_t i = 0; i < y.rows(); ++i) sums[y.group[i]] += component[i];
    return dot(sums, sums);
  };
  double explained = 0;
  std::size_t used = 0;
  for (const auto& [rank, projection] : nested_fits_) {
    for (; used < rank; ++used) explained += explained_by(components_[used]);
    best.offer(explained, y.level, projection);
  }
}

}  // namespace perpend::detail
