// With features f and g of variance 1, z = sum f(x) g(y) / sqrt(n) is nearly standard normal under
// independence. A member adds up z^2 within each pair of groups of features, and then either adds
// up the pairs or takes the best. One pass of the engine gives every z under every shift.
#include <cmath>
#include <string_view>
#include <utility>

#include "engine/cross_moments.hpp"
#include "measures/bank/curves.hpp"
#include "measures/bank/part.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

/// Two bases, and the weights of their two members. If they differ, they meet both ways round.
struct BasisPair {
  std::string_view name;
  std::array<BasisKind, 2> bases;
  MemberWeights all;
  MemberWeights best;
};

// bench/power.py says on which relationships the weights were chosen. A member that the variables
// have no use for costs the others nothing, so one for a few columns can afford a large weight.
constexpr std::array kBasisPairs{
    BasisPair{"trend", {kTrends, kTrends}, {17, 6}, {2.5, 1.5}},
    BasisPair{"line", {kValues, kValues}, {4.5, 2}, {4, 1.5}},
    BasisPair{"spread", {kSpreads, kSpreads}, {5.5, 0}, {2, 0}},
    BasisPair{"outliers", {kOutliers, kOutliers}, {0, 2}, {0.7, 1}},
    BasisPair{"depth", {kDepth, kDepth}, {1.5, 0}, {0, 0}},
    BasisPair{"curve", {kSlowWaves, kSlowWaves}, {4, 6}, {4, 2}},
    BasisPair{"spread", {kSpreads, kTrends}, {1, 0.7}, {5.5, 1.5}},
    BasisPair{"depth", {kDepth, kTrends}, {1, 3}, {0, 0}},
    BasisPair{"wave", {kFastWaves, kTrends}, {3, 2.5}, {4, 2.5}},
    BasisPair{"interaction", {kProducts, kTrends}, {4.5, 3}, {3.5, 2}},
    BasisPair{"interaction", {kProducts, kDepth}, {4, 0.5}, {0, 0}},
    BasisPair{"pattern", {kPatterns, kTrends}, {5, 14}, {6, 8}},
};

/// Calls `use` with each pair of bases, those for x and y, and the share of its weights that they
/// get.
template <class Use>
void for_each_basis_pair(Use use) {
  for (const BasisPair& pair : kBasisPairs) {
    const auto [a, b] = pair.bases;
    use(pair, std::array{a, b}, a == b ? 1 : 0.5);
    if (a != b) use(pair, std::array{b, a}, 0.5);
  }
}

/// Points at a term's sums for each feature of group u of x with each of group v of y.
void find_pair(const double* sums, std::size_t shifts, const GroupedBasis& x, std::size_t u,
               const GroupedBasis& y, std::size_t v, std::vector<const double*>& pair) {
  pair.clear();
  for (std::size_t a = u * x.group; a < (u + 1) * x.group; ++a) {
    for (std::size_t b = v * y.group; b < (v + 1) * y.group; ++b) {
      pair.push_back(sums + (a * y.features.size() + b) * shifts);
    }
  }
}

class CorrelationPart final : public BankPart {
 public:
  CorrelationPart(const BankVariables& variables, std::size_t rows)
      : variables_(variables),
        bases_{bases_of(variables[0], variables[1], rows),
               bases_of(variables[1], variables[0], rows)},
        model_{rows, {}, {}, {}} {
    for_each_basis_pair([&](const BasisPair& /*pair*/, std::array<BasisKind, 2> kinds, double) {
      // Labels have only trends, which then stand in for the basis that the other variable has.
      const bool alike = kinds[0] == kinds[1];
      for (std::size_t m = 0; m < 2; ++m) {
        if (alike && bases_[m][kDepth].features.empty()) kinds[m] = kTrends;
      }
      const bool exists = bases_[0][kinds[0]].groups() > 0 && bases_[1][kinds[1]].groups() > 0;
      term_of_.push_back(exists ? term_for(kinds) : kNoTerm);
    });
    starts_ = {0};
    for (std::size_t t = 0; t < model_.bank.size(); ++t) {
      starts_.push_back(starts_.back() + model_.entries(t));
    }
  }

