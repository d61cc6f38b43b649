#include "engine/products.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/estimator.hpp"
#include "engine/factored.hpp"
#include "numeric/rows.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// A Gram matrix that is all features, with no sparse tail.
struct Expansion {
  Features features;
  std::vector<double> norms;  ///< The diagonal of F' F.
  Margins margins;
};

/// Of one row's share in the sums of so many products of features.
Nanoseconds products_cost(double count) { return 0.07 * count; }

/// Empty unless all have so low a rank that, at each row, the products of one feature of each take
/// less than the given time.
std::vector<Expansion> expansions(const std::vector<GramPtr>& grams, Nanoseconds row_time) {
  constexpr double kUsualRank = 40;  // Of a Gaussian kernel on normal scalars, tails and all.
  constexpr double kMostRank = 256;  // Beyond it, a failed attempt would itself take long.
  const double affordable =
      std::pow(row_time / products_cost(1), 1. / static_cast<double>(grams.size()));
  if (affordable < kUsualRank || !std::ranges::all_of(grams, &Gram::is_smooth)) return {};
  std::vector<Expansion> all;
  for (const GramPtr& gram : grams) {
    auto found = low_rank(gram, nullptr, static_cast<std::size_t>(std::min(affordable, kMostRank)));
    if (!found) return {};
    all.push_back({found->features, found->norms, margins_from(*found)});
    if (cancels(all.back().margins, false)) return {};
  }
  return all;
}

/// Calls `use` with the number and the rows of each stretch of them, in parallel.
void for_each_stretch(std::size_t n, Nanoseconds cost,
                      const std::function<void(std::size_t, const Order&)>& use) {
  constexpr std::size_t kRows = 480;  // Three variables' features of so many stay in cache.
  parallel_for(ceil_div(n, kRows), cost, [&](std::size_t k) {
    use(k, numbers_between(k * kRows, std::min((k + 1) * kRows, n)));
  });
}

Matrix sum_over_rows(std::size_t n, Nanoseconds cost,
                     const std::function<Matrix(const Order&)>& of_stretch) {
  Matrix total;
  InOrder<Matrix> in_order([&](const Matrix& part) {
    if (total.rows() == 0) total = Matrix(part.rows(), part.columns());
    total += part;
  });
  for_each_stretch(
      n, cost, [&](std::size_t k, const Order& rows) { in_order.deliver(k, of_stretch(rows)); });
  return total;
}

std::vector<double> feature_means(const Features& features, std::size_t n) {
  const auto count = static_cast<double>(n);
  const Matrix means = sum_over_rows(n, count * features.row_cost(), [&](const Order& rows) {
    return inner_products(as_row(std::vector(rows.size(), 1 / count)), features(rows));
  });
  return {means[0].begin(), means[0].end()};
}

/// The squared distance between the mean of the products of features and the product of their
/// means.
class TripleStatistic final : public PairingStatistic {
 public:
  TripleStatistic(const KernelModel& model, const std::vector<Expansion>& expanded, bool centred)
      : PairingStatistic(model.rows(), std::ranges::max(model.variable_of) + 1, Route::low_rank),
        variable_of_(model.variable_of),
        centred_(centred) {
    for (const Expansion& each : expanded) {
      features_.push_back(each.features);
      const std::vector<double>& means = means_.emplace_back(feature_means(each.features, rows()));
      tolerance_ *= mean(each.norms) - (centred ? dot(means, means) : 0);
    }
  }

 private:
  [[nodiscard]] Nanoseconds pairing_cost() const override {
    double count = 1;
    Nanoseconds row = 0;
    for (const Features& set : features_) {
      count *= static_cast<double>(set.rank);
      row += set.row_cost();
    }
    return (row + products_cost(count)) * static_cast<double>(rows());
  }

  [[nodiscard]] Matrix values_of(std::size_t g, const Pairing& pairing, const Order& rows) const {
    const Order& order = pairing[variable_of_[g]];
    Matrix values = features_[g](order.empty() ? rows : arranged(order, rows));
    for (std::size_t a = 0; centred_ && a < values.rows(); ++a) {
      for (double& value : values[a]) value -= means_[g][a];
    }
    return values;
  }

