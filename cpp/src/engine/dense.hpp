#pragma once

#include "engine/estimator.hpp"
#include "engine/sweep.hpp"

namespace perpend::detail {

/// A model's matrices under one pairing, after a sweep that is free of cancellation.
struct DensePass {
  DensePass(const KernelModel& model, const Pairing& pairing, Window window = {});

  [[nodiscard]] Estimator estimator(const Term& term) const;

  Form form;
  Readers readers;
  Swept swept;
};

/// Of one pairing on the dense route.
Nanoseconds dense_cost(const KernelModel& model, std::size_t shifts);

/// The route that visits every pair of rows.
class DenseStatistic : public Statistic {
 public:
  explicit DenseStatistic(KernelModel model)
      : Statistic(model.rows(), model.variables(), Route::dense), model_(std::move(model)) {}

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override {
    return dense_cost(model_, shifts);
  }
  [[nodiscard]] BankScores shifted(const Pairing& pairing, Window window) const override;
  /// Windows that leave the first variable in one order share its entries and their spectra.
  [[nodiscard]] BankScores reshuffled(Random random, Window window, std::size_t windows,
                                      std::uint64_t seed) const override;
  /// The one thing that stores the matrices, as looking an entry up beats computing it.
  [[nodiscard]] BankScores permuted(std::size_t count, const Draw& draw) const override;

 private:
  KernelModel model_;
};

}  // namespace perpend::detail