  // The number of rows and each term's sums, by entry and shift; then rows times each term's grain.
  [[nodiscard]] std::vector<std::size_t> piece_sizes(std::size_t shifts) const override {
    return {1 + starts_.back() * shifts, model_.bank.size()};
  }
  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override { return model_.cost(shifts); }

  [[nodiscard]] Summer fit(const RankedPair& ranked) const override {
    VariableCurves curves;
    for_each_variable(variables_, [&](std::size_t m) {
      curves[m] = std::make_shared<Curves>(variables_[m], bases_[m], ranked[m]);
    });
    return [this, &ranked, curves](const Pairing& pairing, Window window) {
      return sums_of(ranked, curves, pairing, window);
    };
  }

  void score(Pieces& sums, Scorecard& card) const override {
    std::vector<TermScores> terms(model_.bank.size());
    parallel_for(terms.size(), static_cast<double>(sums[0].size()),
                 [&](std::size_t t) { terms[t] = scores_of(t, sums[0], sums[1][t], card); });
    for (std::size_t t = 0; t < terms.size(); ++t) {
      // Chance coincidences of outliers would drown every other sign of a column.
      if (kinds_[model_.bank[t][0]] == kOutliers && kinds_[model_.bank[t][1]] == kOutliers)
        continue;
      for (std::size_t m = 0; m < 2; ++m) {
        credit(variables_[m], basis_of(t, m), basis_of(t, 1 - m), sums[0][0], terms[t].best_of[m],
               card);
      }
    }
    sums = sums.subspan(2);
    for (const std::size_t term : term_of_) {
      for (std::size_t k = 0; k < 2; ++k) {
        card.members.push_back(term == kNoTerm ? card.blank() : terms[term].members[k]);
      }
    }
  }

 private:
  static constexpr std::size_t kNoTerm = ~std::size_t{0};

  using VariableCurves = std::array<std::shared_ptr<const Curves>, 2>;

  struct TermScores {
    std::array<Scores, 2> members;  ///< Of all pairs of groups, and of the best pair.
    std::array<Matrix, 2>
        best_of;  ///< For each group of each variable, the squares of its best pair.
  };

  [[nodiscard]] const GroupedBasis& basis_of(std::size_t t, std::size_t variable) const {
    return bases_[variable][kinds_[model_.bank[t][variable]]];
  }

  std::size_t set_for(std::size_t variable, BasisKind kind) {
    for (std::size_t g = 0; g < kinds_.size(); ++g) {
      if (kinds_[g] == kind && model_.variable_of[g] == variable) return g;
    }
    kinds_.push_back(kind);
    model_.variable_of.push_back(variable);
    model_.features.push_back({.basis = {}, .rank = bases_[variable][kind].features.size()});
    return kinds_.size() - 1;
  }

  std::size_t term_for(std::array<BasisKind, 2> kinds) {
    const Term term{set_for(0, kinds[0]), set_for(1, kinds[1])};
    const std::size_t t = std::ranges::find(model_.bank, term) - model_.bank.begin();
    if (t == model_.bank.size()) model_.bank.push_back(term);
    return t;
  }

  [[nodiscard]] Sums sums_of(const RankedPair& ranked, const VariableCurves& curves,
                             const Pairing& pairing, Window window) const {
    FeatureModel model = model_;
    model.rows = ranked[0].rows();
    const std::array rows{ArrangedRows(ranked[0], pairing[0]), ArrangedRows(ranked[1], pairing[1])};
    for (std::size_t g = 0; g < kinds_.size(); ++g) {
      const std::size_t m = model.variable_of[g];
      model.features[g] = curves[m]->features(kinds_[g], rows[m]);
    }
    Sums sums(2);
    sums[0] = cross_moments(model, Pairing(2), window, false,
                            [](CrossMoments& moments) { return std::move(moments.values); });
    for (const Term& term : model.bank) {
      const HigherMoments x = curves[0]->higher_moments(kinds_[term[0]]);
      const HigherMoments y = curves[1]->higher_moments(kinds_[term[1]]);
      // These give z its third and its fourth cumulant.
      sums[1].push_back(sums[0][0] * std::max(x.skew * y.skew, std::sqrt(x.kurtosis * y.kurtosis)));
    }
    return sums;
  }

