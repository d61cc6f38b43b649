#include "data/repeats.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <map>
#include <unordered_set>
#include <utility>

#include "numeric/random.hpp"
#include "numeric/ranks.hpp"
#include "numeric/sort.hpp"
#include "perpend/tables.hpp"

namespace perpend::detail {
namespace {

/// About so many rows are enough to judge a column by, and so many columns to find a continuous
/// one.
constexpr std::size_t kJudgedRows = 4096;
constexpr std::size_t kJudgedColumns = 8;
/// Fewer values are the levels of a design, and fewer copied rows a coincidence.
constexpr std::size_t kFewestValues = 20;
constexpr std::size_t kFewestCopied = 3;
/// Rounded numbers tie by chance too, so one tie in this many may be no copy.
constexpr std::size_t kTiesPerChance = 5;
/// And such ties must be this many times fewer than if the other columns were unrelated to them.
constexpr std::size_t kFewerThanChance = 3;
/// Values that fill more than this share of the points of a grid are counts, and repeat as such.
constexpr double kFullestGrid = 0.25;
/// A row that makes up more than this share of all is a common outcome, such as 0 in every column.
constexpr double kAtom = 0.1;
/// Of so many columns, each judged by so many pairs of rows, the finest may witness together.
constexpr std::size_t kJointColumns = 32;
constexpr std::size_t kJudgedPairs = 512;
/// They are cut into so many parts of equal fineness. If those of a witness were unrelated, a row
/// would tie in them with at most this many others.
constexpr std::size_t kParts = 4;
constexpr double kChanceTies = 0.2;

std::uint64_t hash_of(double value) {
  return Random::mix(std::bit_cast<std::uint64_t>(value + 0.0));
}

/// One of the columns of a sample.
struct ColumnAt {
  const MatrixView* values;
  std::size_t position;

  double operator[](std::size_t row) const { return (*values)(row, position); }
  bool operator==(const ColumnAt&) const = default;
};

std::vector<ColumnAt> varying_columns(const PairedSample& sample) {
  std::vector<ColumnAt> columns;
  for (const Observations& data : sample) {
    for (const std::size_t c : data.numeric) columns.push_back({&data.values, c});
    for (const std::size_t c : data.labels) columns.push_back({&data.values, c});
    for (std::size_t c = 0; data.precomputed() && c < data.rows(); ++c)
      columns.push_back({&data.values, c});
  }
  return columns;
}

double key_of(std::span<const ColumnAt> columns, std::size_t row) {
  std::uint64_t hash = 0;
  for (const ColumnAt& column : columns) hash = Random::mix(hash + 1) + hash_of(column[row]);
  return static_cast<double>(Random::mix(hash) >> 11);
}

/// Some columns that are fine enough to tell rows apart, and the rest.
struct Witness {
  std::vector<ColumnAt> fine;
  std::vector<ColumnAt> rest;

