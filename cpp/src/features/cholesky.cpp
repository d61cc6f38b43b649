#include "features/cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "gram/tiles.hpp"
#include "runtime/errors.hpp"

namespace perpend::detail {

Matrix Cholesky::interpolator() const {
  // The inverse of the triangle G[:, pivots]', by forward substitution.
  const std::size_t rank = pivots.size();
  Matrix inverse(rank, rank);
  for (std::size_t i = 0; i < rank; ++i) {
    const std::span<double> row = inverse[i];
    row[i] = 1;
    for (std::size_t k = 0; k < i; ++k) {
      const double entry = factor[k][pivots[i]];
      for (std::size_t j = 0; j <= k; ++j) row[j] -= entry * inverse[k][j];
    }
    for (double& value : row) value /= factor[i][pivots[i]];
  }
  return inverse;
}

namespace {

/// What the factor explains of the columns that are likely to be the next pivots. Once the factor
/// outgrows the cache, one pass over it gives many of them for the price of one.
class Explained {
 public:
  Explained(const Matrix& factor, const std::vector<double>& residual,
            std::span<const double> allowed)
      : factor_(factor), residual_(residual), allowed_(allowed) {}

  /// Valid until the next call.
  std::span<const double> of(std::uint32_t pivot) {
    if (std::ranges::count(candidates_, pivot) == 0) foresee(pivot);
    const std::span<double> sums =
        sums_[std::ranges::find(candidates_, pivot) - candidates_.begin()];
    for (std::size_t k = rank_; k < factor_.rows(); ++k) {
      const std::span<const double> row = factor_[k];
      const double weight = row[pivot];
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * row[i];
    }
    return sums;
  }

 private:
  static constexpr std::size_t kCachedEntries = 1 << 17;
  static constexpr std::size_t kLeastRank = 128;  ///< Before it, each pivot upsets the order.
  static constexpr std::size_t kCandidates = 24;

  void foresee(std::uint32_t pivot) {
    rank_ = factor_.rows();
    candidates_ = {pivot};
    if (rank_ >= kLeastRank && rank_ * factor_.columns() > kCachedEntries) {
      Order next = identity_order(factor_.columns());
      next.erase(next.begin() + pivot);
      std::ranges::partial_sort(next, next.begin() + kCandidates - 1, {}, [&](std::uint32_t i) {
        return std::pair(-residual_[i] / allowed_[i], i);
      });
      candidates_.insert(candidates_.end(), next.begin(), next.begin() + kCandidates - 1);
    }
    Matrix overlaps(candidates_.size(), rank_);
    for (std::size_t k = 0; k < rank_; ++k) {
      for (std::size_t c = 0; c < candidates_.size(); ++c)
        overlaps[c][k] = factor_[k][candidates_[c]];
    }
    sums_ = overlaps * factor_;
  }

  const Matrix& factor_;
  const std::vector<double>& residual_;
  std::span<const double> allowed_;
  Order candidates_;
  std::size_t rank_ = 0;  ///< Of the factor, when they were chosen.
  Matrix sums_;
};

/// The factor, and whether it leaves no more than is allowed.
std::pair<Cholesky, bool> pivoted(const Reader& reader, std::span<const double> allowed,
                                  std::size_t max_rank) {
  const std::size_t n = reader.size();
  std::vector<double> residual = main_diagonal(reader);
  Cholesky result{Matrix(0, n), {}};
  Matrix& factor = result.factor;
  Matrix column(1, n);
  Explained explained(factor, residual, allowed);
  for (std::size_t rank = 0;; ++rank) {
    checkpoint();
    std::size_t pivot = 0;
    for (std::size_t i = 1; i < n; ++i) {
      if (residual[i] * allowed[pivot] > residual[pivot] * allowed[i]) pivot = i;
    }
    const bool done = residual[pivot] <= allowed[pivot];
    if (done || rank == max_rank) return {std::move(result), done};
    if (rank % 64 == 63) {
      require_memory(32 * static_cast<double>(rank * n), text("a factor of rank over ", rank),
                     "a larger tolerance or bandwidth needs a lower rank");
    }

    const std::span<const double> known = explained.of(pivot);
    reader.fill(column.at(pivot, 0));
    factor.resize(rank + 1);
    const double scale = 1 / std::sqrt(residual[pivot]);
    for (std::size_t i = 0; i < n; ++i) {
      const double entry = scale * (column[0][i] - known[i]);
      factor[rank][i] = entry;
      residual[i] -= entry * entry;
    }
    residual[pivot] = 0;
    result.pivots.push_back(static_cast<std::uint32_t>(pivot));
  }
}

}  // namespace

std::optional<Cholesky> incomplete_cholesky(const Reader& reader, std::span<const double> allowed,
                                            std::size_t max_rank) {
  auto [cholesky, done] = pivoted(reader, allowed, max_rank);
  return done ? std::optional(std::move(cholesky)) : std::nullopt;
}

Cholesky truncated_cholesky(const Reader& reader, double allowed, std::size_t max_rank) {
  return pivoted(reader, std::vector(reader.size(), allowed), max_rank).first;
}

}  // namespace perpend::detail
