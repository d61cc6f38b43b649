#include "tables/units.hpp"

#include "data/derived.hpp"
#include "data/repeats.hpp"
#include "numeric/random.hpp"

namespace perpend::detail {
namespace {

/// Fewer are the levels of a design, such as the hours of a day.
constexpr std::size_t kFewestUnits = 30;
/// Copies of this share of the rows take a level of 5% to 5.7%.
constexpr double kHarmlessCopies = 0.03;
/// A value of more than this share of the rows is a common outcome, such as 0, and no unit.
constexpr double kCommonOutcome = 0.1;
/// So many columns are tried as keys, which keeps the search linear in the columns.
constexpr std::size_t kMostKeys = 64;
/// And so many as witnesses of copied rows.
constexpr std::size_t kMostWitnesses = 32;

std::size_t count_of(const Units& units) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < units.size(); ++i) count += units[i] == i ? 1 : 0;
  return count;
}

/// A row in no group is a unit of its own.
Units units_by(const Order& group, std::size_t groups) {
  Order first(groups, GroupedColumn::kAbsent);
  Units units = identity_order(group.size());
  for (std::uint32_t i = 0; i < group.size(); ++i) {
    if (group[i] != GroupedColumn::kAbsent)
      units[i] = first[group[i]] = std::min(first[group[i]], i);
  }
  return units;
}

bool has_copies(std::size_t distinct, std::size_t rows) {
  return distinct >= kFewestUnits && distinct < (1 - kHarmlessCopies) * static_cast<double>(rows);
}

bool may_be_key(const GroupedColumn& column) {
  return has_copies(column.groups, column.present) &&
         std::ranges::max(column.on(shared_rows(column, column)).sizes) <=
             kCommonOutcome * static_cast<double>(column.present);
}

/// Whether two columns besides the key describe its units. One is merely a function of it.
bool is_joined_on(const GroupedColumn& key, const Units& units,
                  std::span<const GroupedColumn* const> columns) {
  int count = 0;
  return std::ranges::any_of(columns, [&](const GroupedColumn* column) {
    return column != &key && column->groups > 1 && describes(*column, units) && ++count == 2;
  });
}

/// The codes of the columns with the most values.
Observations finest_codes(std::span<const GroupedColumn* const> columns) {
  std::vector finest(columns.begin(), columns.end());
  std::ranges::sort(finest, std::greater(), [](const GroupedColumn* column) {
    return std::pair(column->groups, column->number);
  });
  finest.resize(std::min(finest.size(), kMostWitnesses));
  std::vector<double> codes;
  for (const GroupedColumn* column : finest)
    codes.insert(codes.end(), column->group.begin(), column->group.end());
  return from_columns(std::move(codes), finest[0]->group.size());
}

/// Whole rows that are equal, if the column of the most numbers, or the finest columns together,
/// show that they are not by chance.
std::optional<Units> copied_rows(std::span<const GroupedColumn* const> columns) {
  const GroupedColumn& finest = *std::ranges::max(columns, {}, [](const GroupedColumn* column) {
    return column->is_label ? 0 : column->groups;
  });
  if (finest.groups >= (1 - kHarmlessCopies) * static_cast<double>(finest.group.size())) return {};
  std::vector<double> hashes(finest.group.size());
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    std::uint64_t hash = 0;
    for (const GroupedColumn* column : columns) hash = Random::mix(hash + 1) + column->group[i];
    hashes[i] = static_cast<double>(Random::mix(hash) >> 11);
  }
  const Groups rows = groups_of(hashes);
  if (!has_copies(rows.sizes.size(), hashes.size())) return {};
  if (std::ranges::max(rows.sizes) > kCommonOutcome * hashes.size()) return {};
  const RowSet present = shared_rows(finest, finest);
  const bool shown_by_one =
      !finest.is_label && has_copies(finest.groups, finest.present) &&
      shows_copies(finest.observations(present), arranged(hashes, present.listed));
  if (!shown_by_one && rows_without_copies({finest_codes(columns)}).empty()) return {};
  return units_by(rows.of_row, rows.sizes.size());
}

}  // namespace

std::vector<Units> units_of(std::span<const GroupedColumn* const> columns) {
  std::vector<Units> found;
  if (std::optional<Units> rows = copied_rows(columns)) found.push_back(*std::move(rows));
  std::size_t tried = 0;
  for (const GroupedColumn* key : columns) {
    if (!may_be_key(*key)) continue;
    if (++tried > kMostKeys) break;
    checkpoint();
    Units units = units_by(key->group, key->groups);
    if (std::ranges::find(found, units) == found.end() && is_joined_on(*key, units, columns)) {
      found.push_back(std::move(units));
    }
  }
  std::ranges::sort(found, {}, count_of);
  return found;
}

bool describes(const GroupedColumn& column, const Units& units) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (column.group[i] != column.group[units[i]]) return false;
  }
  return !column.is_label || !is_id_like(column.groups, count_of(units));
}

RowSet first_rows(const RowSet& rows, const Units& units) {
  Order firsts;
  for (std::size_t k = 0; k < rows.count; ++k) {
    if (const std::size_t i = row_at(rows.listed, k); units[i] == i) firsts.push_back(i);
  }
  return {firsts.size(), std::move(firsts)};
}

}  // namespace perpend::detail
