// Raw columns of numbers, labels and times, and the rules that turn them into a matrix.
#pragma once

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "perpend/errors.hpp"
#include "perpend/settings.hpp"
#include "perpend/variable.hpp"

namespace perpend {

enum class ColumnKind { numbers, labels, times, durations };

/// Wide enough for any 64-bit integer, and for any date in nanoseconds.
__extension__ using Integer = __int128;

/// A unit of time, of `num / den` seconds. Times in `std::chrono::months` follow the calendar.
struct Tick {
  std::int64_t num = 1;
  std::int64_t den = 1;
};

/// A named column of values as the caller has them. It holds a copy.
struct RawColumn {
  static constexpr Integer kGap = -(Integer{1} << 126) * 2;

  std::string name{};  ///< If no column of a table has one, they are matched by position.
  ColumnKind kind = ColumnKind::numbers;
  // Only one of the next two holds values.
  std::vector<double> reals{};        ///< Floating-point numbers, with NaN for gaps.
  std::vector<Integer> integers{};    ///< Whole numbers, ticks or positions in `labels`; or `kGap`.
  std::vector<std::string> labels{};  ///< UTF-8, in the composed form (NFC).
  Tick tick{};
  std::optional<bool> zoned{};  ///< Whether times are in UTC, or on the clock of an unknown zone.
  std::string vector{};         ///< The column of vectors of which it is an entry, if any.

  /// From a range of numbers, strings, `std::chrono` times or durations, or optionals of them.
  template <std::ranges::input_range Range>
  static RawColumn of(std::string name, const Range& values) {
    RawColumn column{std::move(name)};
    for (const auto& value : values) column.add(value);
    return column;
  }
  /// A column of vectors, such as embeddings, as the columns "name[0]", "name[1]" and so on.
  PERPEND_API static std::vector<RawColumn> entries(const std::string& name,
                                                    const MatrixView& vectors);
  /// The same numbers as labels, such as the codes of shops.
  [[nodiscard]] PERPEND_API RawColumn as_labels() const;

  [[nodiscard]] std::size_t rows() const { return reals.size() + integers.size(); }

 private:
  template <class T>
  void add(const std::optional<T>& value) {
    if (value) return add(*value);
    if constexpr (std::is_floating_point_v<T>) {
      reals.push_back(std::nan(""));
    } else {
      // Any value of the type says what kind of column this is. A null pointer is no text.
      add(std::conditional_t<std::is_pointer_v<T>, std::string_view, T>{});
      integers.back() = kGap;
    }
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  void add(T number) {
    if constexpr (std::is_integral_v<T>) {
      integers.push_back(number);
    } else {
      reals.push_back(number);
    }
  }
  void add(std::string_view label) {
    kind = ColumnKind::labels;
    add(labels.size());
    labels.emplace_back(label);
  }
  template <std::integral Count, class Period>
  void add(std::chrono::duration<Count, Period> duration) {
    kind = ColumnKind::durations;
    tick = {Period::num, Period::den};
    add(duration.count());
  }
  template <class Clock, class Duration>
  void add(std::chrono::time_point<Clock, Duration> time) {
    add(time.time_since_epoch());
    kind = ColumnKind::times;
    // A date is in no zone.
    zoned = std::is_same_v<Clock, std::chrono::system_clock> && Duration{1} < std::chrono::days{1};
  }
};

using RawTable = std::vector<RawColumn>;

/// How one column becomes doubles. Gaps become NaN.
struct Encoding {
  std::string name{};
  ColumnKind kind = ColumnKind::numbers;
  std::vector<std::string> labels{};  ///< A label's code is its position here.
  Integer origin = 0;                 ///< What becomes 0; for times and durations, in `tick`s.
  Tick tick{};
  Tick unit{};                  ///< What 1 stands for.
  std::optional<bool> zoned{};  ///< If unknown, times of both sorts are taken.
  std::string vector{};
  std::size_t count = 0;  ///< How many values it was fitted on.
};

struct EncodedTable {
  std::size_t rows = 0;
  std::vector<double> values{};  ///< Column after column.
  /// For each column, the labels that its encoding lacks. Their codes follow on from its own.
  std::vector<std::vector<std::string>> new_labels{};

  [[nodiscard]] MatrixView view() const {
    return {values.data(), rows, new_labels.size(), 1, static_cast<std::ptrdiff_t>(rows)};
  }
};

struct SchemaOptions {
  std::optional<NanPolicy> nan_policy{};  ///< Kept for the schema's user. If none, gaps are data.
  bool own_ticks = false;                 ///< Count times in their own ticks, not in seconds.
  bool allow_ids = false;                 ///< Take labels that nearly all differ.
};

/// Thrown for a column of the wrong kind, such as text where there were numbers.
class PERPEND_API WrongKind : public InvalidInput {
 public:
  using InvalidInput::InvalidInput;
};

/// Gives every table of the same columns the same label codes and origins. It never changes.
/// `source` is what messages call a table.
class PERPEND_API Schema {
 public:
  Schema() = default;
  /// From what `encodings` and `nan_policy` returned. Rejects impossible ones.
  explicit Schema(std::vector<Encoding> encodings, std::optional<NanPolicy> nan_policy = {});

  static Schema fit(const RawTable& table, const SchemaOptions& options = {},
                    const std::string& source = "train");
  /// One schema for the rows of all the tables on which these were fitted.
  static Schema merge(const std::vector<Schema>& parts, const std::vector<std::string>& sources);
  /// Rejects a column of labels that nearly all differ, as `fit` does unless told not to.
  void reject_ids(const std::string& source) const;

  /// Its own columns, in its order. If both have names, the table's other columns are ignored.
  [[nodiscard]] EncodedTable encode(const RawTable& table,
                                    const std::string& source = "batch") const;
  /// Where its columns are in a table with these names, which may all be empty.
  [[nodiscard]] std::vector<std::size_t> positions(const std::vector<std::string>& names,
                                                   std::size_t rows,
                                                   const std::string& source) const;
  /// What `encode` returned, with its label columns marked. It borrows the values.
  [[nodiscard]] Variable variable(const EncodedTable& table) const;

  [[nodiscard]] const std::vector<Encoding>& encodings() const { return encodings_; }
  [[nodiscard]] std::optional<NanPolicy> nan_policy() const { return nan_policy_; }
  [[nodiscard]] bool named() const;

 private:
  std::vector<Encoding> encodings_;
  std::optional<NanPolicy> nan_policy_;
  std::vector<std::unordered_map<std::string, std::size_t>> codes_;
};

/// The label that a number stands for: its digits if it is whole, or else its shortest spelling.
PERPEND_API std::string label_of(double number);

}  // namespace perpend
