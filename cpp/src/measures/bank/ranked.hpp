// One variable's rows, sorted once by each column. All that the bank knows of them comes from this.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "measures/bank/variable.hpp"

namespace perpend::detail {

/// A stretch of a column's sorted rows, or one of its labels.
struct RankBin {
  double size = 0;
  double middle = 0;    ///< The share of the rows below it, plus half of its own.
  double value = 0;     ///< The mean of its values, in some unit.
  double standard = 0;  ///< The same at unit variance, once far outliers are pulled in.
};

struct OrderedColumn {
  std::vector<RankBin> bins;  ///< For labels: the common ones, and then all the others.
  std::vector<std::uint16_t> bin;
  /// A number's rank, or a label's place by frequency, cut down to a byte.
  std::vector<std::uint8_t> byte;
  Order sorted;  ///< The rows in order of value.
  Order label;   ///< For labels, a number for each row's.
};

/// Rows are numbered afresh, at random. Whatever then follows their order, as ties do, is
/// independent of the other variable, and so the level stays exact.
struct RankedVariable {
  RankedVariable() = default;
  /// Of the given rows, or of all.
  RankedVariable(const BankVariable& variable, const Order& rows, Random random);

  [[nodiscard]] std::size_t rows() const { return number.size(); }

  Order number;  ///< Of each of the given rows.
  std::vector<OrderedColumn> columns;
};

using RankedPair = std::array<RankedVariable, 2>;

}  // namespace perpend::detail
