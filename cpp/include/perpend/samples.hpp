// Do two or more samples come from the same distribution?
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "perpend/tests.hpp"

namespace perpend {

/// Samples of one variable, one after another.
class Samples {
 public:
  /// Copies samples that have the same columns.
  PERPEND_API Samples(const Variables& samples);
  Samples(std::initializer_list<Variable> samples) : Samples(Variables(samples)) {}
  /// Borrows rows that are pooled already, or their precomputed matrix.
  Samples(Variable pooled, std::vector<std::size_t> sizes)
      : pooled(std::move(pooled)), sizes(std::move(sizes)) {}

  Variable pooled{MatrixView()};
  std::vector<std::size_t> sizes;

 private:
  std::shared_ptr<const std::vector<double>> storage_;
};

/// The squared maximum mean discrepancy. A default bandwidth comes from the pooled rows.
struct Mmd {
  static constexpr Traits kTraits{.name = "mmd", .variables = Traits::kAny};
  std::vector<Kernel> kernels{};  ///< None, or one.
  bool unbiased = false;
  /// For tests: use Nystrom features, which take linear time and leave the level exact.
  bool approximate = false;
};

/// Energy distance.
struct Energy {
  static constexpr Traits kTraits{.name = "energy", .variables = Traits::kAny};
  double exponent = 1;
  bool unbiased = false;
  bool approximate = false;  ///< As for `Mmd`.
};

using Discrepancy = std::variant<Mmd, Energy, Auto>;

/// For more than two samples, the mean over all pairs of them, weighted by their sizes' product.
PERPEND_API double discrepancy(const Samples& samples, const Discrepancy& measure,
                               const Settings& settings = {});

inline double mmd(const Variable& a, const Variable& b, const Mmd& options = {},
                  const Settings& settings = {}) {
  return discrepancy({a, b}, options, settings);
}

inline double energy_distance(const Variable& a, const Variable& b, const Energy& options = {},
                              const Settings& settings = {}) {
  return discrepancy({a, b}, options, settings);
}

struct TwoSampleOptions {
  Discrepancy measure = Auto{};
  Null null = Null::automatic;
  std::size_t resamples = 999;  ///< A minimum.
  std::optional<std::uint64_t> seed{};
};

/// Tests whether the samples share one distribution.
PERPEND_API TestResult two_sample_test(const Samples& samples, const TwoSampleOptions& options = {},
                                       const Settings& settings = {});

/// MMD's witness function, mean k(a, t) - mean k(b, t), for `samples` {a, b, the points t}.
/// It is NaN at a point that `NanPolicy::omit` leaves out.
PERPEND_API std::vector<double> witness(const Samples& samples, const Kernel& kernel = {},
                                        const Settings& settings = {});

}  // namespace perpend
