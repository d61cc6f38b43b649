#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "numeric/random.hpp"
#include "perpend/tests.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail {

/// An order of rows for each variable: row i of the rearranged sample joins row `pairing[m][i]` of
/// every variable m.
using Pairing = std::vector<Order>;

/// For each row of the first variable, the row of the second that it meets.
Order partners(const Pairing& pairing, std::size_t n);

/// Consecutive cyclic shifts. Under shift s, row i of the first variable meets row i + s of the
/// second, row i + 2 s of the third, and so on, modulo n. The default is no shift at all.
struct Window {
  std::size_t first = 0;
  std::size_t count = 1;

  [[nodiscard]] bool is_plain() const { return first == 0 && count == 1; }
  /// How far the first shift lies before shift 0, in a cycle of n.
  [[nodiscard]] std::size_t back(std::size_t n) const { return (n - first) % n; }
};

/// What a statistic will be asked for, which decides the quickest route to it.
struct Workload {
  double pairings = 1;
  std::size_t shifts = 1;  ///< Of each pairing.
  std::uint64_t seed = 0;  ///< For a statistic that draws anything itself.
};

/// A statistic under several pairings.
struct Scores {
  std::vector<double> values;
  double tolerance = 0;  ///< Values closer than this differ only by rounding.
};

/// The scores of each statistic in a bank. A plain measure is a bank of one.
using BankScores = std::vector<Scores>;

/// Appends further pairings' scores.
void append(BankScores& scores, const BankScores& more);

/// Scores as a stage's values. Several of them, joined end to end, unpack as if appended.
Stage::Values packed(const BankScores& bank);
BankScores unpacked(const Stage::Values& values);

/// What the null distributions know of a measure: its score however the rows are paired.
/// A larger score is more evidence of dependence. Safe to share among threads.
class Statistic {
 public:
  using Draw = std::function<Pairing(std::size_t)>;

  Statistic(std::size_t rows, std::size_t variables, Route route)
      : rows_(rows), variables_(variables), route_(route) {}
  virtual ~Statistic() = default;
  Statistic(const Statistic&) = delete;
  Statistic& operator=(const Statistic&) = delete;

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t variables() const { return variables_; }
  [[nodiscard]] Route route() const { return route_; }
  /// Of one pairing under so many shifts.
  [[nodiscard]] virtual Nanoseconds cost(std::size_t shifts) const = 0;
  /// Adds to a result whatever the statistic fitted to the data.
  virtual void report(TestResult& /*result*/) const {}

  /// The scores under each shift of a pairing.
  [[nodiscard]] virtual BankScores shifted(const Pairing& pairing, Window window) const = 0;
  /// The same for the sample, once all its variables are shuffled alike.
  [[nodiscard]] virtual BankScores shuffled(Random random, Window window) const {
    return shifted(Pairing(variables_, random.permutation(rows_)), window);
  }
  /// Those, and then the scores of the same window about further shuffles, `windows` in all. The
  /// k-th of them draws from the seed's k-th stream.
  [[nodiscard]] virtual BankScores reshuffled(Random random, Window window, std::size_t windows,
                                              std::uint64_t seed) const;
  /// The scores under pairings that permute every variable but the first.
  [[nodiscard]] virtual BankScores permuted(std::size_t count, const Draw& draw) const {
    return resampled(count, draw);
  }
  /// The scores under any pairings, one at a time.
  [[nodiscard]] BankScores resampled(std::size_t count, const Draw& draw) const;
  /// The scores of the sample as it is.
  [[nodiscard]] BankScores observed() const { return shifted(Pairing(variables_), {}); }

 private:
  std::size_t rows_;
  std::size_t variables_;
  Route route_;
};

using StatisticPtr = std::shared_ptr<const Statistic>;

/// Shuffles each variable from `first` on, independently.
Pairing random_pairing(const Statistic& statistic, std::size_t first, Random random);

/// A statistic for which a shift is just one more pairing.
class PairingStatistic : public Statistic {
 public:
  using Statistic::Statistic;

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const final {
    return pairing_cost() * static_cast<double>(shifts);
  }
  [[nodiscard]] BankScores shifted(const Pairing& pairing, Window window) const final;

 private:
  [[nodiscard]] virtual Nanoseconds pairing_cost() const = 0;
  [[nodiscard]] virtual BankScores scores(const Pairing& pairing) const = 0;
};

/// The statistic that a function computes, to within `tolerance`.
StatisticPtr function_statistic(std::size_t rows, std::size_t variables, Route route,
                                Nanoseconds cost, double tolerance,
                                std::function<double(const Pairing&)> score);

/// A stage of `count` pieces of work, given the scores of any range of them.
BankScores staged_scores(std::size_t count, Nanoseconds piece_cost,
                         const std::function<BankScores(std::size_t, std::size_t)>& range);

/// Joins the scores of `count` pieces of work, in order. Pieces run on a thread each when there
/// are plenty, and otherwise one by one with all threads.
BankScores gather_scores(std::size_t count, Nanoseconds piece_cost,
                         const std::function<BankScores(std::size_t)>& piece);

}  // namespace perpend::detail
