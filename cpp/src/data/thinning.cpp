#include "data/thinning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "data/repeats.hpp"
#include "numeric/random.hpp"
#include "numeric/sums.hpp"
#include "perpend/tables.hpp"

namespace perpend::detail {
namespace {

using Repeating = std::span<const Repeats* const>;

/// Fewer distinct observations than this are the cells of a table of counts, written out.
constexpr std::size_t kFewestOriginals = 40;
/// Fewer rows could show no dependence at all.
constexpr std::size_t kFewestKept = 20;
/// An excess counts from so many standard errors.
constexpr double kClearExcess = 3.5;

/// Runs count as copies if this share of the rows repeat the one before, beyond chance. Tables in
/// which neighbours are merely alike reach half of it.
constexpr double kLeastInRuns = 0.2;
/// Rows so far apart that this share still do are as good as independent.
constexpr double kLeftInRuns = 0.02;
/// Where a run of copies ends, each variable changes at least this nearly as often as chance has
/// it. The first column by which a table is sorted does not, and nor does a series of labels.
constexpr double kFreshDraws = 0.85;

/// The odds against independent rows having counts with a common divisor.
constexpr double kOddsOfDivisor = 2000;

/// A dispersion of 1 plus this takes a level of 5% to 7%.
constexpr double kHarmlessDispersion = 0.15;
/// Numbers that are more dispersed than this are codes, of kinds that differ in size.
constexpr double kMostDispersion = 30;
/// Copies disperse one column as much as the whole rows, within this factor for noise and for a
/// liking for round numbers. Dependence disperses only the whole rows.
constexpr double kAlikeDispersions = 4;
/// Beside labels, fewer cells are often uneven by themselves, as when each label has its own habits
/// of rounding.
constexpr std::size_t kFewestCells = 100;
/// One column may not show a dispersion below this, a bootstrap's and some noise. Between numbers,
/// no dependence is both so rough and so slight, so there it need not.
constexpr double kSlightDispersion = 2.5;
/// All of the rows' excess shows between neighbouring values too, or with noise at least this
/// share.
constexpr double kRoughShare = 0.5;
/// If chance accounts for so few pairs, for each that copies make, equal rows are all copies.
constexpr double kFewChanceTies = 0.1;
/// Some rows are copied more often than most, so the step is this many times the dispersion.
constexpr double kStepPerDispersion = 1.75;

double chance_of_equal(const Groups& groups) {
  const auto n = static_cast<double>(groups.rows.size());
  return sum_over(groups.sizes.size(),
                  [&](std::size_t g) { return groups.sizes[g] * (groups.sizes[g] - 1.0); }) /
         (n * (n - 1));
}

double share_equal_at(const Order& values, std::size_t lag) {
  const std::size_t pairs = values.size() - lag;
  return sum_over(pairs, [&](std::size_t i) { return values[i] == values[i + lag] ? 1.0 : 0.0; }) /
         static_cast<double>(pairs);
}

std::uint32_t divisor_of(const Groups& groups) {
  return std::reduce(groups.sizes.begin(), groups.sizes.end(), 0U,
                     [](std::uint32_t a, std::uint32_t b) { return std::gcd(a, b); });
}

/// The rows grouped by their values in all the variables, along the grid of the last.
GridGroups cells_of(Repeating variables) {
  GridGroups cells = variables[0]->groups;
  for (const Repeats* next : variables.subspan(1)) cells = nested(cells, next->groups);
  return cells;
}

/// That of whole rows, between neighbours in one variable that are equal in the others. A smooth
/// dependence does not raise it.
double dispersion_along(const Repeats* along, Repeating variables) {
  std::vector order(variables.begin(), variables.end());
  std::swap(*std::ranges::find(order, along), order.back());
  return dispersion_of(cells_of(order));
}

/// One in every `step` rows of each cell, from a start that its first row picks at random.
Order share_of_each(const Groups& cells, double step) {
  std::vector<double> due(cells.sizes.size(), -1);
  Order kept;
  for (std::uint32_t i = 0; i < cells.of_row.size(); ++i) {
    double& wait = due[cells.of_row[i]];
    if (wait < 0) wait = step * Random(0, i).uniform();
    if (wait < 1) kept.push_back(i);
    wait += wait < 1 ? step - 1 : -1;
  }
  return kept;
}

bool has_runs(const Repeats& variable) {
  return variable.changes <= (1 - kLeastInRuns) * (1 - variable.chance);
}

/// Copies side by side, as after a join in the order of its key.
Order without_runs(Repeating variables, const Groups& cells) {
  const std::size_t n = cells.rows.size();
  const double chance = chance_of_equal(cells);
  const auto in_runs = [&](std::size_t lag) {
    return (share_equal_at(cells.of_row, lag) - chance) / (1 - chance);
  };
  const double excess = in_runs(1);
  const double error = std::sqrt(chance / (1 - chance) / static_cast<double>(n));
  const auto is_drawn_afresh = [&](const Repeats* each) {
    return each->changes >= kFreshDraws * (1 - excess) * (1 - each->chance);
  };
  if (excess < std::max(kLeastInRuns, kClearExcess * error) ||
      !std::ranges::all_of(variables, is_drawn_afresh)) {
    return {};
  }
  Order kept;
  // If runs often merge by chance, the first rows of runs would leave out the common values.
  if (chance <= kLeftInRuns) {
    for (std::uint32_t i = 0; i < n; ++i) {
      if (i == 0 || cells.of_row[i] != cells.of_row[i - 1]) kept.push_back(i);
    }
    return kept;
  }
  std::size_t step = 2;
  while (step * kFewestOriginals < n && in_runs(step) > std::max(kLeftInRuns, error))
    step += 1 + step / 8;
  for (std::uint32_t i = 0; i < n; i += step) kept.push_back(i);
  return kept;
}

/// Every row copied equally often, as by appending a table to itself.
Order without_equal_copies(const Groups& cells) {
  const std::uint32_t divisor = divisor_of(cells);
  // Counts that people publish or make up are round, so fives are no more of a sign than twos.
  const double odds = std::pow(divisor % 5 == 0 ? 2 : divisor, cells.sizes.size() - 1);
  return odds < kOddsOfDivisor ? Order() : share_of_each(cells, divisor);
}

bool is_fine(const Repeats* variable) {
  return !variable->groups.positions.empty() && variable->dispersion < kMostDispersion;
}

/// How many pairs of rows are equal in all the variables, without the work of listing the cells.
double equal_pairs(Repeating variables) {
  const auto count = [&inner = variables.back()->groups](const Groups& outer) {
    Order met(inner.sizes.size());
    std::size_t pairs = 0;
    for (std::size_t g = 0; g < outer.sizes.size(); ++g) {
      const auto rows = std::span(outer.rows).subspan(outer.starts[g], outer.sizes[g]);
      for (const std::uint32_t i : rows) pairs += met[inner.of_row[i]]++;
      for (const std::uint32_t i : rows) met[inner.of_row[i]] = 0;
    }
    return static_cast<double>(pairs);
  };
  return variables.size() == 2 ? count(variables[0]->groups)
                               : count(cells_of(variables.first(variables.size() - 1)));
}

/// The pairs of equal rows beyond those that the variables' own ties account for.
struct ExcessPairs {
  explicit ExcessPairs(Repeating variables) {
    const auto n = static_cast<double>(variables[0]->groups.rows.size());
    by_chance = n * (n - 1) / 2;
    double unlike = 1;  // The margins absorb the rest of an excess.
    for (const Repeats* each : variables) {
      by_chance *= each->chance;
      unlike *= 1 - each->chance;
    }
    count = equal_pairs(variables) - by_chance;
    dispersion = 1 + 2 * count / (n * unlike);
    is_clear = count > kClearExcess * std::sqrt(by_chance * unlike + 1) &&
               dispersion > 1 + kHarmlessDispersion;
  }

