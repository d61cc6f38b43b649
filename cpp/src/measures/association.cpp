// Measures of ranks for any number of scalar variables. Spearman's rho, Blomqvist's beta and tail
// dependence are one formula: the mean product of a score of each variable's rank, scaled to 0 for
// independent variables and 1 for those that rise together (Schmid and Schmidt 2007).
#include "measures/association.hpp"

#include <algorithm>
#include <cmath>

#include "data/derived.hpp"
#include "measures/copula.hpp"
#include "measures/prepared.hpp"
#include "numeric/sort.hpp"
#include "numeric/sums.hpp"
#include "runtime/errors.hpp"

namespace perpend::detail {
namespace {

using RankScores = std::vector<std::vector<double>>;  // Of each variable, for each row.

/// One such mean product.
class Concordance {
 public:
  explicit Concordance(RankScores scores) : scores_(std::move(scores)) {
    const auto count = static_cast<double>(scores_.size());
    const std::size_t n = scores_[0].size();
    for (const std::vector<double>& own : scores_) {
      const double level = mean(own);
      const auto power = [&](std::size_t i) {
        double product = own[i];
        for (std::size_t m = 1; m < scores_.size(); ++m) product *= own[i];
        return product;
      };
      const double with_itself =
          sum_over(n, power) / static_cast<double>(n) - std::pow(level, count);
      by_chance_ *= level;
      most_ *= std::pow(std::max(with_itself, 0.0), 1 / count);
    }
  }

  double operator()(std::span<const Order> orders) const {
    if (most_ == 0) return 0;
    const std::size_t n = scores_[0].size();
    const double total = sum_over(n, [&](std::size_t i) {
      double product = 1;
      for (std::size_t m = 0; m < scores_.size(); ++m) product *= scores_[m][row_at(orders[m], i)];
      return product;
    });
    return std::clamp((total / static_cast<double>(n) - by_chance_) / most_, -1.0, 1.0);
  }

 private:
  RankScores scores_;
  double by_chance_ = 1;
  double most_ = 1;
};

/// Scores that fall from the lowest rank, or from the highest, and end after a share of the rows:
/// steadily, or in one step. Tied rows get the mean over their ranks.
std::vector<double> scores_of(const Observations& data, bool upper, double share, bool is_step) {
  std::vector<double> values = column_of(data.values, 0);
  if (upper) std::ranges::transform(values, values.begin(), std::negate());
  const double end = share * static_cast<double>(values.size());
  const auto mean_score = [=](double first, double count) {
    const auto integral = [=](double rank) {
      const double reached = std::min(rank, end);
      return is_step ? reached : reached * (1 - reached / (2 * end));
    };
    return (integral(first + count) - integral(first)) / count;
  };
  const auto by_sorting = [&](std::span<const double> lowest) {
    const Groups groups = groups_of(lowest);
    std::vector<double> of_group(groups.sizes.size());
    std::ranges::transform(groups.starts, groups.sizes, of_group.begin(), mean_score);
    return arranged(of_group, groups.of_row);
  };
  if (share == 1) return by_sorting(values);

  // Only the rows up to the last value that scores need ranks, and before a step not even they.
  std::vector<double> scores = values;
  const auto position = static_cast<std::size_t>(std::ceil(end)) - 1;
  const double last = order_statistics(scores, position, position).first;
  if (is_step) {
    const auto count = [&](auto relation) {
      return sum_over(values.size(),
                      [&](std::size_t i) { return relation(values[i], last) ? 1. : 0.; });
    };
    const double tied = mean_score(count(std::less()), count(std::equal_to()));
    for (std::size_t i = 0; i < values.size(); ++i) {
      scores[i] = (values[i] < last ? 1 : 0) + (values[i] == last ? tied : 0);
    }
    return scores;
  }
  Order rows;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (values[i] <= last) rows.push_back(i);
  }
  const std::vector<double> found = by_sorting(arranged(values, rows));
  std::ranges::fill(scores, 0);
  for (std::size_t k = 0; k < rows.size(); ++k) scores[rows[k]] = found[k];
  return scores;
}

RankScores rank_scores(const PairedSample& sample, std::string_view name, bool upper = true,
                       double share = 1, bool is_step = false) {
  require_ranks(sample, std::string(name));
  RankScores scores(sample.size());
  parallel_for(sample.size(), 30 * static_cast<double>(sample.size() * sample[0].rows()),
               [&](std::size_t m) { scores[m] = scores_of(sample[m], upper, share, is_step); });
  return scores;
}

/// A test goes by the size of a value that has a sign.
Prepared prepare_signed(const PairedSample& sample, std::function<double(const Pairing&)> value) {
  const double sign = value(Pairing(sample.size())) < 0 ? -1 : 1;
  const std::size_t n = sample[0].rows();
  Prepared prepared = prepare_statistic(function_statistic(
      n, sample.size(), Route::sorted, 4 * static_cast<double>(n * sample.size()), 1e-12,
      [value = std::move(value)](const Pairing& pairing) { return std::abs(value(pairing)); }));
  prepared.sign = sign;
  return prepared;
}

/// What a measure takes the mean over.
struct Tails {
  std::string_view name;
  std::vector<bool> upper;  ///< Of each tail.
  double share;
  bool is_step = false;

