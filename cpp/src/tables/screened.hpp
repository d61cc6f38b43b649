// A column of `screen`, with what its pairs share of it.
#pragma once

#include <memory>
#include <mutex>

#include "data/thinning.hpp"
#include "tables/grouped.hpp"
#include "tables/inflation.hpp"

namespace perpend::detail {

/// A value that is worked out when first asked for, by whichever thread asks.
template <class Value>
class OnDemand {
 public:
  OnDemand() = default;
  /// Moving is for setting up, before anything is asked.
  OnDemand(OnDemand&& other) noexcept : value_(std::move(other.value_)) {}
  OnDemand& operator=(OnDemand&& other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }

  template <class Make>
  const Value& get(Make make) const {
    const std::scoped_lock lock(mutex_);
    return value_ ? *value_ : value_.emplace(make());
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

/// Whether a column can be tested on some of its rows, of which a test needs so many.
Status status_on(const GroupedColumn& column, const GroupCodes& codes, std::size_t fewest_rows);

/// A column on some of its rows, made ready if it can be tested there.
class Tested {
 public:
  Tested() = default;
  Tested(const GroupedColumn& column, const RowSet& rows);

  [[nodiscard]] Status status() const { return status_; }
  /// These are for a status of `ok`.
  [[nodiscard]] const Testable& testable() const { return *testable_; }
  [[nodiscard]] const FeatureMemory& memory() const {
    return memory_.get([&] { return FeatureMemory(testable(), {}); });
  }
  /// The same within sections, whose bounds must be the same at every call.
  [[nodiscard]] const FeatureMemory& memory_within(const Order& bounds) const {
    return within_.get([&] { return FeatureMemory(testable(), bounds); });
  }
  /// The arguments must be those that it was made with, and two of the column's rows equal.
  [[nodiscard]] const Repeats& repeats(const GroupedColumn& column, const RowSet& rows) const {
    return repeats_.get([&] { return Repeats(column.observations(rows)); });
  }

 private:
  Status status_ = Status::unusable;
  std::unique_ptr<Testable> testable_;
  OnDemand<FeatureMemory> memory_;
  OnDemand<FeatureMemory> within_;
  OnDemand<Repeats> repeats_;
};

struct ScreenColumn : GroupedColumn {
  ScreenColumn() = default;
  explicit ScreenColumn(TableColumn column)
      : GroupedColumn(std::move(column)), alone(*this, shared_rows(*this, *this)) {}

  /// A column that loses rows is ranked afresh, just as if they had never been there.
  const Tested& tested_on(const RowSet& rows, Tested& room) const {
    return present == rows.count ? alone : room = Tested(*this, rows);
  }

  Tested alone;
  std::vector<const Units*> units;  ///< Those that it describes, the fewest first.
  OnDemand<bool> has_memory;
  OnDemand<bool> is_series;
};

/// A pair that was not tested, or has not been yet.
ScreenedPair untested_pair(const GroupedColumn& x, const GroupedColumn& y, std::size_t rows,
                           Status status);

}  // namespace perpend::detail
