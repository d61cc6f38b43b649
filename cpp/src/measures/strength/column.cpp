#include "measures/strength/column.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "numeric/sums.hpp"
#include "perpend/tables.hpp"

namespace perpend::detail {
namespace {

void drop_empty_groups(Order& group, Order& sizes) {
  if (std::ranges::find(sizes, 0U) == sizes.end()) return;
  Order number(sizes.size());
  std::transform_exclusive_scan(sizes.begin(), sizes.end(), number.begin(), 0U, std::plus(),
                                [](std::uint32_t size) { return size > 0 ? 1U : 0U; });
  for (std::uint32_t& g : group) g = number[g];
  std::erase(sizes, 0U);
}

std::vector<std::int32_t> group_scores(const Order& sizes, std::size_t n) {
  std::vector<std::int32_t> scores(sizes.size());
  for (std::size_t g = 0, below = 0; g < sizes.size(); below += sizes[g++]) {
    scores[g] = static_cast<std::int32_t>(2 * below + sizes[g]) - static_cast<std::int32_t>(n);
  }
  return scores;
}

Order group_ends(const Order& sizes) {
  Order ends(sizes.size());
  std::inclusive_scan(sizes.begin(), sizes.end(), ends.begin());
  return ends;
}

/// A number for each group, as a response; and the sum of the rows' squared leverages.
template <class Value>
std::pair<Response, double> numeric_response(const Order& sizes, double n, Value value) {
  double squares = 0;
  double fourths = 0;
  double gaps = 0;
  for (std::size_t g = 0; g < sizes.size(); ++g) {
    const double square = value(g) * value(g);
    squares += sizes[g] * square;
    fourths += sizes[g] * square * square;
    if (g > 0) gaps += (value(g) - value(g - 1)) * (value(g) - value(g - 1));
  }
  const double leverages = fourths / (squares * squares);
  const double resolution = gaps / static_cast<double>(sizes.size() - 1) / (4 * squares);
  return {{squares, Invariants(1, 1, leverages, n), resolution}, leverages};
}

/// The sum of squares of the indicators is n times Gini's impurity.
Response label_response(const Order& sizes, double n) {
  const auto mean_of = [&](auto of_share) {
    return sum_over(sizes.size(),
                    [&](std::size_t g) { return sizes[g] * of_share(sizes[g] / n); }) /
           n;
  };
  const double match = mean_of([](double p) { return p; });
  const double trace = n * (1 - match);
  const double squares =
      n * n * (match - 2 * mean_of([](double p) { return p * p; }) + match * match);
  const double diagonal = n * mean_of([=](double p) { return std::pow(1 - 2 * p + match, 2); });
  return {trace, Invariants(1, squares / (trace * trace), diagonal / (trace * trace), n),
          0.5 / trace};
}

Binning binning_of(Order ends, double alternatives) {
  std::vector<double> weights(ends.size());
  for (std::size_t c = 0, begin = 0; c < ends.size(); begin = ends[c++]) {
    weights[c] = 1 / static_cast<double>(ends[c] - begin);
  }
  const auto cells = static_cast<double>(ends.size());
  const double n = ends.back();
  const Projection projection(cells - 1, sum(weights) - (2 * cells - 1) / n, alternatives, n);
  return {std::move(ends), std::move(weights), projection};
}

/// Joins the neighbouring cells whose scores are in the same span. Any of its scores then stands
/// for a cell, since each span lies within one of a third as many.
void join_cells(std::vector<std::int32_t>& scores, Order& ends, double spans) {
  const double n = ends.back();
  std::size_t last = 0;
  int before = span_of(scores[0], spans, n);
  for (std::size_t c = 1; c < ends.size(); ++c) {
    const int span = span_of(scores[c], spans, n);
    last += span != std::exchange(before, span) ? 1 : 0;
    scores[last] = scores[c];
    ends[last] = ends[c];
  }
  scores.resize(last + 1);
  ends.resize(last + 1);
}

std::vector<Binning> span_binnings(std::vector<std::int32_t> scores, Order ends) {
  std::size_t spans = 1;
  int resolutions = 0;
  for (; 2 * (3 * spans) <= ends.back(); spans *= 3) ++resolutions;
  std::vector<Binning> binnings;
  binnings.reserve(resolutions);
  for (; spans > 1; spans /= 3) {
    join_cells(scores, ends, static_cast<double>(spans));
    if (!binnings.empty() && binnings.back().ends.size() == ends.size()) continue;
    // Each is tried on a level and on a spread.
    binnings.push_back(binning_of(ends, 2 * resolutions));
  }
  return binnings;
}

void describe_labels(ScoredColumn& column) {
  column.level = label_response(column.sizes, static_cast<double>(column.rows()));
  if (is_id_like(column.sizes.size(), column.rows())) return;
  column.binnings.push_back(binning_of(group_ends(column.sizes), 1));
}

void describe_ranks(ScoredColumn& column) {
  const Order& sizes = column.sizes;
  const auto n = static_cast<double>(column.rows());
  const std::vector<std::int32_t> scores = group_scores(sizes, column.rows());
  const auto level = [&](std::size_t g) -> double { return scores[g]; };
  column.score = arranged(scores, column.group);
  const auto [response, leverages] = numeric_response(sizes, n, level);
  column.level = response;
  column.trend = Projection(1, leverages, 1, n);
  if (column.has_spread()) {
    column.spread_sum =
        sum_over(sizes.size(), [&](std::size_t g) { return sizes[g] * std::abs(level(g)); });
    const auto spread = [&, centre = column.spread_sum / n](std::size_t g) {
      return std::abs(level(g)) - centre;
    };
    column.spread = numeric_response(sizes, n, spread).first;
  }
  column.binnings = span_binnings(scores, group_ends(sizes));
}

}  // namespace

Order rows_by_group(const Order& group, const Order& sizes) {
  Order next(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), 0U);
  Order rows(group.size());
  for (std::uint32_t i = 0; i < group.size(); ++i) rows[next[group[i]]++] = i;
  return rows;
}

ScoredColumn::ScoredColumn(Order group, Order sizes, bool is_label)
    : group(std::move(group)), sizes(std::move(sizes)) {
  drop_empty_groups(this->group, this->sizes);
  if (!varies()) return;
  sorted = rows_by_group(this->group, this->sizes);
  const bool has_order = !is_label || this->sizes.size() == 2;
  has_order ? describe_ranks(*this) : describe_labels(*this);
}

}  // namespace perpend::detail
