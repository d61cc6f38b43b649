// Each pair is first tested as if its rows were independent. If that finds anything, it is tested
// again without copies of rows, and then as two time series, and the largest p-value stands.
#include <atomic>
#include <mutex>
#include <set>

#include "nulls/pvalue.hpp"
#include "series/detection.hpp"
#include "tables/screened.hpp"
#include "tables/sections.hpp"
#include "tables/shifts.hpp"
#include "tables/units.hpp"

namespace perpend::detail {
namespace {

/// Of a pair, whose rows take about a nanosecond each besides.
constexpr Nanoseconds kPairCost = 2e4;
/// A spread that is larger by this factor takes a level of 5% to 6%.
constexpr double kHarmlessSpread = 1.1;
/// With fewer rows than this for each value, a column is no key by which rows could be grouped.
constexpr std::size_t kRowsOfAGroup = 4;
/// A larger spread within sections says that they are no groups, but stretches of a slow series.
constexpr double kSpreadOfGroups = 3;
/// So it does if they leave more than this share of what the spread exceeds 1 by.
constexpr double kShareWithin = 0.5;
/// Two columns that each are just a few steps and noise may be a table of groups, or short series.
/// Fewer than this share of unrelated series look so and line up too, so it bounds their p-value.
constexpr double kSeriesLikeSteps = 0.01;

/// A target that is one of the table's columns comes just once.
std::vector<const GroupedColumn*> distinct_columns(const auto& columns) {
  std::vector<const GroupedColumn*> all;
  std::set<std::uint32_t> numbers;
  for (const GroupedColumn& column : columns) {
    if (numbers.insert(column.number).second) all.push_back(&column);
  }
  return all;
}

/// Two columns on the same rows.
class TestedPair {
 public:
  TestedPair(const ScreenColumn& x, const ScreenColumn& y, const RowSet& rows, const Random& random)
      : columns_{&x, &y},
        rows_(rows),
        x_(x.tested_on(rows, afresh_[0])),
        y_(y.tested_on(rows, afresh_[1])) {
    if (status() == Status::ok) found_ = test_pair(x_.testable(), y_.testable(), random);
  }

  [[nodiscard]] Status status() const { return std::max(x_.status(), y_.status()); }
  [[nodiscard]] double pvalue() const { return reported_pvalue(found_.log_pvalue); }

  /// The rest are for a pair that could be tested.
  [[nodiscard]] Inflation inflation() const { return inflation_of(x_.memory(), y_.memory()); }
  [[nodiscard]] double series_pvalue(const Inflation& inflation) const {
    return reported_pvalue(
        series_log_tail(x_.testable(), y_.testable(), found_.statistic, inflation));
  }

  /// The rows, thinned if they repeat as copies do.
  [[nodiscard]] RowSet thinned() const {
    if (columns_[0]->levels.empty() || columns_[1]->levels.empty()) return rows_;
    return rows_.at(thinned_rows(
        std::array{&x_.repeats(*columns_[0], rows_), &y_.repeats(*columns_[1], rows_)}));
  }

  /// The p-value that allows just for the memory within sections, if that is a slight part of all.
  [[nodiscard]] std::optional<double> grouped_pvalue(const Order& sections,
                                                     const Inflation& all) const {
    if (sections.empty()) return {};
    Order bounds{0};
    for (const std::uint32_t start : sections) bounds.push_back(rows_.count_before(start));
    bounds.push_back(rows_.count);
    const Inflation within = inflation_of(x_.memory_within(bounds), y_.memory_within(bounds));
    if (within.spread > kSpreadOfGroups || within.spread - 1 > kShareWithin * (all.spread - 1))
      return {};
    return reported_pvalue(
        inflated_log_tail(x_.testable(), y_.testable(), found_.statistic, within));
  }

