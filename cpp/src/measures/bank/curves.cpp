#include "measures/bank/curves.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

using ByBin = std::vector<double>;

/// A feature that is all in about so many rows counts half. Its chance correlations are large, and
/// would hide those of other columns.
constexpr double kFewRows = 4;
/// So many rows are enough to scale a feature of several columns by.
constexpr std::size_t kScalingRows = 1 << 14;
/// Of a function of order 1, anything less is rounding.
constexpr double kNoVariance = 1e-20;

/// Functions of one column's bins.
class BinSpace {
 public:
  BinSpace(const OrderedColumn& column, std::size_t rows)
      : bins_(column.bins), rows_(static_cast<double>(rows)) {
    // Tukey's lambda law of this shape has nearly the normal quantiles, up to scale.
    constexpr double kShape = 0.14;
    for (const RankBin& bin : bins_) {
      normal_.push_back(std::pow(bin.middle, kShape) - std::pow(1 - bin.middle, kShape));
    }
  }

  /// The first `count` of a family.
  [[nodiscard]] std::vector<ByBin> family(Curve curve, std::size_t count, bool numeric) const {
    if (!numeric) return indicators(count);
    if (curve == Curve::wave) return waves(count);
    // By chance, two variables share a handful of the rows that are this far out.
    const double extreme = 2 * std::sqrt(rows_);
    return {of([&](const RankBin& bin) {
      if (curve == Curve::value) return bin.value;
      if (curve == Curve::square) return bin.standard * bin.standard;
      if (curve == Curve::outlier) {
        return std::max(0.0, std::log(extreme / (rows_ * std::min(bin.middle, 1 - bin.middle))));
      }
      const double normal = normal_[&bin - bins_.data()];
      return curve == Curve::spread ? std::abs(normal) : normal;
    })};
  }

 private:
  template <class Function>
  [[nodiscard]] ByBin of(Function function) const {
    ByBin values(bins_.size());
    std::ranges::transform(bins_, values.begin(), function);
    return standardised(std::move(values));
  }

  [[nodiscard]] double mean_product(const ByBin& f, const ByBin& g) const {
    return sum_over(f.size(), [&](std::size_t b) { return bins_[b].size * f[b] * g[b]; }) / rows_;
  }

  [[nodiscard]] ByBin standardised(ByBin f) const {
    const double centre =
        sum_over(f.size(), [&](std::size_t b) { return bins_[b].size * f[b]; }) / rows_;
    for (double& value : f) value -= centre;
    const double variance = mean_product(f, f);
    const double factor = variance > kNoVariance ? 1 / std::sqrt(variance) : 0;
    for (double& value : f) value *= factor;
    return f;
  }

  [[nodiscard]] std::vector<ByBin> indicators(std::size_t count) const {
    std::vector<ByBin> all;
    for (std::size_t k = 0; k < count; ++k) {
      all.push_back(of([&](const RankBin& bin) { return &bin == &bins_[k] ? 1.0 : 0.0; }));
    }
    return all;
  }

  /// The orthogonal polynomials in cos(pi u), by Stieltjes's recurrence.
  [[nodiscard]] std::vector<ByBin> waves(std::size_t count) const {
    std::vector<ByBin> all{
        of([](const RankBin& bin) { return std::cos(std::numbers::pi * bin.middle); })};
    while (all.size() < std::min(count, bins_.size() - 1)) {
      ByBin next = all.back();
      std::ranges::transform(next, all[0], next.begin(), std::multiplies());
      for (const ByBin& earlier : std::span(all).last(std::min<std::size_t>(all.size(), 2))) {
        const double shared = mean_product(next, earlier);
        for (std::size_t b = 0; b < next.size(); ++b) next[b] -= shared * earlier[b];
      }
      all.push_back(standardised(std::move(next)));
    }
    all.resize(count, ByBin(bins_.size()));
    return all;
  }

  const std::vector<RankBin>& bins_;
  double rows_;
  ByBin normal_;
};

using Families = std::vector<std::map<Curve, std::vector<ByBin>>>;

/// For each column, as much of each family as the bases use.
Families families_of(const BankVariable& variable, const Bases& bases,
                     const RankedVariable& ranked) {
  Families families(variable.size());
  for (const GroupedBasis& basis : bases) {
    for (const Recipe& recipe : basis.features) {
      for (const Factor& factor : recipe.factors) {
        auto& family = families[factor.column][factor.curve];
        family.resize(std::max(family.size(), factor.order + 1));
      }
    }
  }
  const auto cost = static_cast<Nanoseconds>(200 * variable.size() * ranked.columns[0].bins.size());
  parallel_for(variable.size(), cost, [&](std::size_t c) {
    const BinSpace space(ranked.columns[c], ranked.rows());
    for (auto& [curve, family] : families[c]) {
      family = space.family(curve, family.size(), variable[c].is_numeric());
    }
  });
  return families;
}

}  // namespace

