// The bank's question about two variables: does the one tell anything of the other?
#pragma once

#include "measures/bank/part.hpp"

namespace perpend::detail {

class BankSplit {
 public:
  using Sums = BankPart::Sums;

  /// For batches of about so many rows, under so many shifts at a time.
  BankSplit(BankVariables variables, std::size_t rows, std::size_t shifts, Random random);
  BankSplit(const BankSplit&) = delete;
  BankSplit& operator=(const BankSplit&) = delete;
  ~BankSplit() = default;

  static Members members(bool against_labels);

  [[nodiscard]] std::size_t sums_size(std::size_t shifts) const;
  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const;
  /// Fits it to some rows of each variable, or to all. The result takes pairings of those, and
  /// borrows this.
  [[nodiscard]] BankPart::Summer fit(const Pairing& rows) const;
  void score(BankPart::Pieces sums, Scorecard& card) const;
  /// Sums that were joined end to end, in their pieces again.
  [[nodiscard]] Sums in_pieces(std::span<const double> joined, std::size_t shifts) const;

 private:
  BankVariables variables_;
  std::array<std::uint64_t, 2> seeds_;
  std::vector<BankPartPtr> parts_;  ///< None if a variable is constant.
};

}  // namespace perpend::detail