  [[nodiscard]] TermScores scores_of(std::size_t t, std::span<const double> sums,
                                     double summed_grain, const Scorecard& card) const {
    const std::size_t shifts = card.shifts;
    const double rows = sums[0];
    const GroupedBasis& x = basis_of(t, 0);
    const GroupedBasis& y = basis_of(t, 1);
    std::array scores{card.blank(), card.blank()};
    std::array best_of{Matrix(x.groups(), shifts), Matrix(y.groups(), shifts)};
    std::vector<const double*> pair;
    for (std::size_t u = 0; u < best_of[0].rows(); ++u) {
      for (std::size_t v = 0; v < best_of[1].rows(); ++v) {
        find_pair(&sums[1 + starts_[t] * shifts], shifts, x, u, y, v, pair);
        simd::table().tally_squares(pair.data(), pair.size(), shifts, scores[0].values.data(),
                                    best_of[0][u].data(), best_of[1][v].data());
      }
    }
    for (std::size_t u = 0; u < x.groups(); ++u) raise(scores[1].values, best_of[0][u]);
    const double grain = summed_grain / rows / std::sqrt(rows);
    const auto finish = [&](Scores& member) {
      for (double& score : member.values) score /= rows;
      smooth_squares(member.values, grain);
    };
    finish(scores[0]);
    if (x.groups() * y.groups() == 1) return {{scores[0], scores[0]}, std::move(best_of)};
    finish(scores[1]);
    return {std::move(scores), std::move(best_of)};
  }

  static void raise(std::span<double> best, std::span<const double> values) {
    for (std::size_t s = 0; s < best.size(); ++s) best[s] = std::max(best[s], values[s]);
  }

  /// Credits each group's columns with its best pair, less what many features gain by chance.
  static void credit(const BankVariable& variable, const GroupedBasis& own,
                     const GroupedBasis& other, double rows, Matrix& best, Scorecard& card) {
    const auto degrees = [](const GroupedBasis& basis) {
      return sum_over(basis.group, [&](std::size_t a) { return basis.features[a].weight; });
    };
    const double more = degrees(own) * degrees(other) - 1;
    const double chance = more + std::sqrt(more);
    const double per_row = 1 / rows;
    for (std::size_t u = 0; u < own.groups(); ++u) {
      const Recipe& recipe = own.features[u * own.group];
      if (recipe.factors.size() > 1 && !recipe.multiplies) continue;
      for (double& score : best[u]) score = score * per_row - chance;
      const BankColumn& column = variable[recipe.factors[0].column];
      recipe.multiplies ? card.credit_pair(column, variable[recipe.factors[1].column], best[u])
                        : card.credit(column, best[u]);
    }
  }

  const BankVariables& variables_;
  std::array<Bases, 2> bases_;
  FeatureModel model_;                ///< With no features but their number.
  std::vector<BasisKind> kinds_;      ///< Of each of its sets.
  std::vector<std::size_t> starts_;   ///< How many entries come before each term.
  std::vector<std::size_t> term_of_;  ///< For each pair of bases, each way round.
};

}  // namespace

BankPartPtr correlation_part(const BankVariables& variables, std::size_t rows) {
  return std::make_unique<CorrelationPart>(variables, rows);
}

Members correlation_members(bool against_labels) {
  Members members;
  for_each_basis_pair([&](const BasisPair& pair, std::array<BasisKind, 2> kinds, double share) {
    const auto is_plain = [](BasisKind kind) { return kind != kOutliers && kind != kPatterns; };
    const std::string name(pair.name);
    members.push_back({name, share * pair.all(against_labels)});
    members.push_back(
        {name, share * pair.best(against_labels), std::ranges::all_of(kinds, is_plain)});
  });
  return members;
}

}  // namespace perpend::detail
