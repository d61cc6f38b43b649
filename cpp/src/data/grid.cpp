#include "data/grid.hpp"

#include <algorithm>

#include "data/repeats.hpp"
#include "numeric/sort.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// With fewer values, a count differs from the next mainly by the shape of the law.
constexpr std::size_t kFineValues = 20;
/// So many values in a line show what grid they are on.
constexpr std::size_t kFewestOnLine = 12;
/// So many columns of a variable are tried for its grid.
constexpr std::size_t kTriedColumns = 4;
/// By chance, the largest of some squares is seldom over this many times the third largest.
constexpr double kOutlyingSquare = 3;

std::uint32_t first_row(const Groups& groups, std::size_t g) {
  return groups.rows[groups.starts[g]];
}

/// The lowest decile of the gaps, so that a few values off the grid do not matter.
double step_of(std::span<const double> increasing) {
  std::vector<double> gaps(increasing.size() - 1);
  std::ranges::transform(increasing.subspan(1), increasing, gaps.begin(), std::minus());
  return order_statistics(gaps, gaps.size() / 10, gaps.size() / 10).first;
}

GridGroups on_grid(const std::vector<double>& values) {
  GridGroups groups{groups_of(values)};
  if (groups.sizes.size() < kFineValues) return groups;
  for (std::size_t g = 0; g < groups.sizes.size(); ++g)
    groups.positions.push_back(values[first_row(groups, g)]);
  groups.lines.resize(groups.sizes.size());
  groups.step = step_of(groups.positions);
  return groups;
}

}  // namespace

GridGroups nested(const Groups& outer, const GridGroups& inner) {
  std::vector<double> keys(inner.rows.size());
  for (std::size_t i = 0; i < keys.size(); ++i)
    keys[i] = static_cast<double>(outer.of_row[i] * inner.sizes.size() + inner.of_row[i]);
  GridGroups cells{groups_of(keys), {}, {}, inner.step};
  if (inner.positions.empty()) return cells;
  const auto line_of = [&](std::size_t c) {
    const std::size_t i = first_row(cells, c);
    return std::pair(outer.of_row[i], inner.lines[inner.of_row[i]]);
  };
  for (std::uint32_t c = 0, line = 0; c < cells.sizes.size(); ++c) {
    line += c > 0 && line_of(c) != line_of(c - 1) ? 1 : 0;
    cells.lines.push_back(line);
    cells.positions.push_back(inner.positions[inner.of_row[first_row(cells, c)]]);
  }
  return cells;
}

GridGroups grid_groups_of(const Observations& data) {
  if (data.numeric.empty()) return {groups_of(row_keys({data}))};
  GridGroups finest;
  Observations rest = data;
  for (std::size_t k = 0; k < std::min(data.numeric.size(), kTriedColumns); ++k) {
    const std::size_t c = data.numeric[k];
    GridGroups own = on_grid(column_of(data.values, c));
    if (own.sizes.size() <= finest.sizes.size()) continue;
    finest = std::move(own);
    std::erase(rest.numeric = data.numeric, c);
  }
  if (rest.numeric.empty() && rest.labels.empty()) return finest;
  return nested(groups_of(row_keys({rest})), finest);
}

// Half the squared differences between the counts of neighbouring points of a grid, for each row.
// The two largest are drawn in, as they may be the sides of a common outcome, such as 0.
double dispersion_of(const GridGroups& groups) {
  if (groups.positions.empty()) return 1;
  std::vector<double> squares;
  for (std::size_t begin = 0, end = 0; begin < groups.lines.size(); begin = end) {
    while (end < groups.lines.size() && groups.lines[end] == groups.lines[begin]) ++end;
    // The rows with one label may have a unit or a rounding of their own.
    const auto line = std::span(groups.positions).subspan(begin, end - begin);
    const double step = line.size() < kFewestOnLine ? groups.step : step_of(line);
    for (std::size_t g = std::max<std::size_t>(begin, 1); g < end; ++g) {
      const bool adjoins = g > begin && groups.positions[g] - groups.positions[g - 1] < 1.5 * step;
      const double a = groups.sizes[g - 1];
      const double b = groups.sizes[g];
      squares.push_back(adjoins ? (a - b) * (a - b) : a * a + b * b);
    }
  }
  const auto third_largest = squares.end() - 3;
  std::ranges::nth_element(squares, third_largest);
  for (double& square : std::span(squares).last(2))
    square = std::min(square, kOutlyingSquare * *third_largest);
  return sum(squares) / (2 * static_cast<double>(groups.rows.size()));
}

}  // namespace perpend::detail