template <class BinsOf>
void Curves::Tables::fill(BinsOf bins_of, const Order& rows, std::span<double> values) const {
  const auto apply = [&](const auto& factor, auto combine) {
    const std::uint16_t* bins = bins_of(factor.first);
    const double* table = factor.second.data();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values[i] = combine(values[i], table[bins[rows[i]]]);
    }
  };
  apply(factors[0], [](double /*so_far*/, double own) { return own; });
  for (const auto& factor : std::span(factors).subspan(1)) {
    multiplies ? apply(factor, std::multiplies()) : apply(factor, std::plus());
  }
}

HigherMoments Curves::scale(Tables& tables, double weight, const RankedVariable& ranked) {
  const bool by_bin = tables.factors.size() == 1;
  const std::vector<RankBin>& bins = ranked.columns[tables.factors[0].first].bins;
  const std::size_t rows = by_bin ? ranked.rows() : std::min(ranked.rows(), kScalingRows);
  std::vector<double> values = by_bin ? tables.factors[0].second : std::vector<double>(rows);
  if (!by_bin) {
    tables.fill([&](std::size_t c) { return ranked.columns[c].bin.data(); }, identity_order(rows),
                values);
  }
  const double centre = by_bin ? 0 : mean(values);
  std::array<double, 3> moments{};  // The second, third and fourth.
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double value = values[k] - centre;
    const double square = (by_bin ? bins[k].size : 1) * value * value;
    moments = {moments[0] + square, moments[1] + square * value,
               moments[2] + square * value * value};
  }
  for (double& moment : moments) moment /= static_cast<double>(rows);

  HigherMoments shape;
  double factor = 0;
  if (const double variance = moments[0]; variance > kNoVariance) {
    shape = {std::abs(moments[1]) / variance / std::sqrt(variance),
             std::max(0.0, moments[2] / (variance * variance) - 3)};
    const double rarity = kFewRows * shape.kurtosis / static_cast<double>(ranked.rows());
    factor = std::sqrt(weight / (variance * (1 + rarity)));
  }
  if (!by_bin && rows == ranked.rows()) {
    for (double& value : values) value *= factor;
    tables = {.factors = {}, .by_row = std::move(values)};
    return shape;
  }
  for (auto& each :
       std::span(tables.factors).first(tables.multiplies ? 1 : tables.factors.size())) {
    for (double& value : each.second) value *= factor;
  }
  return shape;
}

ArrangedRows::ArrangedRows(const RankedVariable& ranked, const Order& order)
    : order(order), bins(ranked.columns.size()) {
  parallel_for(bins.size(), static_cast<double>(2 * order.size() * bins.size()),
               [&](std::size_t c) { bins[c] = arranged(ranked.columns[c].bin, order); });
}

Curves::Curves(const BankVariable& variable, const Bases& bases, const RankedVariable& ranked) {
  const Families families = families_of(variable, bases, ranked);
  std::vector<std::pair<std::size_t, std::size_t>> features;  // A kind, and a place in it.
  Nanoseconds cost = 0;
  for (std::size_t kind = 0; kind < kBasisKinds; ++kind) {
    for (const Recipe& recipe : bases[kind].features) {
      features.emplace_back(kind, tables_[kind].size());
      tables_[kind].push_back({{}, recipe.multiplies});
      cost += static_cast<double>(3 * recipe.factors.size() * ranked.columns[0].bins.size());
    }
  }
  std::vector<HigherMoments> shapes(features.size());
  parallel_for(features.size(), cost, [&](std::size_t k) {
    const auto [kind, a] = features[k];
    const Recipe& recipe = bases[kind].features[a];
    for (const auto& [column, curve, order] : recipe.factors) {
      tables_[kind][a].factors.emplace_back(column, families[column].at(curve)[order]);
    }
    shapes[k] = scale(tables_[kind][a], recipe.weight, ranked);
  });
  for (std::size_t k = 0; k < features.size(); ++k) {
    HigherMoments& worst = higher_moments_[features[k].first];
    worst = {std::max(worst.skew, shapes[k].skew), std::max(worst.kurtosis, shapes[k].kurtosis)};
  }
}

Features Curves::features(BasisKind kind, const ArrangedRows& arranged) const {
  const auto basis = [&all = tables_[kind], &arranged](const Order& rows) {
    Matrix values(all.size(), rows.size());
    const Order numbers = detail::arranged(arranged.order, rows);
    for (std::size_t a = 0; a < all.size(); ++a) {
      if (all[a].factors.empty()) {
        std::ranges::transform(numbers, values[a].begin(),
                               [&own = all[a].by_row](std::size_t row) { return own[row]; });
      } else {
        all[a].fill([&](std::size_t c) { return arranged.bins[c].data(); }, rows, values[a]);
      }
    }
    return values;
  };
  return {.basis = basis, .rank = tables_[kind].size()};
}

}  // namespace perpend::detail
