// The bank's members come in parts, each of which computes several of them from the same sums.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <span>

#include "measures/bank/ranked.hpp"
#include "nulls/bank.hpp"
#include "simd/table.hpp"

namespace perpend::detail {

using BankVariables = std::array<BankVariable, 2>;

/// Work on a variable of several long columns shares itself among the threads. Lone columns, and
/// those too short for that to pay, take a thread for each variable.
inline void for_each_variable(const BankVariables& variables, const LoopBody& body) {
  constexpr std::size_t kFewValues = 4096;
  const std::size_t columns = variables[0].size() + variables[1].size();
  const std::size_t values = columns * variables[0][0].data->rows();
  if (columns > 2 && values > kFewValues) return for_each_in_order(2, body);
  parallel_for(2, 1000 * static_cast<double>(values), body);
}

/// The scores under a window of shifts, as the parts fill them in. All are on the scale of a
/// chi-square with one degree of freedom.
struct Scorecard {
  static constexpr double kTolerance = 1e-8;

  Scorecard(std::size_t listed_columns, std::size_t shifts)
      : shifts(shifts), columns(listed_columns, blank()) {}

  [[nodiscard]] Scores blank() const { return {std::vector<double>(shifts), kTolerance}; }

  /// Keeps, for each shift, the most that any member saw in a column.
  void credit(const BankColumn& column, std::span<const double> scores) {
    const std::span best = credit_of(column);
    for (std::size_t s = 0; s < best.size(); ++s) best[s] = std::max(best[s], scores[s]);
  }

  /// What the column has been credited with under each shift, if a result may name it.
  [[nodiscard]] std::span<double> credit_of(const BankColumn& column) {
    return column.listed ? std::span(columns[*column.listed].values) : std::span<double>();
  }

  /// What two columns show together counts only beyond what either shows alone, for an effect of
  /// one makes its products with all the others noisy.
  void credit_pair(const BankColumn& a, const BankColumn& b, std::span<double> scores) {
    for (const std::span alone : {credit_of(a), credit_of(b)}) {
      for (std::size_t s = 0; s < alone.size(); ++s)
        scores[s] = scores[s] < alone[s] ? 0 : scores[s];
    }
    credit(a, scores);
    credit(b, scores);
  }

  std::size_t shifts;
  BankScores members;
  BankScores columns;
};

/// Lowers each z^2 so that it is no likelier than a chi-square although z moves in steps of
/// `grain`, as it does when rare values coincide: to twice the exponent of Bennett's inequality.
inline void smooth_squares(std::span<double> squares, double grain) {
  simd::table().smooth_squares(squares.data(), squares.size(), grain);
}

/// A member's weight in the bank, which depends on whether one variable is nothing but labels.
struct MemberWeights {
  double numbers;
  double labels;

  [[nodiscard]] double operator()(bool against_labels) const {
    return against_labels ? labels : numbers;
  }
};

/// It is planned from the variables and the number of rows in a batch, and has no rows of its own.
/// So its sums over several batches add up, wherever each was computed.
class BankPart {
 public:
  /// In pieces, so that the large ones are never copied.
  using Sums = std::vector<std::vector<double>>;
  using Pieces = std::span<const std::vector<double>>;
  /// The pairing is of the rows as the ranked variables number them, and neither order is empty.
  using Summer = std::function<Sums(const Pairing&, Window)>;

  BankPart() = default;
  virtual ~BankPart() = default;
  BankPart(const BankPart&) = delete;
  BankPart& operator=(const BankPart&) = delete;

  [[nodiscard]] virtual std::vector<std::size_t> piece_sizes(std::size_t shifts) const = 0;
  /// For one batch.
  [[nodiscard]] virtual Nanoseconds cost(std::size_t shifts) const = 0;
  /// What it returns borrows this and the rows.
  [[nodiscard]] virtual Summer fit(const RankedPair& ranked) const = 0;
  /// Takes its pieces off the front, and appends every member's scores. They are 0 for one that the
  /// variables have no use for.
  virtual void score(Pieces& sums, Scorecard& card) const = 0;
};

using BankPartPtr = std::unique_ptr<const BankPart>;

/// Correlations between features of the two variables' rows. The variables must outlive it.
BankPartPtr correlation_part(const BankVariables& variables, std::size_t rows);
Members correlation_members(bool against_labels);

/// Whether rows that are near in one variable are alike in the other. It takes fewer pairs of rows
/// if it will be asked for many shifts.
BankPartPtr neighbour_part(const BankVariables& variables, std::size_t rows, std::size_t shifts);
Members neighbour_members(bool against_labels);

}  // namespace perpend::detail
