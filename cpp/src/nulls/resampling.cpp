#include "nulls/resampling.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/random.hpp"
#include "runtime/memory.hpp"

namespace perpend::detail {
namespace {

/// The rows from a random one on, cut into blocks of one length, and those in random order.
Order in_blocks(std::size_t n, std::size_t blocks, Random& random) {
  const std::size_t origin = random.below(n);
  Order rows;
  for (const std::size_t k : random.permutation(blocks)) {
    for (std::size_t i = k * n / blocks; i < (k + 1) * n / blocks; ++i)
      rows.push_back((origin + i) % n);
  }
  return rows;
}

/// The pairing with the given number, read as digits of a Fisher-Yates shuffle. 0 is the sample's.
Pairing numbered_pairing(const Statistic& statistic, std::size_t number) {
  const std::size_t n = statistic.rows();
  Pairing pairing(statistic.variables());
  for (std::size_t m = 1; m < pairing.size(); ++m) {
    pairing[m] = identity_order(n);
    for (std::size_t i = 0; i < n; number /= n - i, ++i) {
      std::swap(pairing[m][i], pairing[m][i + number % (n - i)]);
    }
  }
  return pairing;
}

}  // namespace

Workload cyclic_workload(std::size_t rows, std::size_t variables, std::size_t resamples) {
  // In a longer window two variables could come back into line, and keep their dependence.
  const std::size_t longest = (rows - 1) / (variables - 1) + 1;
  const std::size_t windows = ceil_div(resamples + 1, longest);
  return {static_cast<double>(windows), ceil_div(resamples + 1, windows)};
}

// The shifts form a group, so under independence the sample is equally likely to be any member of
// its orbit. Its rank among a window of consecutive shifts is then uniform, provided that its place
// in the window is uniform too. Windows about fresh shuffles are exchangeable with the first.
BankScores cyclic_null(const Statistic& statistic, std::size_t resamples, std::uint64_t seed) {
  const std::size_t n = statistic.rows();
  const Workload workload = cyclic_workload(n, statistic.variables(), resamples);
  const auto windows = static_cast<std::size_t>(workload.pairings);
  const std::size_t count = workload.shifts;

  Random random(seed, 0);
  const std::size_t place = random.below(count);
  // Shuffling all variables alike keeps the sample, and stops sorted or periodic rows from making
  // its shifts resemble it.
  const Window window{(n - place) % n, count};
  BankScores bank = statistic.reshuffled(random, window, windows, seed);
  for (Scores& scores : bank) std::swap(scores.values[0], scores.values[place]);
  return bank;
}

Shuffle cyclic_shuffle(std::size_t rows, std::uint64_t seed) {
  Random random(seed, 0);
  random.next();  // The sample's place in the window.
  return {rows, random};
}

// The argument is that of `cyclic_null`, as far as a series may be bent into a circle.
BankScores shift_null(const Statistic& statistic, const Workload& workload, std::size_t blocks) {
  const std::size_t n = statistic.rows();
  const std::size_t count = workload.shifts;
  const std::size_t place = count == n ? 0 : Random(workload.seed, 0).below(count);
  const auto windows = static_cast<std::size_t>(workload.pairings);
  BankScores bank = gather_scores(windows, statistic.cost(count), [&](std::size_t k) {
    Pairing pairing(statistic.variables());
    Random random(workload.seed, k);
    for (std::size_t m = 1; m < pairing.size() && k > 0; ++m)
      pairing[m] = in_blocks(n, blocks, random);
    return statistic.shifted(pairing, {(n - place) % n, count});
  });
  for (Scores& scores : bank) std::swap(scores.values[0], scores.values[place]);
  return bank;
}

BankScores permutation_null(const Statistic& statistic, std::size_t resamples, std::uint64_t seed) {
  return staged_scores(resamples + 1, statistic.cost(1), [&](std::size_t begin, std::size_t end) {
    return statistic.permuted(end - begin, [&](std::size_t k) {
      return begin + k == 0 ? numbered_pairing(statistic, 0)
                            : random_pairing(statistic, 1, Random(seed, begin + k));
    });
  });
}

double pairing_count(std::size_t rows, std::size_t variables) {
  double factorial = 1;
  for (std::size_t k = 2; k <= rows && std::isfinite(factorial); ++k) {
    factorial *= static_cast<double>(k);
  }
  return std::pow(factorial, static_cast<double>(variables - 1));
}

BankScores enumeration_null(const Statistic& statistic) {
  const double count = pairing_count(statistic.rows(), statistic.variables());
  return statistic.permuted(static_cast<std::size_t>(count),
                            [&](std::size_t k) { return numbered_pairing(statistic, k); });
}

BankScores bootstrap_null(const Statistic& statistic, std::size_t resamples, std::uint64_t seed) {
  return statistic.resampled(resamples + 1, [&](std::size_t k) {
    Pairing pairing(statistic.variables());
    if (k == 0) return pairing;
    Random random(seed, k);
    for (Order& rows : pairing) rows = random.with_replacement(statistic.rows());
    return pairing;
  });
}

}  // namespace perpend::detail
