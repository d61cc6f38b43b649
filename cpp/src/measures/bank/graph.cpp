#include "measures/bank/graph.hpp"

#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "numeric/matrix.hpp"
#include "numeric/sort.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail {
namespace {

/// What a search may take, unless the rows are so many that the narrowest takes longer.
constexpr Nanoseconds kSearchTime = 25e6;
constexpr std::size_t kNarrowestSearch = 32;
constexpr std::size_t kWidestSearch = 1024;
/// Beyond the first number of rows, a search looks at no more than the second for each neighbour.
constexpr std::size_t kExactSearch = 256;
constexpr std::size_t kRowsPerNeighbour = 12;
/// Of a row's place along the curve. They fit a double, and outnumber those of any row number.
constexpr std::size_t kCurveBits = 40;

Nanoseconds distance_cost(std::size_t columns) { return 4 + 0.1 * static_cast<double>(columns); }

/// The rows along Morton's curve, which takes a bit of each column's rank in turn. Rows that are
/// close along it are close in space.
Order along_curve(const BankVariable& variable, const RankedVariable& ranked) {
  constexpr std::size_t kByte = 8;
  const std::size_t columns = std::min(variable.size(), kCurveBits);
  const std::size_t bits = std::min(kByte, kCurveBits / columns);
  std::vector<double> places(ranked.rows());
  for (std::size_t c = 0; c < columns; ++c) {
    std::array<double, 1 << kByte> spread{};
    for (std::size_t level = 0; level < bits; ++level) {
      // A few labels differ only in their lowest bits.
      const std::size_t bit = variable[c].is_numeric() ? kByte - 1 - level : level;
      const double worth = std::ldexp(1.0, -static_cast<int>(level * columns + c));
      for (std::size_t byte = 0; byte < spread.size(); ++byte) {
        if ((byte >> bit & 1) != 0) spread[byte] += worth;
      }
    }
    const std::vector<std::uint8_t>& bytes = ranked.columns[c].byte;
    for (std::size_t i = 0; i < places.size(); ++i) places[i] += spread[bytes[i]];
  }
  return sorted(places).order;
}

std::size_t numbers_in(const BankVariable& variable) {
  return static_cast<std::size_t>(std::ranges::count_if(variable, &BankColumn::is_numeric));
}

/// The coordinates of a few rows, the numbers before the labels.
Matrix points_of(const BankVariable& variable, const RankedVariable& ranked,
                 std::span<const std::uint32_t> rows) {
  Matrix points(variable.size(), rows.size());
  for (std::size_t c = 0, number = 0, label = numbers_in(variable); c < variable.size(); ++c) {
    const OrderedColumn& column = ranked.columns[c];
    if (variable[c].is_numeric()) {
      std::ranges::transform(rows, points[number++].begin(), [&](std::size_t row) {
        return variable[c].weight * column.bins[column.bin[row]].standard;
      });
    } else {
      std::ranges::transform(rows, points[label++].begin(),
                             [&](std::size_t row) { return column.label[row]; });
    }
  }
  return points;
}

/// Of rows equally far, those that follow a row come first, so that none is everyone's neighbour.
void link_nearest(const BankVariable& variable, const RankedVariable& ranked,
                  std::span<const std::uint32_t> rows, NeighbourGraph& graph) {
  constexpr std::size_t kAtOnce = 32;  // Their distances to the others stay in cache.
  const Matrix points = points_of(variable, ranked, rows);
  const std::size_t numbers = numbers_in(variable);
  const simd::Columns columns{points[0].data(), points.stride(), numbers, variable.size() - numbers,
                              kTypicalGap * kTypicalGap};
  Matrix distances(rows.size(), kAtOnce);
  Order nearest(kAtOnce * graph.slots);
  for (std::size_t first = 0; first < rows.size(); first += kAtOnce) {
    simd::Block block = distances.at(0, first);
    block.columns = std::min(kAtOnce, rows.size() - first);
    simd::table().fill_block(columns, {}, block);
    simd::table().least_in_columns(block, graph.slots, nearest.data());
    for (std::size_t j = 0; j < block.columns; ++j) {
      std::ranges::transform(std::span(nearest).subspan(j * graph.slots, graph.slots),
                             &graph.neighbours[rows[first + j] * graph.slots],
                             [=](std::size_t place) { return rows[place]; });
    }
  }
}

}  // namespace

NeighbourGraph chain_of(const OrderedColumn& column, std::size_t slots) {
  const Order& rows = column.sorted;
  NeighbourGraph graph{slots, large_vector<std::uint32_t>(rows.size() * slots)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < slots; ++k) {
      const std::uint32_t next = rows[i + k + 1 < rows.size() ? i + k + 1 : i];
      const bool linked = column.label.empty() || column.label[next] == column.label[rows[i]];
      graph.neighbours[rows[i] * slots + k] = linked ? next : rows[i];
    }
  }
  return graph;
}

std::size_t search_width(std::size_t rows, std::size_t columns) {
  const double affordable = kSearchTime / distance_cost(columns) / static_cast<double>(rows);
  return std::clamp(static_cast<std::size_t>(affordable), kNarrowestSearch, kWidestSearch);
}

NeighbourGraph nearest_of(const BankVariable& variable, const RankedVariable& ranked,
                          std::size_t slots) {
  const std::size_t n = ranked.rows();
  const std::size_t stretches =
      ceil_div(n, std::min(search_width(n, variable.size()),
                           std::max(kExactSearch, kRowsPerNeighbour * slots)));
  const Order rows = stretches > 1 ? along_curve(variable, ranked) : identity_order(n);
  NeighbourGraph graph{slots, large_vector<std::uint32_t>(n * slots)};
  const Nanoseconds cost =
      distance_cost(variable.size()) * static_cast<double>(n * ceil_div(n, stretches));
  parallel_for(stretches, cost, [&](std::size_t k) {
    const std::size_t begin = k * n / stretches;
    const auto stretch = std::span(rows).subspan(begin, (k + 1) * n / stretches - begin);
    link_nearest(variable, ranked, stretch, graph);
  });
  return graph;
}

}  // namespace perpend::detail
