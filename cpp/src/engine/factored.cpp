// With K = F' F + S and L = G' G + T, as in features/low_rank.hpp, the sum of their product is
//     |F G'|^2 + <S, L> + <F' F, T>,
// less the diagonal. The first part goes through the features' cross-moments. In the others, each
// listed entry meets a stretch of one wrapped diagonal of the other matrix as the shift grows.
// Where heavy tails need many features, they are those of lattices, and only some go that way.
#include "engine/factored.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/approximate.hpp"
#include "engine/correlator.hpp"
#include "engine/estimator.hpp"
#include "engine/lattices.hpp"
#include "features/low_rank.hpp"
#include "gram/tiles.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

constexpr std::size_t kMaxRank = 1024;
/// Past this rank, two scalars go faster on lattices.
constexpr std::size_t kLatticeRank = 56;

/// For t < count, the sum of S[i, j] M[i + first + t, j + first + t] over the entries that the
/// sparse tail lists. M counts as zero in the rows and columns where `kept`, if given, is.
std::vector<double> listed_sums(const SparseTail& sparse_tail, const Order& order,
                                const Reader& other, std::span<const double> kept,
                                std::size_t first, std::size_t count) {
  constexpr std::size_t kRows = 16;
  const std::size_t n = other.size();
  const Order position = inverse_order(order);
  std::vector<double> total(count);
  InOrder<std::vector<double>> in_order([&](const std::vector<double>& sums) {
    std::ranges::transform(total, sums, total.begin(), std::plus());
  });
  const Nanoseconds cost = sparse_tail.entries() * static_cast<double>(50 + count);
  parallel_for(ceil_div(sparse_tail.size(), kRows), cost, [&](std::size_t part) {
    std::vector<double> sums(count);
    Buffer stretch(count + simd::kGroup * (count + simd::kSlack));
    const auto add = [&](std::size_t i, std::size_t j, double entry) {
      std::size_t row = row_at(position, i);
      std::size_t offset = (row_at(position, j) + n - row) % n;
      if (offset > n / 2) {
        row += offset;
        offset = n - offset;
      }
      for (std::size_t done = 0, length = 0; done < count; done += length) {
        const std::size_t at = (row + first + done) % n;
        length = std::min(count - done, n - at);
        other.fill(simd::Tile{stretch.data(), count + simd::kSlack, at, offset, length, 1});
        if (!kept.empty()) {
          for (std::size_t t = 0; t < length; ++t)
            stretch[t] *= kept[at + t] * kept[at + offset + t];
        }
        for (std::size_t t = 0; t < length; ++t) sums[done + t] += 2 * entry * stretch[t];
      }
    };
    for (std::size_t k = part * kRows; k < std::min((part + 1) * kRows, sparse_tail.size()); ++k) {
      sparse_tail.for_each_entry(k, add);
    }
    in_order.deliver(part, std::move(sums));
  });
  return total;
}

/// Both kernels. If they are on lattices, their `features` are those of the cores.
struct Factors {
  std::array<LowRank, 2> factored;
  std::optional<Lattices> lattices{};
};

class FactoredStatistic final : public Statistic {
 public:
  FactoredStatistic(const KernelModel& kernels, Factors factors)
      : Statistic(kernels.rows(), 2, Route::low_rank),
        grams_(kernels.grams),
        factored_(std::move(factors.factored)),
        lattices_(std::move(factors.lattices)),
        model_{rows(), {factored_[0].features, factored_[1].features}, {0, 1}, {{0, 1}}},
        margins_{margins_from(factored_[0]), margins_from(factored_[1])},
        estimator_(margins_[0], margins_[1], kernels.form) {}

  /// Whether a residual that is small beside the entries is small beside the statistic too.
  [[nodiscard]] bool is_accurate(bool unbiased) const {
    return !cancels(margins_[0], unbiased) && !cancels(margins_[1], unbiased);
  }

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override {
    const double listed = factored_[0].sparse_tail.entries() + factored_[1].sparse_tail.entries();
    const Nanoseconds fringes = lattices_ ? lattices_->fringe_cost() : 0;
    return model_.cost(shifts) + 30 * listed + (listed + fringes) * static_cast<double>(shifts);
  }

  [[nodiscard]] BankScores shifted(const Pairing& pairing, Window window) const override {
    std::vector<double> joint;
    for_each_pass(model_, window, [&](Window part) {
      const auto squares = cross_moments(model_, pairing, part, false, [&](CrossMoments& moments) {
        Stage::Values sums(part.count);
        for (std::size_t s = 0; s < part.count; ++s) {
          sums[s] = sum_over(model_.entries(0),
                             [&](std::size_t e) { return std::pow(moments.cross(0, e)[s], 2); });
        }
        return sums;
      });
      joint.insert(joint.end(), squares.begin(), squares.end());
    });
    if (lattices_) {
      std::ranges::transform(joint, lattices_->fringe_sums(pairing, window), joint.begin(),
                             std::plus());
    }
    const std::array norms{arranged(factored_[0].norms, pairing[0]),
                           arranged(factored_[1].norms, pairing[1])};
    std::ranges::transform(joint, shifted_products(norms, window), joint.begin(), std::minus());
    add_sparse_tails(pairing, window, joint);
    return {estimator_.shifted(std::move(joint), window, pairing)};
  }

