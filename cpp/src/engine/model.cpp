#include "engine/model.hpp"

#include <numeric>

#include "engine/dense.hpp"
#include "engine/factored.hpp"
#include "engine/labelled.hpp"
#include "engine/linear.hpp"
#include "engine/products.hpp"
#include "engine/sorted.hpp"

namespace perpend::detail {

KernelModel KernelModel::single(std::vector<GramPtr> grams, Form form) {
  Term all(grams.size());
  std::iota(all.begin(), all.end(), 0);
  return {.grams = std::move(grams), .variable_of = all, .bank = {all}, .form = form};
}

double KernelModel::log2_unit() const {
  double sum = 0;
  for (const std::size_t g : bank[0]) sum += grams[g]->log2_unit();
  return form.normalize ? 0 : sum;
}

StatisticPtr kernel_statistic(const KernelModel& model, const Workload& workload) {
  StatisticPtr statistic;
  if (model.variables() == 2) {
    const Nanoseconds dense = dense_cost(model, workload.shifts);
    if (static_cast<double>(workload.shifts) * sorted_cost(model) < dense) {
      statistic = sorted_statistic(model);
    }
    const bool once = workload.pairings == 1;
    if (!statistic && once && workload.shifts == 1) statistic = linear_statistic(model, dense);
    if (!statistic) statistic = factored_statistic(model, workload, workload.pairings * dense);
    if (!statistic && once) statistic = labelled_statistic(model);
  } else {
    const Nanoseconds dense = workload.pairings * dense_cost(model, workload.shifts);
    statistic = triple_statistic(model, false, workload, dense);
  }
  return statistic ? statistic : std::make_shared<DenseStatistic>(model);
}

}  // namespace perpend::detail