  /// The tails that differ among so many variables. Scores that span all the ranks, or step at
  /// their middle, are 1 less those of the other tail, which for two gives the same value.
  [[nodiscard]] std::vector<bool> distinct(std::size_t variables) const {
    return variables == 2 && share == (is_step ? 0.5 : 1) ? std::vector<bool>{upper[0]} : upper;
  }
};

Tails tails_of(const Spearman& options, std::size_t /*rows*/) {
  using enum Spearman::Kind;
  const double share = options.share;
  if (!(share > 0 && share <= 1)) reject(Option{"share"}, " must be in (0, 1], got ", share);
  if (options.kind == pairwise && share < 1)
    reject(Option{"kind", "pairwise"}, " takes no ", Option{"share"});
  return {Spearman::kTraits.name,
          options.kind == both ? std::vector{false, true} : std::vector{options.kind != lower},
          share};
}

Tails tails_of(const Blomqvist& /*options*/, std::size_t /*rows*/) {
  return {Blomqvist::kTraits.name, {false, true}, 0.5, true};
}

Tails tails_of(const TailDependence& options, std::size_t rows) {
  return {TailDependence::kTraits.name,
          {options.tail == TailDependence::Tail::upper},
          1 / std::sqrt(rows)};
}

/// Centres scores and scales them to a norm, unless they are all the same.
void standardise(std::span<double> scores, double norm) {
  const bool varies = std::ranges::min(scores) < std::ranges::max(scores);
  const double level = mean(scores);
  const double factor =
      varies ? norm / std::sqrt(variance(scores) * static_cast<double>(scores.size())) : 0;
  for (double& score : scores) score = factor * (score - level);
}

Prepared prepare_tails(const PairedSample& sample, const Tails& tails) {
  std::vector<Concordance> parts;
  for (const bool upper : tails.distinct(sample.size()))
    parts.emplace_back(rank_scores(sample, tails.name, upper, tails.share, tails.is_step));
  return prepare_signed(sample, [parts = std::move(parts)](const Pairing& pairing) {
    return sum_over(parts.size(), [&](std::size_t k) { return parts[k](pairing); }) /
           static_cast<double>(parts.size());
  });
}

/// The scores in each tail, end to end, with a norm of 1 in all.
std::vector<double> scores_in(const Tails& tails, const Observations& data) {
  const std::vector<bool> distinct = tails.distinct(2);
  std::vector<double> all;
  for (const bool upper : distinct) {
    RankScores scores = rank_scores({data}, tails.name, upper, tails.share, tails.is_step);
    standardise(scores[0], 1 / std::sqrt(distinct.size()));
    all.insert(all.end(), scores[0].begin(), scores[0].end());
  }
  return all;
}

/// The mean correlation of the ranks over all pairs of variables, from the variance of their sum.
Prepared prepare_mean_correlation(const PairedSample& sample) {
  RankScores scores = rank_scores(sample, "spearman");
  const std::size_t n = sample[0].rows();
  double varying = 0;
  for (std::size_t m = 0; m < scores.size(); ++m) {
    standardise(scores[m], 1);
    varying += sample[m].constant ? 0 : 1;
  }
  return prepare_signed(sample, [=, scores = std::move(scores)](const Pairing& pairing) {
    const double squares = sum_over(n, [&](std::size_t i) {
      double total = 0;
      for (std::size_t m = 0; m < scores.size(); ++m) total += scores[m][row_at(pairing[m], i)];
      return total * total;
    });
    const auto count = static_cast<double>(scores.size());
    return std::clamp((squares - varying) / (count * (count - 1)), -1.0, 1.0);
  });
}

}  // namespace

Prepared prepare(const Spearman& options, const PairedSample& sample) {
  const Tails tails = tails_of(options, sample[0].rows());
  return options.kind == Spearman::Kind::pairwise ? prepare_mean_correlation(sample)
                                                  : prepare_tails(sample, tails);
}

Prepared prepare(const Blomqvist& options, const PairedSample& sample) {
  return prepare_tails(sample, tails_of(options, sample[0].rows()));
}

Prepared prepare(const TailDependence& options, const PairedSample& sample) {
  return prepare_tails(sample, tails_of(options, sample[0].rows()));
}

std::vector<double> correlated_scores(const Measure& measure, const Observations& data) {
  const auto of_chosen = [&](const auto& options) -> std::vector<double> {
    if constexpr (requires { tails_of(options, 0); }) {
      return scores_in(tails_of(options, data.rows()), data);
    }
    return {};
  };
  return std::visit(of_chosen, measure);
}

// Ranks are uniform, so the uniform law is the product of their own laws, and this MMD is dHSIC.
Prepared prepare(const CopulaMmd& options, const PairedSample& sample) {
  RankScores ranks = rank_scores(sample, "copula_mmd");
  PairedSample copula;
  for (std::vector<double>& own : ranks)
    copula.push_back(derived(sample[copula.size()], std::move(own)));
  return prepare(Hsic{.kernels = {kernels::Gaussian{options.sigma}}}, copula);
}

}  // namespace perpend::detail