  [[nodiscard]] BankScores scores(const Pairing& pairing) const override {
    const Matrix sums = sum_over_rows(rows(), pairing_cost(), [&](const Order& rows) {
      const Matrix x = values_of(0, pairing, rows);
      const Matrix y = values_of(1, pairing, rows);
      const Matrix z = values_of(2, pairing, rows);
      Matrix part(0, z.rows());
      for (std::size_t a = 0; a < x.rows(); ++a)
        append_rows(part, inner_products(times_each_row(y, x[a]), z));
      return part;
    });
    const std::size_t second = features_[1].rank;
    const double score = sum_over(sums.rows(), [&](std::size_t ab) {
      const double both = centred_ ? 0 : means_[0][ab / second] * means_[1][ab % second];
      return sum_over(sums.columns(), [&](std::size_t c) {
        return std::pow(sums[ab][c] / static_cast<double>(rows()) - both * means_[2][c], 2);
      });
    });
    return {{{score > tolerance_ ? score : 0}, tolerance_}};
  }

  std::vector<std::size_t> variable_of_;
  bool centred_;
  std::vector<Features> features_;
  std::vector<std::vector<double>> means_;
  double tolerance_ = 1e-14;  ///< Times the mean of each diagonal.
};

/// A U-centred entry, K[i, j] - f[i] - f[j], is the inner product of (F, -f, -1) at row i with
/// (F, 1, f) at row j.
class CentredExpansion {
 public:
  explicit CentredExpansion(const Expansion& expansion)
      : expansion_(expansion), offsets_(expansion.margins.offsets(true)) {}

  [[nodiscard]] Matrix left(const Order& rows) const {
    return extended(rows, [](double f) { return std::pair(-f, -1.0); });
  }
  [[nodiscard]] Matrix right(const Order& rows) const {
    return extended(rows, [](double f) { return std::pair(1.0, f); });
  }
  [[nodiscard]] double diagonal(std::size_t i) const {
    return expansion_.norms[i] - 2 * offsets_[i];
  }

 private:
  [[nodiscard]] Matrix extended(const Order& rows,
                                std::pair<double, double> (*more)(double)) const {
    Matrix values = expansion_.features(rows);
    const std::size_t rank = values.rows();
    values.resize(rank + 2);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::tie(values[rank][i], values[rank + 1][i]) = more(offsets_[rows[i]]);
    }
    return values;
  }

  const Expansion& expansion_;
  std::vector<double> offsets_;
};

}  // namespace

StatisticPtr triple_statistic(const KernelModel& model, bool centred, const Workload& workload,
                              Nanoseconds to_beat) {
  if (model.grams.size() != 3 || model.bank.size() != 1 || model.form.normalize) return nullptr;
  const double passes = workload.pairings * static_cast<double>(workload.shifts);
  const auto expanded =
      expansions(model.grams, to_beat / (passes * static_cast<double>(model.rows())));
  return expanded.empty() ? nullptr : std::make_shared<TripleStatistic>(model, expanded, centred);
}

std::optional<CentredProduct> centred_product(const std::vector<GramPtr>& two,
                                              Nanoseconds to_beat) {
  // Finding, checking and twice computing both sets of features takes so many times their products.
  constexpr double kPasses = 12;
  const std::size_t n = two[0]->size();
  const auto expanded = expansions(two, to_beat / (kPasses * static_cast<double>(n)));
  if (expanded.empty()) return std::nullopt;
  const CentredExpansion x(expanded[0]);
  const CentredExpansion y(expanded[1]);
  const Nanoseconds cost =
      static_cast<double>(n) * (expanded[0].features.row_cost() + expanded[1].features.row_cost());
  const Matrix moments = sum_over_rows(
      n, cost, [&](const Order& rows) { return inner_products(x.right(rows), y.right(rows)); });
  std::vector<double> row_sums(n);
  for_each_stretch(n, cost, [&](std::size_t /*k*/, const Order& rows) {
    const Matrix own = x.left(rows);
    const Matrix others = moments * y.left(rows);
    double* sums = &row_sums[rows[0]];
    for (std::size_t a = 0; a < own.rows(); ++a) {
      for (std::size_t i = 0; i < rows.size(); ++i) sums[i] += own[a][i] * others[a][i];
    }
    for (const std::size_t i : rows) row_sums[i] -= x.diagonal(i) * y.diagonal(i);
  });
  return CentredProduct{{expanded[0].margins, expanded[1].margins}, std::move(row_sums)};
}

}  // namespace perpend::detail
