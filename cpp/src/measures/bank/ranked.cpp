#include "measures/bank/ranked.hpp"

#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "numeric/sort.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail {
namespace {

/// Far more than the fastest wave needs. Up to so many rows, every value has a bin of its own.
constexpr std::size_t kRankBins = 1024;
/// Towards the ends, a bin holds at most one in so many of the rows that lie further out.
constexpr std::size_t kTailShare = 8;
/// So many quantiles are enough to scale a column by.
constexpr std::size_t kScaleRows = 256;

/// Where the run of values equal to the one at `begin` ends.
std::size_t run_end(const std::vector<double>& sorted, std::size_t begin) {
  std::size_t end = begin + 1;
  while (end < sorted.size() && sorted[end] == sorted[begin]) ++end;
  return end;
}

Standardizer scaler_of(const BankColumn& column, const Order& rows, const Order& sorted) {
  Order spaced(std::min(rows.size(), kScaleRows));
  for (std::size_t k = 0; k < spaced.size(); ++k) {
    spaced[k] = rows[sorted[(2 * k + 1) * rows.size() / (2 * spaced.size())]];
  }
  return {*column.data, column.index, spaced};
}

void bin_numbers(const std::vector<double>& sorted, const Standardizer& scaler,
                 OrderedColumn& ranked) {
  const std::size_t n = sorted.size();
  // Halves, so that no difference overflows.
  const double centre = sorted[n / 2] / 2;
  const double reach = std::max(sorted.back() / 2 - centre, centre - sorted.front() / 2);
  for (std::size_t begin = 0, end = 0; begin < n; begin = end) {
    const std::size_t most = std::min(n / kRankBins, std::min(begin, n - begin) / kTailShare);
    end = begin + std::max<std::size_t>(most, 1);
    // Equal values stay together, and a common one gets a bin to itself.
    const auto [first, last] = std::equal_range(sorted.begin() + static_cast<std::ptrdiff_t>(begin),
                                                sorted.end(), sorted[end - 1]);
    const auto run = static_cast<std::size_t>(first - sorted.begin());
    const auto after = static_cast<std::size_t>(last - sorted.begin());
    end = run > begin && after - run > most ? run : after;

    const auto size = static_cast<double>(end - begin);
    const double middle = (static_cast<double>(begin) + size / 2) / static_cast<double>(n);
    const auto bin = static_cast<std::uint16_t>(ranked.bins.size());
    double total = 0;
    for (std::size_t k = begin; k < end; ++k) {
      total += reach > 0 ? (sorted[k] / 2 - centre) / reach : 0;
      ranked.bin[ranked.sorted[k]] = bin;
    }
    ranked.bins.push_back({size, middle, total / size, scaler(sorted[(begin + end) / 2])});
  }
  std::ranges::transform(ranked.bin, ranked.byte.begin(), [&](std::size_t bin) {
    return static_cast<std::uint8_t>(256 * ranked.bins[bin].middle);
  });
}

void bin_labels(const std::vector<double>& sorted, const std::vector<double>& common,
                OrderedColumn& ranked) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t begin = 0; begin < sorted.size(); begin = runs.back().second) {
    runs.emplace_back(begin, run_end(sorted, begin));
  }
  // The commonest first, and then by first row, so that the codes do not matter.
  std::ranges::sort(runs, {}, [&](const auto& run) {
    return std::pair(sorted.size() - (run.second - run.first), ranked.sorted[run.first]);
  });
  ranked.bins.resize(common.size() + 1);
  ranked.label.resize(sorted.size());
  Order rows;
  for (std::uint32_t label = 0; label < runs.size(); ++label) {
    const auto [begin, end] = runs[label];
    const auto bin = std::ranges::find(common, sorted[begin]) - common.begin();
    ranked.bins[bin].size += static_cast<double>(end - begin);
    for (const std::uint32_t row : std::span(ranked.sorted).subspan(begin, end - begin)) {
      ranked.bin[row] = static_cast<std::uint16_t>(bin);
      ranked.byte[row] = static_cast<std::uint8_t>(label);
      ranked.label[row] = label;
      rows.push_back(row);
    }
  }
  ranked.sorted = std::move(rows);
}

OrderedColumn ranked_column(const BankColumn& column, const Order& rows) {
  const std::size_t n = rows.size();
  std::vector<double> values = large_vector<double>(n);
  const MatrixView matrix = column.data->values;
  for (std::size_t i = 0; i < n; ++i) values[i] = matrix(rows[i], column.index);
  Sorted in_order = sorted(values);
  OrderedColumn ranked{.bins = {},
                       .bin = std::vector<std::uint16_t>(n),
                       .byte = std::vector<std::uint8_t>(n),
                       .sorted = std::move(in_order.order),
                       .label = {}};
  if (column.is_numeric()) {
    bin_numbers(in_order.values, scaler_of(column, rows, ranked.sorted), ranked);
  } else {
    bin_labels(in_order.values, column.labels, ranked);
  }
  return ranked;
}

}  // namespace

RankedVariable::RankedVariable(const BankVariable& variable, const Order& rows, Random random)
    : columns(variable.size()) {
  const Order chance = random.permutation(rows.empty() ? variable[0].data->rows() : rows.size());
  const Order shuffled = rows.empty() ? chance : arranged(rows, chance);
  number = inverse_order(chance);
  parallel_for(variable.size(), 50 * static_cast<double>(variable.size() * chance.size()),
               [&](std::size_t c) { columns[c] = ranked_column(variable[c], shuffled); });
}

}  // namespace perpend::detail
