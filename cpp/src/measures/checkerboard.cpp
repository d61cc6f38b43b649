#include "measures/checkerboard.hpp"

#include <algorithm>
#include <cmath>

#include "gram/ordinal.hpp"
#include "measures/copula.hpp"
#include "numeric/matrix.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// J between two rows of one group.
double tied_entry(const Groups& ranks, std::size_t g) {
  return 1 - ranks.middle(g) - ranks.share(g) / 6;
}

/// The mean of a row of J.
double mean_entry(const Groups& ranks, std::size_t g) {
  return (1 - std::pow(ranks.middle(g), 2) - std::pow(ranks.share(g), 2) / 12) / 2;
}

std::span<const std::uint32_t> members_of(const Groups& ranks, std::size_t g) {
  return std::span(ranks.rows).subspan(ranks.starts[g], ranks.sizes[g]);
}

/// For each row i, sums over the rows j.
struct KernelSums {
  KernelSums(std::size_t variables, std::size_t rows)
      : all(rows), below(variables, rows), tied(variables, rows) {}

  std::vector<double> all;  ///< Of the product of every variable's J[i, j].
  Matrix below;  ///< For each variable, of the others' product, where j ranks below i in that one.
  Matrix tied;   ///< The same, where they are tied.
};

KernelSums sums_over_pairs(const std::vector<Groups>& ranks) {
  const std::size_t n = ranks[0].of_row.size();
  const std::size_t count = ranks.size();
  std::vector<GramPtr> grams;
  std::vector<std::unique_ptr<Reader>> readers;
  for (const Groups& each : ranks)
    readers.push_back(grams.emplace_back(checkerboard_gram(each))->reader({}));
  KernelSums sums(count, n);
  parallel_for(n, 5 * static_cast<double>(n * n * count), [&](std::size_t i) {
    Matrix kernel(count, n);
    std::vector<double> all(n, 1);
    for (std::size_t m = 0; m < count; ++m) {
      readers[m]->fill(simd::Block{kernel[m].data(), kernel.stride(), i, 1, 0, n});
      for (std::size_t j = 0; j < n; ++j) all[j] *= kernel[m][j];
    }
    sums.all[i] = sum(all);
    for (std::size_t m = 0; m < count; ++m) {
      const Groups& own = ranks[m];
      const std::size_t start = own.starts[own.of_row[i]];
      const auto others = [&](std::size_t k) { return all[own.rows[k]] / kernel[m][own.rows[k]]; };
      sums.below[m][i] = sum_over(start, others);
      sums.tied[m][i] = sum_over(start, start + own.sizes[own.of_row[i]], others);
    }
  });
  return sums;
}

/// The sum of weight[j] J[i, j] over the rows j added so far, for any i, in a Fenwick tree of
/// groups.
class RunningSums {
 public:
  explicit RunningSums(const Groups& ranks)
      : ranks_(ranks), of_group_(ranks.sizes.size()), tree_(ranks.sizes.size() + 1) {}

  void add(std::size_t row, double weight) {
    const std::size_t g = ranks_.of_row[row];
    const double weighted = weight * (1 - ranks_.middle(g));
    of_group_[g] += weight;
    heights_ += weighted;
    for (std::size_t k = g + 1; k < tree_.size(); k += k & (~k + 1)) {
      tree_[k].weights += weight;
      tree_[k].heights += weighted;
    }
  }

  /// Rows above this one count with their own height 1 - v, and the rest with its.
  double operator()(std::size_t row) const {
    const std::size_t g = ranks_.of_row[row];
    const double height = 1 - ranks_.middle(g);
    double total = heights_ - of_group_[g] * ranks_.share(g) / 6;
    for (std::size_t k = g; k > 0; k &= k - 1)
      total += height * tree_[k].weights - tree_[k].heights;
    return total;
  }

 private:
  struct Node {
    double weights;
    double heights;  ///< Weighted.
  };

  const Groups& ranks_;
  std::vector<double> of_group_;
  std::vector<Node> tree_;
  double heights_ = 0;
};

