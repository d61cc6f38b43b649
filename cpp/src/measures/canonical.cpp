// Kernel canonical correlation and generalised variance (Bach and Jordan 2002). With each centred
// Gram matrix K, let F' F be the square of K (K + ridge)^-1. Both measures come from the
// eigenvalues of the matrix that has the blocks F_m F_r' off its diagonal, and zeros on it.
#include "measures/canonical.hpp"

#include <algorithm>
#include <cmath>

#include "engine/cross_moments.hpp"
#include "engine/sweep.hpp"
#include "features/cholesky.hpp"
#include "gram/tiles.hpp"
#include "measures/prepared.hpp"
#include "numeric/lanczos.hpp"
#include "numeric/rows.hpp"
#include "numeric/sums.hpp"
#include "numeric/triangular.hpp"
#include "runtime/errors.hpp"
#include "runtime/stage.hpp"

namespace perpend::detail {
namespace {

/// Keeps rounding from making a pivot negative.
constexpr double kJitter = 1e-13;
/// From this share of the rows, a rank saves too little.
constexpr double kNearlyFull = 0.85;

/// With K = G' G and G G' = N N', these are the weights N' (G G' + ridge)^-1 that make F of G.
Matrix shrinking_weights(Matrix moments, double ridge) {
  const std::size_t rank = moments.rows();
  const std::vector<double> no_floors(rank);
  for (std::size_t k = 0; k < rank; ++k) moments[k][k] *= 1 + kJitter;
  const Matrix root = triangulated(moments, no_floors);
  // With T' T the inverse, one elimination takes [G G' + ridge | N | I] to T N and T.
  Matrix all(rank, 3 * rank);
  for (std::size_t k = 0; k < rank; ++k) {
    std::ranges::copy(moments[k], all[k].begin());
    all[k][k] += ridge;
    for (std::size_t j = 0; j <= k; ++j) all[k][rank + j] = root[j][k];
    all[k][2 * rank + k] = 1;
  }
  all = triangulated(std::move(all), no_floors);
  return transposed(arranged(all, numbers_between(rank, 2 * rank))) *
         arranged(all, numbers_between(2 * rank, 3 * rank));
}

/// K (K + ridge)^-1 is an F too. It has a row for each of the sample's, but is a third of the work.
Matrix smoother(const Matrix& factor, double ridge) {
  const std::size_t rank = factor.rows();
  const Matrix moments = inner_products(factor, factor);
  Matrix all(rank, rank + factor.columns());
  for (std::size_t k = 0; k < rank; ++k) {
    std::ranges::copy(factor[k], std::ranges::copy(moments[k], all[k].begin()).out);
    all[k][k] += ridge + kJitter * all[k][k];
  }
  all = triangulated(std::move(all), std::vector<double>(rank));
  const Matrix half = transposed(arranged(all, numbers_between(rank, all.columns())));
  return inner_products(half, half);
}

/// Drops the last rows of F, whose squares change the squared correlations by no more than their
/// sum.
void drop_faint_rows(Matrix& components, double tolerance) {
  double allowed = tolerance * std::max(dot(components[0], components[0]), tolerance);
  std::size_t kept = components.rows();
  while (kept > 0 && (allowed -= dot(components[kept - 1], components[kept - 1])) >= 0) --kept;
  components.resize(kept);
  if (kept == 0) components.resize(1);
}

Matrix shrunk_components(const Gram& gram, double ridge, double tolerance) {
  const std::size_t n = gram.size();
  const auto reader = gram.reader({});
  std::vector<double> allowed = main_diagonal(*reader);
  for (double& entry : allowed) {
    entry = std::max({1e-14 * entry, tolerance * ridge / static_cast<double>(n), 1e-300});
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the rank cannot exceed n.
  Matrix factor = incomplete_cholesky(*reader, allowed, n)->factor;
  if (factor.rows() == 0) return {1, n};
  centre_rows(factor);
  if (factor.rows() > kNearlyFull * static_cast<double>(n)) return smoother(factor, ridge);
  Matrix components = shrinking_weights(inner_products(factor, factor), ridge) * factor;
  drop_faint_rows(components, tolerance);
  return components;
}

/// Gives the block F_r F_m' of two variables r < m.
using BlockOf = std::function<Matrix(std::size_t r, std::size_t m)>;

struct Components {
  Components(const Kcca& options, const PairedSample& sample) {
    const double ridge = options.ridge.value_or(static_cast<double>(sample[0].rows()) / 100);
    if (!(ridge > 0 && std::isfinite(ridge))) {
      reject("ridge must be positive, or every correlation is 1; got ", ridge);
    }
    if (!(options.tolerance > 0 && options.tolerance < 1)) {
      reject("tolerance must be between 0 and 1, got ", options.tolerance);
    }
    const std::vector<Resolved> resolved = resolve(options.kernels, sample);
    kernels = kernels_of(resolved);
    factors.resize(sample.size());
    parallel_for(sample.size(), 2e3 * static_cast<double>(sample[0].rows()), [&](std::size_t m) {
      GramPtr gram = resolved[m].gram;
      if (is_distance(resolved[m], sample[m])) gram = centred(gram, false);
      const double own_ridge = std::clamp(Scale{-gram->log2_unit()}(ridge), 1e-13, 1e300);
      factors[m] = shrunk_components(*gram, own_ridge, options.tolerance);
    });
    for (const Matrix& factor : factors) starts.push_back(starts.back() + factor.rows());
  }

  /// Valid while the pairing is.
  [[nodiscard]] BlockOf blocks(const Pairing& pairing) const {
    return [&](std::size_t r, std::size_t m) {
      const Order partner = partners({pairing[r], pairing[m]}, factors[r].columns());
      return partner.empty() ? inner_products(factors[r], factors[m])
                             : inner_products(factors[r], arranged(factors[m], partner));
    };
  }

  /// The whole matrix.
  [[nodiscard]] Matrix correlations(const BlockOf& block_of) const {
    Matrix all(starts.back(), starts.back());
    for (std::size_t m = 0; m < factors.size(); ++m) {
      for (std::size_t r = 0; r < m; ++r) {
        const Matrix block = block_of(r, m);
        for (std::size_t a = 0; a < block.rows(); ++a) {
          for (std::size_t b = 0; b < block.columns(); ++b)
            all[starts[m] + b][starts[r] + a] = all[starts[r] + a][starts[m] + b] = block[a][b];
        }
      }
    }
    return all;
  }

  std::vector<Kernel> kernels;
  std::vector<Matrix> factors;
  std::vector<std::size_t> starts{0};
};

// Of two variables, the eigenvalues are plus and minus the singular values of the one block.

double largest_correlation(const Components& components, const BlockOf& block_of) {
  if (components.factors.size() > 2)
    return largest_eigenpair(components.correlations(block_of)).value;
  const Matrix block = block_of(0, 1);
  return std::sqrt(largest_eigenpair(inner_products(block, block)).value);
}

double generalised_variance(const Components& components, const BlockOf& block_of) {
  if (components.factors.size() > 2)
    return std::abs(log_det_of_one_plus(components.correlations(block_of))) / 2;
  const Matrix block = block_of(0, 1);
  Matrix squares = inner_products(block, block);
  for (std::size_t a = 0; a < squares.rows(); ++a) {
    for (double& entry : squares[a]) entry = -entry;
  }
  return std::abs(log_det_of_one_plus(squares)) / 2;
}

using Contrast = double (*)(const Components& components, const BlockOf& block_of);

/// The blocks are cross-moments of features, so one pass over the rows gives them under a whole
/// window of shifts. With few rows it is quicker to take each shift as a pairing of its own.
class CanonicalStatistic final : public Statistic {
 public:
  CanonicalStatistic(const std::shared_ptr<const Components>& components, Contrast contrast)
      : Statistic(components->factors[0].columns(), components->factors.size(), Route::low_rank),
        components_(components),
        contrast_(contrast) {
    const auto rank = static_cast<double>(components->starts.back());
    contrast_cost_ = 2000 + rank * rank * (1 + 0.005 * rank);
    one_by_one_ = function_statistic(
        rows(), variables(), route(),
        rank * static_cast<double>(rows()) * (1 + 0.03 * rank) + contrast_cost_, kTolerance,
        [=](const Pairing& pairing) { return contrast(*components, components->blocks(pairing)); });
    std::size_t held = 0;
    for (std::size_t m = 0; m < variables(); ++m) {
      for (std::size_t r = 0; r < m; ++r) {
        pairs_.push_back({r, m, {rows(), {features_of(r), features_of(m)}, {0, 1}, {{0, 1}}}});
        held += (m - r) * pairs_.back().model.entries(0);
      }
    }
    const std::size_t room = std::max(kFewSums, 2 * components->starts.back() * rows());
    shifts_per_pass_ = std::clamp<std::size_t>(room / held, 1, pairs_[0].model.shifts_per_pass());
  }

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override {
    return shifts == 1 ? one_by_one_->cost(1)
                       : std::min(one_by_one_->cost(shifts), cost_in_passes(shifts));
  }

  [[nodiscard]] BankScores shifted(const Pairing& pairing, Window window) const override {
    if (cost(window.count) == one_by_one_->cost(window.count))
      return one_by_one_->shifted(pairing, window);
    const std::size_t passes = ceil_div(window.count, shifts_per_pass_);
    const auto compute = [&](std::size_t begin, std::size_t end) {
      Stage::Values values;
      for (std::size_t pass = begin; pass < end; ++pass) {
        const std::size_t done = pass * window.count / passes;
        const auto more =
            scores(pairing, {window.first + done, (pass + 1) * window.count / passes - done});
        values.insert(values.end(), more.begin(), more.end());
      }
      return values;
    };
    return {{run_stage({.parts = passes,
                        .seconds = cost(window.count) / 1e9,
                        .adds = false,
                        .compute = compute}),
             kTolerance}};
  }

 private:
  static constexpr double kTolerance = 1e-11;
  /// A pass may hold this many sums, which take 32 MB, or twice the memory of the components.
  static constexpr std::size_t kFewSums = 4 << 20;

  struct Pair {
    std::size_t first;
    std::size_t second;
    FeatureModel model;

    /// Under each shift, the second variable moves this much further than the first.
    [[nodiscard]] std::size_t step() const { return second - first; }
    [[nodiscard]] std::size_t span(std::size_t shifts) const { return step() * (shifts - 1) + 1; }
  };

  [[nodiscard]] Features features_of(std::size_t m) const {
    const Matrix& factor = components_->factors[m];
    return {.basis = [&factor](const Order& rows) { return arranged(factor, rows); },
            .rank = factor.rows(),
            .feature_cost = 2};
  }

  [[nodiscard]] Nanoseconds cost_in_passes(std::size_t shifts) const {
    const std::size_t passes = ceil_div(shifts, shifts_per_pass_);
    Nanoseconds pass = 0;
    for (const Pair& pair : pairs_) pass += pair.model.cost(pair.span(ceil_div(shifts, passes)));
    return pass * static_cast<double>(passes) + contrast_cost_ * static_cast<double>(shifts);
  }

  /// Of one pass.
  [[nodiscard]] std::vector<double> scores(const Pairing& pairing, Window window) const {
    // For each pair, its blocks one after another.
    std::vector<std::vector<Stage::Values>> sums(variables(),
                                                 std::vector<Stage::Values>(variables()));
    for (const Pair& pair : pairs_) {
      const Window relative{pair.step() * window.first % rows(), pair.span(window.count)};
      const auto by_shift = [&](CrossMoments& moments) {
        const std::size_t entries = pair.model.entries(0);
        Stage::Values values(window.count * entries);
        for (std::size_t e = 0; e < entries; ++e) {
          for (std::size_t s = 0; s < window.count; ++s)
            values[s * entries + e] = moments.cross(0, e)[pair.step() * s];
        }
        return values;
      };
      sums[pair.first][pair.second] = cross_moments(
          pair.model, {pairing[pair.first], pairing[pair.second]}, relative, false, by_shift);
    }
    std::vector<double> values(window.count);
    parallel_for(window.count, contrast_cost_ * static_cast<double>(window.count),
                 [&](std::size_t s) {
                   values[s] = contrast_(*components_, [&](std::size_t r, std::size_t m) {
                     Matrix block(components_->factors[r].rows(), components_->factors[m].rows());
                     for (std::size_t a = 0; a < block.rows(); ++a) {
                       std::copy_n(&sums[r][m][(s * block.rows() + a) * block.columns()],
                                   block.columns(), block[a].begin());
                     }
                     return block;
                   });
                 });
    return values;
  }

  std::shared_ptr<const Components> components_;
  Contrast contrast_;
  Nanoseconds contrast_cost_;
  StatisticPtr one_by_one_;
  std::vector<Pair> pairs_;
  std::size_t shifts_per_pass_;
};

Prepared prepare_contrast(const Kcca& options, const PairedSample& sample, Contrast contrast) {
  const auto components = std::make_shared<const Components>(options, sample);
  Prepared prepared = prepare_statistic(std::make_shared<CanonicalStatistic>(components, contrast));
  prepared.kernels = components->kernels;
  return prepared;
}

}  // namespace

Prepared prepare(const Kcca& options, const PairedSample& sample) {
  return prepare_contrast(options, sample, largest_correlation);
}

Prepared prepare(const Kgv& options, const PairedSample& sample) {
  const Kcca same{options.kernels, options.ridge, options.tolerance};
  return prepare_contrast(same, sample, generalised_variance);
}

std::vector<std::vector<double>> variates_of(const Kcca& options, const PairedSample& sample) {
  const Components components(options, sample);
  const Matrix vector =
      largest_eigenpair(components.correlations(components.blocks(Pairing(sample.size())))).vector;
  std::vector<std::vector<double>> variates;
  for (std::size_t m = 0; m < sample.size(); ++m) {
    const Matrix& factor = components.factors[m];
    Matrix weights(1, factor.rows());
    std::copy_n(&vector[0][components.starts[m]], factor.rows(), weights[0].begin());
    const Matrix values = weights * factor;
    variates.emplace_back(values[0].begin(), values[0].end());
  }
  // An eigenvector has no sign of its own: make the first variate's largest value positive.
  const double sign =
      std::copysign(1, std::ranges::max(variates[0], {}, [](double v) { return std::abs(v); }));
  for (std::vector<double>& variate : variates) {
    const double spread = std::sqrt(variance(variate));
    for (double& value : variate) value = spread > 0 ? sign * value / spread : 0;
  }
  return variates;
}

}  // namespace perpend::detail