  double by_chance;
  double count;
  double dispersion;
  bool is_clear;
};

/// Copies in any order and number.
Order without_excess(Repeating variables, const Groups& cells, const ExcessPairs& excess) {
  const double dispersion = excess.dispersion;
  const bool all_fine = std::ranges::all_of(variables, is_fine);
  if (!all_fine && cells.sizes.size() < kFewestCells) return {};
  const bool is_slight = all_fine && dispersion < kSlightDispersion;
  const auto agrees = [&](const Repeats* each) {
    const double ratio = (each->dispersion - 1) / (dispersion - 1);
    return is_fine(each) && (is_slight || ratio > 1 / kAlikeDispersions) &&
           ratio < kAlikeDispersions &&
           dispersion_along(each, variables) - 1 > kRoughShare * (dispersion - 1);
  };
  if (std::ranges::none_of(variables, agrees)) return {};
  if (excess.by_chance < kFewChanceTies * excess.count) return first_of_each(cells);
  return share_of_each(cells, kStepPerDispersion * dispersion);
}

/// What is repeated is then a function of those labels, as a district's mean income is.
bool labels_name(Repeating variables, const Groups& cells) {
  return std::ranges::any_of(variables, [&](const Repeats* each) {
    return each->is_label && is_id_like(each->groups.sizes.size(), cells.sizes.size());
  });
}

}  // namespace

Repeats::Repeats(const Observations& data)
    : groups(grid_groups_of(data)),
      is_label(data.numeric.empty()),
      chance(chance_of_equal(groups)),
      changes(1 - share_equal_at(groups.of_row, 1)),
      divisor(divisor_of(groups)),
      dispersion(dispersion_of(groups)) {}

Order thinned_rows(Repeating variables) {
  const bool in_runs =
      std::ranges::all_of(variables, [](const Repeats* each) { return has_runs(*each); });
  const bool divisible =
      std::ranges::all_of(variables, [](const Repeats* each) { return each->divisor > 1; });
  std::optional<ExcessPairs> excess;
  const bool dispersed =
      std::ranges::any_of(variables, is_fine) && excess.emplace(variables).is_clear;
  if (!in_runs && !divisible && !dispersed) return {};
  const Groups cells = cells_of(variables);
  if (labels_name(variables, cells)) return {};
  Order kept = divisible ? without_equal_copies(cells) : Order();
  if (kept.size() < kFewestOriginals && in_runs) kept = without_runs(variables, cells);
  if (kept.size() >= kFewestOriginals) return kept;
  kept = dispersed ? without_excess(variables, cells, *excess) : Order();
  return kept.size() < kFewestKept ? Order() : kept;
}

Order thinned_rows(const PairedSample& sample) {
  if (sample[0].rows() < kFewestOriginals || !may_have_copies(sample)) return {};
  std::vector<Repeats> all;
  for (const Observations& data : sample) {
    if (!data.constant) all.emplace_back(data);
  }
  if (all.size() < 2) return {};
  std::vector<const Repeats*> variables;
  for (const Repeats& each : all) variables.push_back(&each);
  return thinned_rows(variables);
}

}  // namespace perpend::detail
