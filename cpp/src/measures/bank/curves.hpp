// The features of `basis.hpp`, fitted to some rows. Each is looked up by a row's bins.
#pragma once

#include <vector>

#include "features/features.hpp"
#include "measures/bank/basis.hpp"
#include "measures/bank/ranked.hpp"

namespace perpend::detail {

/// How far the most awkward of some features is from normal.
struct HigherMoments {
  double skew = 0;
  double kurtosis = 0;  ///< In excess, and at least 0.
};

/// A variable's rows in one order.
struct ArrangedRows {
  /// It borrows the order.
  ArrangedRows(const RankedVariable& ranked, const Order& order);

  const Order& order;
  std::vector<std::vector<std::uint16_t>> bins;  ///< For each column, the bin of each row.
};

class Curves {
 public:
  Curves(const BankVariable& variable, const Bases& bases, const RankedVariable& ranked);

  /// It borrows the rows, and this.
  [[nodiscard]] Features features(BasisKind kind, const ArrangedRows& arranged) const;
  [[nodiscard]] HigherMoments higher_moments(BasisKind kind) const { return higher_moments_[kind]; }

 private:
  /// A recipe's factors, by column and bin.
  struct Tables {
    std::vector<std::pair<std::size_t, std::vector<double>>> factors;
    bool multiplies = false;
    /// In their place, the feature itself, if it has several factors and the rows are few.
    std::vector<double> by_row{};

    template <class BinsOf>
    void fill(BinsOf bins_of, const Order& rows, std::span<double> values) const;
  };

  /// Gives a feature its weight, and tells how far it is from normal.
  static HigherMoments scale(Tables& tables, double weight, const RankedVariable& ranked);

  std::array<std::vector<Tables>, kBasisKinds> tables_;
  std::array<HigherMoments, kBasisKinds> higher_moments_{};
};

}  // namespace perpend::detail
