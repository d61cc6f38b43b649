// Every pair of a table's columns. Each function also takes one block of columns against another,
// so that a wide table can be shared among machines and give the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perpend/measures.hpp"

namespace perpend {

/// Scalar variables, a column each. NaN marks a missing value.
struct Table {
  MatrixView values;
  std::vector<std::size_t> label_columns{};  ///< Those that hold category codes.
  std::vector<std::string> names{};          ///< For messages; by default "column 0" and so on.
  std::size_t first = 0;  ///< If this is a block of a wider table, its first column's number there.
};

/// The measure between every two columns, as a row-major square matrix. With `NanPolicy::omit` each
/// pair drops its own incomplete rows, and is NaN if that leaves fewer than 4.
PERPEND_API std::vector<double> pairwise(const Table& table, const Measure& measure = Strength{},
                                         const Settings& settings = {});

/// The same with a row for each column of `x`, and a column for each of `y`.
PERPEND_API std::vector<double> pairwise(const Table& x, const Table& y,
                                         const Measure& measure = Strength{},
                                         const Settings& settings = {});

/// `strength` looks at only some rows of a large sample, so a cluster need gather no others. This
/// says which, given the number of complete rows and that of the columns of all the variables.
PERPEND_API std::vector<std::uint32_t> strength_rows(std::size_t rows, std::size_t columns);

/// Whether a column or a pair was tested, or else why not. If both columns of a pair have a reason,
/// the pair has the one that comes later here. An untested pair's numbers are NaN, unless it is
/// `constant`: then its strength is 0 and its p-value 1.
enum class Status : std::uint32_t {
  ok,
  constant,      ///< It has one value, or is a function of `given`.
  too_few_rows,  ///< Under 6, or under 20 with `given`.
  id_like,       ///< Labels that nearly all differ.
  unusable,      ///< It has an infinite value.
  confounded,    ///< The regressions could not account for `given`.
};

/// Whether a column has so many different labels that they can show nothing: all of more than 2
/// rows, or over 90% of more than 20.
constexpr bool is_id_like(std::size_t labels, std::size_t rows) {
  return rows > 20 ? 10 * labels > 9 * rows : rows > 2 && labels == rows;
}

struct ScreenedPair {
  double strength;  ///< As `perpend::strength` gives it.
  double pvalue;
  double qvalue;
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t n;  ///< The rows in which both are present.
  Status status;
};

struct Screening {
  std::vector<ScreenedPair> pairs;
  std::uint64_t tested = 0;     ///< The pairs whose status is `ok`, kept or not.
  std::vector<Status> columns;  ///< Of each column on its own: those of `x`, then those of `y`.
};

/// For each row, the first row that stands for the same thing, such as one customer.
using Units = std::vector<std::uint32_t>;

/// The ways in which a table's rows are not independent. They show in all its columns together, and
/// may not in a pair of them.
struct RowStructure {
  /// The ways in which rows repeat, as after a join or a bootstrap. Two columns that have one value
  /// in each unit are tested on one row of each.
  std::vector<Units> units;
  /// If the rows are sorted into a few groups, those at which the second and later ones begin.
  std::vector<std::uint32_t> sections;
};

struct ScreenOptions {
  double max_pvalue = 1;   ///< Below 1, only the tested pairs that reach it are kept.
  std::uint64_t seed = 0;  ///< With its two column numbers, it fixes what a pair draws.
  /// By default that of the columns at hand. To screen a table in blocks, pass that of the whole.
  std::optional<RowStructure> structure{};
  /// Test each column with a target, of one column, given this variable.
  std::optional<Variable> given{};
};

PERPEND_API RowStructure row_structure(const Table& table, const std::optional<Table>& target = {},
                                       const Settings& settings = {});

/// Tests every pair of columns on the rows that both have, allowing for copies of rows and for time
/// series. The strongest evidence comes first.
PERPEND_API Screening screen(const Table& table, const ScreenOptions& options = {},
                             const Settings& settings = {});

/// The same for each column of `x` with each of `y`, except those that have the same number. For a
/// target, make `y` a block of that one column.
PERPEND_API Screening screen(const Table& x, const Table& y, const ScreenOptions& options = {},
                             const Settings& settings = {});

/// Sorts pairs by evidence, and sets their q-values (Benjamini and Hochberg 1995) as the best of
/// `tested` pairs. `screen` ends with this; call it again on the joined results of several blocks.
PERPEND_API void rank_pairs(std::span<ScreenedPair> pairs, std::uint64_t tested);

}  // namespace perpend
