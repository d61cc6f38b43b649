#include "measures/copula.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "numeric/sums.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail {
namespace {

/// Counts the rows whose ranks are all below a point.
class RankCounter {
 public:
  explicit RankCounter(const std::vector<Groups>& ranks) : ranks_(ranks) {
    for (const Groups& groups : ranks) in_order_.push_back(arranged(groups.of_row, ranks[0].rows));
  }

  /// The point has a rank for each variable, which need not be whole. It cuts through one group of
  /// each, whose rows count in part.
  double operator()(std::span<const double> point) const {
    std::vector<Cut> cuts;
    for (std::size_t m = 0; m < point.size(); ++m) {
      const Order& starts = ranks_[m].starts;
      const auto group = static_cast<std::uint32_t>(
          std::ranges::upper_bound(starts, point[m], std::less()) - starts.begin() - 1);
      cuts.push_back({group, (point[m] - starts[group]) / ranks_[m].sizes[group]});
    }
    return whole_rows(cuts) +
           sum_over(cuts.size(), [&](std::size_t m) { return cut_rows(cuts, m); });
  }

 private:
  struct Cut {
    std::uint32_t group;
    double share;  ///< Of that group.
  };

  [[nodiscard]] double whole_rows(std::span<const Cut> cuts) const {
    constexpr std::size_t kRows = 1024;
    const std::size_t end = ranks_[0].starts[cuts[0].group];
    std::size_t total = 0;
    std::array<std::uint32_t, kRows> below{};
    for (std::size_t begin = 0; begin < end; begin += kRows) {
      const std::size_t count = std::min(kRows, end - begin);
      below.fill(1);
      for (std::size_t m = 1; m < cuts.size(); ++m) {
        const std::uint32_t cut = cuts[m].group;
        for (std::size_t i = 0; i < count; ++i) below[i] &= in_order_[m][begin + i] < cut ? 1 : 0;
      }
      total += std::accumulate(below.begin(), below.begin() + count, 0U);
    }
    return static_cast<double>(total);
  }

  /// The shares of the rows that variable `first` cuts, and none before it.
  [[nodiscard]] double cut_rows(std::span<const Cut> cuts, std::size_t first) const {
    const Groups& groups = ranks_[first];
    return sum_over(groups.sizes[cuts[first].group], [&](std::size_t k) {
      const std::size_t row = groups.rows[groups.starts[cuts[first].group] + k];
      double share = 1;
      for (std::size_t m = 0; m < cuts.size(); ++m) {
        const std::uint32_t group = ranks_[m].of_row[row];
        if (group >= cuts[m].group)
          share *= group == cuts[m].group && m >= first ? cuts[m].share : 0;
      }
      return share;
    });
  }

  const std::vector<Groups>& ranks_;
  std::vector<Order> in_order_;  ///< Each variable's groups, with the rows in order of the first.
};

}  // namespace

void require_ranks(const PairedSample& sample, const std::string& what) {
  for (const Observations& data : sample) {
    if (data.precomputed() || data.values.columns() != 1) {
      reject(what, " takes variables of one column each, but ", data.name, " has ",
             data.values.columns(),
             "; pass the columns as separate variables, or use hsic or dcor");
    }
    if (data.has_label_columns) {
      reject(what, " needs values that have an order, but ", data.name,
             " holds labels; use hsic or dcor");
    }
  }
}

std::vector<Groups> ranks_of(const PairedSample& sample, const std::string& what) {
  require_ranks(sample, what);
  std::vector<Groups> ranks(sample.size());
  parallel_for(sample.size(), 30 * static_cast<double>(sample.size() * sample[0].rows()),
               [&](std::size_t m) { ranks[m] = groups_of(column_of(sample[m].values, 0)); });
  return ranks;
}

std::vector<double> copula_at(const std::vector<Groups>& ranks, const MatrixView& points) {
  if (points.columns() != ranks.size()) {
    reject("at needs a column for each of the ", ranks.size(), " variables, but has shape (",
           points.rows(), ", ", points.columns(), ")");
  }
  const std::size_t n = ranks[0].of_row.size();
  const RankCounter rows_below(ranks);
  std::vector<double> values(points.rows());
  parallel_for(values.size(), static_cast<double>(values.size() * n), [&](std::size_t k) {
    std::vector<double> reach(ranks.size());
    for (std::size_t m = 0; m < ranks.size(); ++m) {
      if (!(points(k, m) >= 0 && points(k, m) <= 1)) {
        reject("at must lie in [0, 1], but has ", points(k, m), " in row ", k);
      }
      reach[m] = points(k, m) * static_cast<double>(n);
    }
    values[k] = rows_below(reach) / static_cast<double>(n);
  });
  return values;
}

}  // namespace perpend::detail
