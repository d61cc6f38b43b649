#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perpend/law.hpp"
#include "perpend/measures.hpp"

namespace perpend {

/// Where a test's null distribution comes from.
enum class Null {
  automatic,    ///< The fastest exact one; or one for series, if the rows look like such and it
                ///< gives the larger p-value.
  cyclic,       ///< Cyclic shifts of shuffled rows. Exact.
  permutation,  ///< Uniform random permutations. Exact.
  enumeration,  ///< Every permutation. Exact.
  bootstrap,    ///< Each variable drawn with replacement. Asymptotic.
  shift,        ///< Cyclic shifts of the rows as given, for time series.
  block,        ///< Blocks of consecutive rows, rearranged, for time series.
  gamma,        ///< A gamma law with the null's mean and variance. Too light in the tail.
  pearson,      ///< A shifted gamma law with the first three permutation moments. Cubic time.
  spectral,     ///< The limit law, a sum of chi-squares, with the null's mean and variance.
  bartlett,     ///< That law widened for autocorrelation. `automatic` takes it for series with
                ///< `given`.
};

/// How the statistic was computed.
enum class Route {
  dense,       ///< Every pair of rows, streamed in linear memory.
  sorted,      ///< Sums over ranks, in O(n log n).
  low_rank,    ///< Factors of the Gram matrices that are exact to rounding.
  nystrom,     ///< An approximation by Nystrom features.
  fourier,     ///< An approximation by random Fourier features.
  locations,   ///< Kernels at a few test locations.
  custom,      ///< The caller's own function.
  neighbours,  ///< A search for each row's nearest neighbours.
};

struct TestOptions {
  Measure measure = Auto{};
  Null null = Null::automatic;
  std::size_t resamples = 999;  ///< A minimum.
  std::optional<std::uint64_t> seed{};
  /// Test independence given this variable: within its strata if it is discrete, else by `Kci`.
  std::optional<Variable> given{};
  /// Scan two time series at every lag from -lags to lags, against `Null::block`.
  std::optional<std::size_t> lags{};
};

/// A column of one of the variables. Samples count as one variable.
struct ColumnIndex {
  std::size_t variable = 0;
  std::size_t column = 0;
};

struct TestResult {
  double statistic = 0;  ///< The measure's value, whatever the null.
  double pvalue = 1;     ///< Never 0.
  double log_pvalue = 0;
  /// For `Auto`, an estimate that goes on below 1 / (resamples + 1), and errs on the large side.
  /// Otherwise it is `pvalue`.
  double tail_pvalue = 1;
  std::string measure;          ///< The name of the one used.
  Null null = Null::automatic;  ///< The one used.
  Route route = Route::dense;
  std::size_t n = 0;
  std::vector<Kernel> kernels;  ///< With their bandwidths filled in.
  std::uint64_t seed = 0;       ///< Repeats the run.
  /// The resampled statistics; empty for an analytic null, which has a `law` instead.
  std::vector<double> null_distribution;
  std::optional<Law> law;

  /// For `Auto`, whose statistic is -log10 of the harmonic mean of its members' p-values: the
  /// member that saw the most, and the columns that carry the evidence, the strongest first.
  std::string seen_by;
  std::vector<ColumnIndex> columns;
  std::optional<double> strength;  ///< The effect size, from 0 to 1, if the test reports one.
  /// For `Nfsic`, each variable's test locations, one after another.
  std::vector<std::vector<double>> locations;

  /// For a scan, the dependence of x[t] and y[t + lag] at each lag: at a positive one, x leads.
  /// `statistic` is the largest of them, which is at `best_lag`.
  std::vector<std::int64_t> lags;
  std::vector<double> lag_statistics;
  std::optional<std::int64_t> best_lag;
  std::optional<std::size_t> block_length;  ///< For `Null::block`: the mean, in rows.
  std::optional<std::size_t> n_strata;      ///< For a discrete `given`: those that were tested.

  /// The test rejects at level `alpha` when the statistic exceeds this.
  [[nodiscard]] PERPEND_API double threshold(double alpha) const;
};

/// The value that a statistic must exceed for a p-value of at most `alpha` among these resamples.
PERPEND_API double resampling_threshold(std::span<const double> null_distribution, double alpha);

/// Tests whether the variables are jointly independent, or are so given another.
PERPEND_API TestResult independence_test(const Variables& variables,
                                         const TestOptions& options = {},
                                         const Settings& settings = {});

}  // namespace perpend