 private:
  std::array<const ScreenColumn*, 2> columns_;
  const RowSet& rows_;
  std::array<Tested, 2> afresh_;
  const Tested& x_;
  const Tested& y_;
  PairTest found_{};
};

class Screen {
 public:
  Screen(const Blocks& blocks, const ScreenOptions& options)
      : blocks_(blocks),
        options_(options),
        columns_(columns_of<ScreenColumn>(blocks, kSortingCost + kPairCost / blocks.rows())),
        units_(options.structure ? options.structure->units
                                 : units_of(distinct_columns(columns_))) {
    for (ScreenColumn& column : columns_) {
      for (const Units& units : units_) {
        if (describes(column, units)) column.units.push_back(&units);
      }
    }
  }

  [[nodiscard]] const std::vector<ScreenColumn>& columns() const { return columns_; }

  ScreenedPair pair_at(std::size_t i, std::size_t j) {
    const ScreenColumn& x = columns_[i];
    const ScreenColumn& y = columns_[j];
    const RowSet shared = shared_rows(x, y);
    const Status own = std::max(x.alone.status(), y.alone.status());
    if (own != Status::ok) return untested_pair(x, y, shared.count, own);
    // The lower number goes first, so that a pair has the same bits however it is reached.
    if (x.number > y.number) std::swap(i, j);
    const TestedPair first = tested(i, j, shared);
    ScreenedPair pair = untested_pair(x, y, shared.count, first.status());
    if (pair.status != Status::ok) return pair;
    pair.pvalue = first.pvalue();
    if (pair.pvalue <= std::min(kWorthRaising, options_.max_pvalue)) {
      pair.pvalue = cautious_pvalue(i, j, shared, first);
    }
    if (pair.pvalue <= options_.max_pvalue) pair.strength = strength_of(x, y, shared);
    return pair;
  }

  void warn_of_verdicts() const {
    if (changed_by_copies_) {
      warn(
          "some rows are copies of others, as after a join, and counting each once takes the "
          "p-values of some pairs above 0.05");
    }
    if (changed_by_series_) {
      warn(
          "some columns are autocorrelated, as in a time series, and allowing for that takes the "
          "p-values of some pairs above 0.05; if the rows are independent and only their order "
          "makes them look so, shuffle them");
    }
  }

 private:
  [[nodiscard]] TestedPair tested(std::size_t i, std::size_t j, const RowSet& rows) const {
    const std::uint64_t stream = std::uint64_t{columns_[i].number} << 32 | columns_[j].number;
    return {columns_[i], columns_[j], rows, Random(options_.seed, stream)};
  }

  double cautious_pvalue(std::size_t i, std::size_t j, const RowSet& shared,
                         const TestedPair& first) {
    double pvalue = first.pvalue();
    const auto raise = [&](double to, std::atomic<bool>& changed) {
      if (pvalue <= kUsualLevel && to > kUsualLevel) changed = true;
      pvalue = std::max(pvalue, to);
    };
    const auto allow_for_series = [&](const TestedPair& pair, const Order& kept) {
      if (pair.status() != Status::ok || !(has_memory_at(i) || has_memory_at(j))) return;
      const Inflation inflation = pair.inflation();
      if (inflation.spread <= kHarmlessSpread || !are_series_at(i, j, kept)) return;
      const std::optional<double> grouped = pair.grouped_pvalue(sections(), inflation);
      const double as_series = grouped ? *grouped : pair.series_pvalue(inflation);
      const bool are_steps = !is_series_at(i) && !is_series_at(j);
      raise(are_steps ? std::min(as_series, kSeriesLikeSteps) : as_series, changed_by_series_);
    };
    RowSet distinct = distinct_rows(columns_[i], columns_[j], shared);
    if (distinct.count == shared.count) {
      allow_for_series(first, {});
      distinct = first.thinned();
    }
    if (distinct.count < shared.count) {
      const TestedPair second = tested(i, j, distinct);
      raise(second.pvalue(), changed_by_copies_);
      allow_for_series(second, distinct.listed);
    }
    return pvalue;
  }