/// For two variables: each one's groups in turn, while the other's sums run along.
KernelSums sums_in_order(const std::vector<Groups>& ranks) {
  KernelSums sums(2, ranks[0].of_row.size());
  for (std::size_t m = 0; m < 2; ++m) {
    RunningSums lower(ranks[1 - m]);
    for (std::size_t g = 0; g < ranks[m].sizes.size(); ++g) {
      const auto members = members_of(ranks[m], g);
      for (const std::size_t i : members) sums.below[m][i] = lower(i);
      for (const std::size_t i : members) lower.add(i, 1);
      for (const std::size_t i : members) sums.tied[m][i] = lower(i) - sums.below[m][i];
    }
    checkpoint();
  }
  RunningSums higher(ranks[1]);
  for (std::size_t g = ranks[0].sizes.size(); g-- > 0;) {
    const auto members = members_of(ranks[0], g);
    const double height = 1 - ranks[0].middle(g);
    for (const std::size_t i : members) {
      sums.all[i] =
          higher(i) + height * sums.below[0][i] + tied_entry(ranks[0], g) * sums.tied[0][i];
    }
    for (const std::size_t i : members) higher.add(i, height);
  }
  return sums;
}

}  // namespace

double hoeffding_normalizer(std::size_t variables) {
  const auto count = static_cast<double>(variables);
  double middle = 2;
  for (std::size_t i = 1; i <= variables; ++i) middle *= static_cast<double>(i) / (2.0 * i + 1);
  return 1 / (2 / ((count + 1) * (count + 2)) - middle + std::pow(3, -count));
}

std::vector<Groups> varying_ranks(const PairedSample& sample) {
  std::vector<Groups> ranks = ranks_of(sample, "hoeffding");
  if (std::ranges::count(sample, false, &Observations::constant) < 2) return ranks;
  std::erase_if(ranks, [](const Groups& each) { return each.sizes.size() == 1; });
  return ranks;
}

GramPtr checkerboard_gram(const Groups& ranks) {
  std::vector<double> height(ranks.of_row.size());
  std::vector<double> tie_weight(ranks.sizes.size());
  for (std::size_t i = 0; i < height.size(); ++i) height[i] = 1 - ranks.middle(ranks.of_row[i]);
  for (std::size_t g = 0; g < tie_weight.size(); ++g) tie_weight[g] = -ranks.share(g) / 6;
  return ordinal_gram(std::move(height), ranks.of_row, std::move(tie_weight));
}

Margins checkerboard_margins(const Groups& ranks) {
  const std::size_t n = ranks.of_row.size();
  Margins margins{std::vector<double>(n), std::vector<double>(n)};
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t g = ranks.of_row[i];
    const double own = margins.diagonal[i] = tied_entry(ranks, g);
    margins.row_sums[i] = static_cast<double>(n) * mean_entry(ranks, g) - own;
    margins.squares +=
        2.0 * ranks.starts[g] * std::pow(1 - ranks.middle(g), 2) + (ranks.sizes[g] - 1) * own * own;
  }
  return margins;
}

// The infinitesimal jackknife. More weight on a row counts directly, and also through the ranks: it
// raises v for the rows above it, and both v and w for its ties.
double hoeffding_error(const std::vector<Groups>& ranks) {
  const KernelSums sums = ranks.size() == 2 ? sums_in_order(ranks) : sums_over_pairs(ranks);
  const std::size_t rows = sums.all.size();
  const auto n = static_cast<double>(rows);
  std::vector<double> all_means(rows, 1);
  std::vector<double> influence(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    for (const Groups& each : ranks) all_means[i] *= mean_entry(each, each.of_row[i]);
    influence[i] = 2 * (sums.all[i] / n - all_means[i]);
  }
  for (std::size_t m = 0; m < ranks.size(); ++m) {
    double above = 0;
    for (std::size_t g = ranks[m].sizes.size(); g-- > 0;) {
      double own = above;
      for (const std::size_t i : members_of(ranks[m], g)) {
        // These are n times the derivatives with respect to the row's v and w.
        const double others = all_means[i] / mean_entry(ranks[m], g);
        const double by_v =
            2 * ranks[m].middle(g) * others - (2 * sums.below[m][i] + sums.tied[m][i]) / n;
        const double by_w = (ranks[m].share(g) * others - sums.tied[m][i] / n) / 6;
        own += by_v / 2 + by_w;
        above += by_v;
      }
      for (const std::size_t i : members_of(ranks[m], g)) influence[i] += own / n;
    }
  }
  return hoeffding_normalizer(ranks.size()) * std::sqrt(variance(influence) / n);
}

}  // namespace perpend::detail
