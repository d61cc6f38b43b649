#include "testing/copies.hpp"

#include <algorithm>
#include <utility>

#include "data/derived.hpp"
#include "data/repeats.hpp"
#include "data/thinning.hpp"

namespace perpend::detail {
namespace {

/// The variables, with the condition and each row's sample.
PairedSample whole_rows(const Problem& problem) {
  PairedSample whole = problem.sample;
  if (problem.given) whole.push_back(problem.given->z);
  if (!problem.sizes.empty()) whole.push_back(sample_labels(problem.sizes));
  return whole;
}

}  // namespace

Order distinct_rows(const Problem& problem) { return rows_without_copies(whole_rows(problem)); }

Order thinned_rows(const Problem& problem) {
  const Order kept = thinned_rows(whole_rows(problem));
  auto next = kept.begin();
  std::size_t end = 0;
  const auto keeps_two = [&](std::size_t size) {
    const auto first = std::exchange(next, std::ranges::lower_bound(kept, end += size));
    return next - first >= 2;
  };
  return std::ranges::all_of(problem.sizes, keeps_two) ? kept : Order();
}

}  // namespace perpend::detail