 private:
  void add_sparse_tails(const Pairing& pairing, Window window, std::vector<double>& joint) const {
    const SparseTail& x = factored_[0].sparse_tail;
    const SparseTail& y = factored_[1].sparse_tail;
    if (x.size() > 0) {
      const auto sums = listed_sums(x, pairing[0], *grams_[1]->reader(pairing[1]), {}, window.first,
                                    window.count);
      std::ranges::transform(joint, sums, joint.begin(), std::plus());
    }
    if (y.size() > 0) {
      // Seen from y, x moves backwards.
      std::vector<double> kept(x.size() > 0 ? 2 * rows() : 0);
      for (std::size_t i = 0; i < kept.size(); ++i) {
        kept[i] = x.mask()[row_at(pairing[0], i % rows())] ? 0 : 1;
      }
      const std::size_t last = (window.first + window.count - 1) % rows();
      auto sums = listed_sums(y, pairing[1], *grams_[0]->reader(pairing[0]), kept, rows() - last,
                              window.count);
      std::ranges::reverse(sums);
      std::ranges::transform(joint, sums, joint.begin(), std::plus());
    }
  }

  std::vector<GramPtr> grams_;
  std::array<LowRank, 2> factored_;
  std::optional<Lattices> lattices_;
  FeatureModel model_;
  std::array<Margins, 2> margins_;
  Estimator estimator_;
};

/// The highest rank at which factoring both kernels and then the workload would cost less.
std::size_t affordable_rank(std::size_t n, const Workload& workload, Nanoseconds to_beat) {
  std::size_t rank = kMaxRank;
  for (; rank > 8; rank = rank * 7 / 8) {
    const Features set{.basis = {}, .rank = rank, .weights = Matrix(1, rank)};
    const FeatureModel model{n, {set, set}, {0, 1}, {{0, 1}}};
    if (2 * model.cost(1) + workload.pairings * model.cost(workload.shifts) < to_beat) break;
  }
  return rank;
}

using Lines = std::array<GaussianLinePtr, 2>;

std::optional<Factors> by_cholesky(const KernelModel& model, const Lines& lines,
                                   std::size_t max_rank, Nanoseconds cost) {
  std::array<std::optional<LowRank>, 2> found;
  parallel_for(2, cost,
               [&](std::size_t g) { found[g] = low_rank(model.grams[g], lines[g], max_rank); });
  auto& [x, y] = found;
  if (!x || !y) return std::nullopt;
  return Factors{{*std::move(x), *std::move(y)}};
}

Factors on_lattices(const Lines& lines, std::size_t shifts, Nanoseconds cost) {
  std::array<Lattice, 2> lattices;
  Factors factors;
  parallel_for(2, cost, [&](std::size_t g) {
    lattices[g] = Lattice(lines[g]);
    factors.factored[g] = lattices[g].factored();
  });
  const Lattices& split = factors.lattices.emplace(std::move(lattices), shifts);
  for (std::size_t g = 0; g < 2; ++g) factors.factored[g].features = split.core(g);
  return factors;
}

}  // namespace

Margins margins_from(LowRank& factored) {
  Margins margins{std::move(factored.diagonal), std::move(factored.row_sums),
                  factored.squares - dot(factored.norms, factored.norms)};
  std::ranges::transform(margins.row_sums, factored.norms, margins.row_sums.begin(), std::minus());
  for (std::size_t k = 0; k < factored.sparse_tail.size(); ++k) {
    checkpoint();
    factored.sparse_tail.for_each_entry(k, [&](std::size_t i, std::size_t j, double entry) {
      margins.row_sums[i] += entry;
      margins.row_sums[j] += entry;
      margins.squares += 2 * entry * entry;
    });
  }
  return margins;
}

StatisticPtr factored_statistic(const KernelModel& model, const Workload& workload,
                                Nanoseconds to_beat) {
  constexpr std::size_t kUsualRank = 28;  // Of a Gaussian kernel on normal scalars.
  if (model.rows() < 500 || model.grams.size() != 2 ||
      !std::ranges::all_of(model.grams, &Gram::is_smooth)) {
    return nullptr;
  }
  const std::size_t max_rank = affordable_rank(model.rows(), workload, to_beat);
  if (max_rank < kUsualRank) return nullptr;
  Lines lines;
  parallel_for(2, to_beat, [&](std::size_t g) { lines[g] = GaussianLine::of(*model.grams[g]); });
  const bool scalars = lines[0] && lines[1];
  auto factors =
      by_cholesky(model, lines, scalars ? std::min(max_rank, kLatticeRank) : max_rank, to_beat);
  if (!factors && scalars) factors = on_lattices(lines, workload.shifts, to_beat);
  if (!factors) return nullptr;
  const auto& [x, y] = factors->factored;
  if ((x.sparse_tail.entries() + y.sparse_tail.entries()) * 30 > to_beat) return nullptr;
  const auto statistic = std::make_shared<FactoredStatistic>(model, *std::move(factors));
  const bool pays = workload.pairings * statistic->cost(workload.shifts) < to_beat;
  return pays && statistic->is_accurate(model.form.unbiased) ? statistic : nullptr;
}

}  // namespace perpend::detail