  double operator()(std::size_t row) const {
    return fine.size() == 1 ? fine[0][row] : key_of(fine, row);
  }
  [[nodiscard]] bool rest_is_equal(std::size_t i, std::size_t j) const {
    return std::ranges::all_of(rest, [=](const ColumnAt& c) { return c[i] == c[j]; });
  }
};

Witness single_witness(const PairedSample& sample, ColumnAt column) {
  Witness witness{{column}, varying_columns(sample)};
  std::erase(witness.rest, column);
  return witness;
}

/// Witnesses that each leave out another part of the columns, if rows would seldom be equal in any
/// of them by chance; otherwise none.
std::vector<Witness> joint_witnesses(const PairedSample& sample) {
  const std::vector<ColumnAt> columns = varying_columns(sample);
  if (columns.size() < 3 || std::ranges::any_of(sample, &Observations::precomputed)) return {};
  const std::size_t n = sample[0].rows();
  // For each column, -log of the chance that two rows are equal in it.
  std::vector<std::pair<double, std::size_t>> fineness;
  std::unordered_set<std::bitset<kJudgedPairs>> seen;
  double total = 0;
  for (std::size_t c = 0; c < std::min(columns.size(), kJointColumns); ++c) {
    const ColumnAt& column = columns[c];
    std::bitset<kJudgedPairs> equal;
    for (std::size_t k = 0; k < kJudgedPairs; ++k)
      equal[k] = column[Random::mix(2 * k) % n] == column[Random::mix(2 * k + 1) % n];
    // Two spellings of one thing, such as a code and a name, must not vouch for each other.
    if (!seen.insert(equal).second) continue;
    const double own = std::log((kJudgedPairs + 2.0) / static_cast<double>(equal.count() + 1));
    total += fineness.emplace_back(own, c).first;
  }
  std::ranges::sort(fineness);
  std::vector<Witness> witnesses;
  for (std::size_t part = 0; part < kParts; ++part) {
    Witness witness{{}, columns};
    double before = 0;
    auto ties = static_cast<double>(n);
    for (const auto& [own, c] : fineness) {
      const double middle = std::exchange(before, before + own) + own / 2;
      if (static_cast<std::size_t>(kParts * middle / total) == part) continue;
      ties *= std::exp(-own);
      witness.fine.push_back(columns[c]);
      std::erase(witness.rest, columns[c]);
    }
    if (ties > kChanceTies) return {};
    if (witness.fine.size() < fineness.size()) witnesses.push_back(std::move(witness));
  }
  return witnesses;
}

/// The values of a witness that come more than once, among a slice of them chosen by their hashes.
struct Ties {
  Ties(std::size_t n, const Witness& witness) : slices(std::bit_ceil(1 + n / kJudgedRows)) {
    enum class Seen : std::uint8_t { never, once, copied, mixed };
    const std::size_t slots = 4 * std::bit_ceil(std::min(n, kJudgedRows));
    std::vector<Seen> seen(slots);
    std::vector<bool> control(slots);
    Order first(slots);
    for (std::uint32_t i = 0; i < n && 2 * values.size() < slots; ++i) {
      const double value = witness(i);
      const std::uint64_t hash = hash_of(value);
      if ((hash >> 32 & (slices - 1)) != 0) continue;
      std::size_t at = hash & (slots - 1);
      while (seen[at] != Seen::never && witness(first[at]) != value) at = (at + 1) & (slots - 1);
      if (seen[at] == Seen::never) {
        seen[at] = Seen::once;
        first[at] = i;
        values.push_back(value);
        rows.push_back(i);
        continue;
      }
      const auto equals = [&](std::size_t j) { return witness.rest_is_equal(first[at], j); };
      if (seen[at] != Seen::mixed) seen[at] = equals(i) ? Seen::copied : Seen::mixed;
      control[at] = control[at] || !equals(Random::mix(i) % n);
    }
    copied = std::ranges::count(seen, Seen::copied);
    all = copied + std::ranges::count(seen, Seen::mixed);
    mixed_by_chance = std::count(control.begin(), control.end(), true);
  }

  [[nodiscard]] bool are_few() const {
    return values.size() >= kFewestValues && all < kFewestCopied;
  }

  [[nodiscard]] bool are_copies() const {
    if (values.size() < kFewestValues || copied < kFewestCopied) return false;
    if (kTiesPerChance * (all - copied) > all) return false;
    // Beside a rare flag, any rows are nearly always equal.
    return kFewerThanChance * (all - copied) < mixed_by_chance;
  }

