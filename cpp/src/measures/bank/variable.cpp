#include "measures/bank/variable.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "data/derived.hpp"
#include "features/features.hpp"
#include "kernels/resolve.hpp"
#include "numeric/ranks.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// Two columns of labels cost the square of this. Rarer labels are left to the neighbours.
constexpr std::size_t kCommonLabels = 24;
/// Of all its columns, for the pooled rows of two samples.
constexpr std::size_t kPooledLabels = 256;
/// Of a precomputed matrix. What they miss, the matrix itself still sees.
constexpr std::size_t kCoordinates = 8;
constexpr std::size_t kCoordinateLandmarks = 96;

bool takes_two_values(const Observations& data, std::size_t column, const Order& rows) {
  std::vector<double> seen;
  for (std::size_t i = 0; i < (rows.empty() ? data.rows() : rows.size()) && seen.size() < 3; ++i) {
    const double value = data.values(row_at(rows, i), column);
    if (std::ranges::find(seen, value) == seen.end()) seen.push_back(value);
  }
  return seen.size() == 2;
}

/// A label's number of rows, something to break ties by, and its code.
using LabelCount = std::tuple<std::size_t, std::uint64_t, double>;

// Codes may follow the order of the rows, which two variables share, so chance must break ties.
std::vector<LabelCount> counted_labels(const BankColumn& column, const Order& rows,
                                       std::uint64_t salt) {
  const std::vector<double> codes = arranged(column_of(column.data->values, column.index), rows);
  const Groups groups = groups_of(codes);
  std::vector<LabelCount> labels;
  for (std::size_t g = 0; g < groups.sizes.size(); ++g) {
    const double code = codes[groups.rows[groups.starts[g]]] + 0.0;
    labels.emplace_back(groups.sizes[g], Random::mix(std::bit_cast<std::uint64_t>(code) ^ salt),
                        code);
  }
  return labels;
}

void choose_labels(BankColumn& column, std::vector<LabelCount> labels, std::size_t most) {
  // The second of two labels tells nothing that the first does not.
  const std::size_t kept = labels.size() == 2 ? 1 : std::min(labels.size(), most);
  std::ranges::partial_sort(labels, labels.begin() + static_cast<std::ptrdiff_t>(kept),
                            std::greater());
  for (std::size_t k = 0; k < kept; ++k) column.labels.push_back(std::get<2>(labels[k]));
  column.has_rare_labels = labels.size() > most;
}

}  // namespace

std::size_t common_labels(const Observations& data, std::size_t samples) {
  if (samples == 0 || data.labels.empty()) return kCommonLabels;
  return std::max(kCommonLabels, kPooledLabels / data.labels.size() / (samples - 1));
}

BankVariable bank_variable(const Observations& data, const Order& fitted_on,
                           std::size_t most_labels, Random random) {
  BankVariable variable;
  for (const auto* columns : {&data.numeric, &data.labels}) {
    for (const std::size_t c : *columns) variable.push_back({&data, c});
  }
  const std::uint64_t salt = random.next();
  parallel_for(
      variable.size(), 30 * static_cast<double>(data.rows() * data.labels.size()),
      [&](std::size_t c) {
        if (c >= data.numeric.size() || takes_two_values(data, variable[c].index, fitted_on)) {
          choose_labels(variable[c], counted_labels(variable[c], fitted_on, salt), most_labels);
        }
      });
  return variable;
}

BankVariable sample_indicator(const Observations& numbers, const std::vector<std::size_t>& sizes) {
  std::vector<LabelCount> labels;
  labels.reserve(sizes.size());
  for (std::size_t k = 0; k < sizes.size(); ++k) labels.emplace_back(sizes[k], k, k);
  BankVariable variable{{&numbers, 0}};
  choose_labels(variable[0], std::move(labels), kCommonLabels);
  return variable;
}

Observations coordinates_of(const Observations& matrix, Random random) {
  const std::size_t n = matrix.rows();
  Landmarks landmarks{random.permutation(n), {}};
  landmarks.rows.resize(std::min(n, kCoordinateLandmarks));
  landmarks.shares.assign(landmarks.rows.size(), 1 / static_cast<double>(landmarks.rows.size()));
  const GramPtr gram = resolve(kernels::Default{}, matrix).gram;
  const Matrix features = nystrom_features(gram, landmarks, kCoordinates, true)(identity_order(n));

  std::vector<double> values;
  for (std::size_t a = 0; a < features.rows(); ++a) {
    values.insert(values.end(), features[a].begin(), features[a].end());
  }
  return from_columns(std::move(values), n);
}

void weigh_by_spread(BankVariable& coordinates) {
  double widest = 0;
  for (BankColumn& column : coordinates) {
    column.weight = std::sqrt(variance(column_of(column.data->values, column.index)));
    widest = std::max(widest, column.weight);
  }
  for (BankColumn& column : coordinates) column.weight = widest > 0 ? column.weight / widest : 1;
}

}  // namespace perpend::detail
