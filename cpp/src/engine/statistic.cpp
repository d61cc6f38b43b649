#include "engine/statistic.hpp"

#include <algorithm>

#include "runtime/stage.hpp"

namespace perpend::detail {
namespace {

constexpr std::size_t kManyPieces = 16;
constexpr std::size_t kSeveralPieces = 4;

class FunctionStatistic final : public PairingStatistic {
 public:
  FunctionStatistic(std::size_t rows, std::size_t variables, Route route, Nanoseconds cost,
                    double tolerance, std::function<double(const Pairing&)> score)
      : PairingStatistic(rows, variables, route),
        cost_(cost),
        tolerance_(tolerance),
        score_(std::move(score)) {}

 private:
  [[nodiscard]] Nanoseconds pairing_cost() const override { return cost_; }
  [[nodiscard]] BankScores scores(const Pairing& pairing) const override {
    return {{{score_(pairing)}, tolerance_}};
  }

  Nanoseconds cost_;
  double tolerance_;
  std::function<double(const Pairing&)> score_;
};

}  // namespace

Order partners(const Pairing& pairing, std::size_t n) {
  if (pairing[0].empty()) return pairing[1];
  Order partner(n);
  for (std::size_t i = 0; i < n; ++i) partner[pairing[0][i]] = row_at(pairing[1], i);
  return partner;
}

void append(BankScores& scores, const BankScores& more) {
  scores.resize(more.size());
  for (std::size_t k = 0; k < more.size(); ++k) {
    scores[k].values.insert(scores[k].values.end(), more[k].values.begin(), more[k].values.end());
    scores[k].tolerance = std::max(scores[k].tolerance, more[k].tolerance);
  }
}

Stage::Values packed(const BankScores& bank) {
  Stage::Values values{static_cast<double>(bank.size())};
  for (const Scores& scores : bank) {
    values.insert(values.end(), {static_cast<double>(scores.values.size()), scores.tolerance});
    values.insert(values.end(), scores.values.begin(), scores.values.end());
  }
  return values;
}

BankScores unpacked(const Stage::Values& values) {
  BankScores all;
  for (auto next = values.begin(); next != values.end();) {
    BankScores bank(static_cast<std::size_t>(*next++));
    for (Scores& scores : bank) {
      const auto count = static_cast<std::ptrdiff_t>(*next++);
      scores.tolerance = *next++;
      scores.values.assign(next, next + count);
      next += count;
    }
    append(all, bank);
  }
  return all;
}

BankScores staged_scores(std::size_t count, Nanoseconds piece_cost,
                         const std::function<BankScores(std::size_t, std::size_t)>& range) {
  // A few pieces divide better by the stages within them.
  if (count < kManyPieces) return range(0, count);
  return unpacked(run_stage(
      {.parts = count,
       .seconds = piece_cost * static_cast<double>(count) / 1e9,
       .adds = false,
       .compute = [&](std::size_t begin, std::size_t end) { return packed(range(begin, end)); }}));
}

BankScores gather_scores(std::size_t count, Nanoseconds piece_cost,
                         const std::function<BankScores(std::size_t)>& piece) {
  if (count == 1) return piece(0);
  // The fewer the pieces, the shorter each must be, or threads would wait for the last.
  const Nanoseconds longest = count >= kManyPieces ? 1e9 : count >= kSeveralPieces ? 30e6 : 500e3;
  const bool plenty = piece_cost < longest;
  return staged_scores(count, piece_cost, [&](std::size_t begin, std::size_t end) {
    BankScores all;
    InOrder<BankScores> in_order([&](const BankScores& scores) {
      for (std::size_t k = all.size(); k < scores.size(); ++k) {
        all.emplace_back().values.reserve((end - begin) * scores[k].values.size());
      }
      append(all, scores);
    });
    parallel_for(end - begin, plenty ? piece_cost * static_cast<double>(count) : 0,
                 [&](std::size_t k) { in_order.deliver(k, piece(begin + k)); });
    return all;
  });
}

Pairing random_pairing(const Statistic& statistic, std::size_t first, Random random) {
  Pairing pairing(statistic.variables());
  for (std::size_t m = first; m < pairing.size(); ++m)
    pairing[m] = random.permutation(statistic.rows());
  return pairing;
}

BankScores Statistic::reshuffled(Random random, Window window, std::size_t windows,
                                 std::uint64_t seed) const {
  return gather_scores(windows, cost(window.count), [&](std::size_t k) {
    return k == 0 ? shuffled(random, window)
                  : shifted(random_pairing(*this, 0, Random(seed, k)), window);
  });
}

BankScores Statistic::resampled(std::size_t count, const Draw& draw) const {
  return gather_scores(count, cost(1), [&](std::size_t k) { return shifted(draw(k), {}); });
}

BankScores PairingStatistic::shifted(const Pairing& pairing, Window window) const {
  if (window.is_plain()) return scores(pairing);
  return gather_scores(window.count, pairing_cost(), [&](std::size_t k) {
    Pairing moved = pairing;
    for (std::size_t m = 1; m < moved.size(); ++m) {
      if (moved[m].empty()) moved[m] = identity_order(rows());
      const auto first = moved[m].begin();
      std::rotate(first, first + m * (window.first + k) % rows(), moved[m].end());
    }
    return scores(moved);
  });
}

StatisticPtr function_statistic(std::size_t rows, std::size_t variables, Route route,
                                Nanoseconds cost, double tolerance,
                                std::function<double(const Pairing&)> score) {
  return std::make_shared<FunctionStatistic>(rows, variables, route, cost, tolerance,
                                             std::move(score));
}

}  // namespace perpend::detail