  /// Whether the values are counts or are rounded, if only among the rows with one label, which
  /// may have a unit of their own.
  [[nodiscard]] bool are_on_grid(const PairedSample& sample) const {
    if (fill_grid(values)) return true;
    for (const Observations& data : sample) {
      for (const std::size_t c : data.labels) {
        std::map<double, std::vector<double>> by_label;
        for (std::size_t k = 0; k < rows.size(); ++k)
          by_label[data.values(rows[k], c)].push_back(values[k]);
        if (std::ranges::any_of(by_label, [&](const auto& each) { return fill_grid(each.second); }))
          return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool fill_grid(std::span<const double> some) const {
    if (some.size() < kFewestValues) return false;
    const std::vector<double> increasing = sorted(some).values;
    double step = HUGE_VAL;
    for (std::size_t k = 1; k < increasing.size(); ++k)
      step = std::min(step, increasing[k] - increasing[k - 1]);
    // Between the quartiles, which no outlier can stretch.
    const double span = increasing[increasing.size() * 3 / 4] - increasing[increasing.size() / 4];
    return static_cast<double>(slices * some.size()) / 2 >= kFullestGrid * span / step;
  }

  std::size_t slices;
  std::vector<double> values;
  Order rows;              ///< The first with each value.
  std::size_t copied = 0;  ///< Those whose rows are equal throughout.
  std::size_t all = 0;
  std::size_t mixed_by_chance = 0;  ///< Those that would not be, among rows drawn at random.
};

/// Whether a column of labels names the copies. What is copied is then a function of those labels,
/// as a district's mean income is, and that is a dependence.
bool are_named(const PairedSample& sample, const Order& kept) {
  return std::ranges::any_of(sample, [&](const Observations& data) {
    return std::ranges::any_of(data.labels, [&](std::size_t c) {
      const std::vector<double> labels = arranged(column_of(data.values, c), kept);
      return is_id_like(groups_of(labels).sizes.size(), kept.size());
    });
  });
}

}  // namespace

Order first_of_each(const Groups& equal) {
  const std::size_t n = equal.rows.size();
  Order kept;
  Order in_atoms;
  for (std::uint32_t i = 0; i < n; ++i) {
    const std::size_t group = equal.of_row[i];
    if (equal.share(group) > kAtom) {
      in_atoms.push_back(i);
    } else if (equal.rows[equal.starts[group]] == i) {
      kept.push_back(i);
    }
  }
  const std::size_t share =
      in_atoms.size() * kept.size() / std::max<std::size_t>(n - in_atoms.size(), 1);
  for (std::size_t k = 0; k < share; ++k) kept.push_back(in_atoms[k * in_atoms.size() / share]);
  std::ranges::sort(kept);
  return kept;
}

Order rows_without_copies(const PairedSample& sample) {
  const auto distinct = [&] {
    const Order kept = first_of_each(groups_of(row_keys(sample)));
    return are_named(sample, kept) ? Order() : kept;
  };
  for (const Observations& data : sample) {
    for (std::size_t k = 0; k < std::min(data.numeric.size(), kJudgedColumns); ++k) {
      const Ties ties(data.rows(), single_witness(sample, {&data.values, data.numeric[k]}));
      if (ties.are_few()) return {};
      if (ties.are_copies() && !ties.are_on_grid(sample)) return distinct();
    }
  }
  const std::vector<Witness> joint = joint_witnesses(sample);
  const auto agrees = [&](const Witness& each) {
    return Ties(sample[0].rows(), each).are_copies();
  };
  return !joint.empty() && std::ranges::all_of(joint, agrees) ? distinct() : Order();
}

bool shows_copies(const Observations& column, const std::vector<double>& keys) {
  const MatrixView of_rows = Variable(keys).values;
  const Ties ties(column.rows(), {{{&column.values, 0}}, {{&of_rows, 0}}});
  return ties.are_copies() && !ties.are_on_grid({column});
}

bool may_have_copies(const PairedSample& sample) {
  return std::ranges::none_of(sample, [&](const Observations& data) {
    if (data.precomputed()) return true;
    return !data.numeric.empty() &&
           Ties(data.rows(), single_witness(sample, {&data.values, data.numeric[0]})).are_few();
  });
}

std::vector<double> row_keys(const PairedSample& sample) {
  const std::vector<ColumnAt> columns = varying_columns(sample);
  std::vector<double> keys(sample[0].rows());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = key_of(columns, i);
  return keys;
}

}  // namespace perpend::detail
