// The densities of samples' laws, at the rows of those samples.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/sample.hpp"
#include "information/base_measure.hpp"
#include "information/cells.hpp"
#include "information/estimate.hpp"

namespace perpend::detail {

class Densities {
 public:
  /// `names` are those of the samples.
  Densities(const PooledSample& samples, std::vector<std::string> names, std::size_t k);
  Densities(const Observations& data, std::size_t k);

  /// The density of one sample's law, in the data's units, at each row of a sample.
  [[nodiscard]] Estimates at(std::size_t law, std::size_t sample) const;
  [[nodiscard]] std::size_t k() const { return k_; }

  /// Rejects a mixture of atoms and continuous values. Ratios of densities have a meaning for it,
  /// but a density itself has none.
  void require_density() const;

 private:
  [[nodiscard]] Estimates by_counting(std::size_t law, std::size_t sample) const;
  [[nodiscard]] Estimate in_ball(std::size_t row, double radius, BallCount others,
                                 double rows) const;
  [[nodiscard]] Estimate in_class(std::size_t row, double share) const;
  [[nodiscard]] bool is_all_classes(std::size_t row) const;
  [[nodiscard]] std::span<const double> values(const BaseMeasure& measure,
                                               std::size_t sample) const;
  void clear_beyond_support(std::size_t law, std::size_t sample, Estimates& estimates) const;

  std::size_t k_;
  std::vector<std::string> names_;
  std::vector<std::size_t> starts_{0};
  std::vector<BaseMeasure> measures_;
  double log_unit_ = 0;        ///< Of volume.
  std::vector<KdTree> trees_;  ///< Of each sample, unless every column holds classes.
  Cells cells_;                ///< Of all the rows, if every column does.
};

/// The laws p and q of two samples. Each search runs when it is first needed.
class DensityPair {
 public:
  DensityPair(const Densities& densities, std::size_t first, std::size_t second);

  // At the rows of the first sample.
  [[nodiscard]] const Estimates& p() const { return at_first().own; }
  [[nodiscard]] const Estimates& q() const { return at_first().other; }
  /// With the samples' parts exchanged.
  [[nodiscard]] DensityPair swapped() const;

 private:
  struct AtRows {
    Estimates own;
    Estimates other;
  };
  [[nodiscard]] const AtRows& at_first() const;

  const Densities* densities_;
  std::array<std::size_t, 2> samples_;
  std::array<std::shared_ptr<AtRows>, 2> at_rows_;
};

}  // namespace perpend::detail