  static RowSet distinct_rows(const ScreenColumn& x, const ScreenColumn& y, const RowSet& shared) {
    const auto both = std::ranges::find_first_of(x.units, y.units);
    return without_copies(x, y, both == x.units.end() ? shared : first_rows(shared, **both));
  }

  [[nodiscard]] const Order& sections() const {
    if (options_.structure) return options_.structure->sections;
    return sections_.get([&] { return sections_of(distinct_columns(columns_)); });
  }

  [[nodiscard]] bool holds_at(std::size_t j, const OnDemand<bool>& answer,
                              bool (*question)(const Observations&)) const {
    return answer.get(
        [&] { return question(checked({blocks_[j].variable()}, NanPolicy::omit)[0]); });
  }
  [[nodiscard]] bool has_memory_at(std::size_t j) const {
    return holds_at(j, columns_[j].has_memory, has_memory);
  }
  [[nodiscard]] bool is_series_at(std::size_t j) const {
    return holds_at(j, columns_[j].is_series, is_series);
  }

  /// On the rows that are kept, if not all. `are_series` is slow, so it is not asked where it is
  /// plain what it would say.
  [[nodiscard]] bool are_series_at(std::size_t i, std::size_t j, const Order& kept) const {
    const auto is_plain = [&](std::size_t at) {
      return is_series_at(at) && kRowsOfAGroup * columns_[at].groups > columns_[at].present;
    };
    if (kept.empty() && is_plain(i) && is_plain(j)) return true;
    std::array both{blocks_[i], blocks_[j]};
    for (TableColumn& column : both) column.values = arranged(column.values, kept);
    return are_series(checked({both[0].variable(), both[1].variable()}, NanPolicy::omit));
  }

  const Blocks& blocks_;
  const ScreenOptions& options_;
  std::vector<ScreenColumn> columns_;
  std::vector<Units> units_;
  OnDemand<Order> sections_;
  std::atomic<bool> changed_by_copies_ = false;
  std::atomic<bool> changed_by_series_ = false;
};

}  // namespace

RowStructure structure_of(const Blocks& blocks) {
  const auto columns = columns_of<GroupedColumn>(blocks, kSortingCost);
  return {units_of(distinct_columns(columns)), sections_of(distinct_columns(columns))};
}

Screening screen_blocks(const Blocks& blocks, const ScreenOptions& options) {
  const double expected = blocks.pairs() * options.max_pvalue;
  // The caller will want room for a second copy, in a table of its own.
  require_memory(2 * sizeof(ScreenedPair) * expected, {"a screen of ", blocks.pairs(), " pairs"},
                 {"a smaller ", Option{"max_pvalue"}, " keeps only the pairs that matter"});

  Screen screen(blocks, options);
  const std::vector<ScreenColumn>& columns = screen.columns();
  Screening screening;
  for (const ScreenColumn& column : columns) screening.columns.push_back(column.alone.status());
  screening.pairs.reserve(static_cast<std::size_t>(expected));

  std::mutex mutex;
  const std::vector<Patch> patches = patches_of(blocks, patch_side(blocks));
  parallel_for(patches.size(), (blocks.rows() + kPairCost) * blocks.pairs(), [&](std::size_t k) {
    std::vector<ScreenedPair> kept;
    std::uint64_t tested = 0;
    patches[k].for_each_pair([&](std::size_t i, std::size_t j) {
      if (columns[i].number == columns[j].number) return;
      checkpoint();
      const ScreenedPair pair = screen.pair_at(i, j);
      tested += pair.status == Status::ok ? 1 : 0;
      if (options.max_pvalue == 1 || pair.pvalue <= options.max_pvalue) kept.push_back(pair);
    });
    const std::scoped_lock lock(mutex);
    screening.pairs.insert(screening.pairs.end(), kept.begin(), kept.end());
    screening.tested += tested;
  });
  screen.warn_of_verdicts();
  return screening;
}

}  // namespace perpend::detail
