// Which pairs of rows the neighbours' members sum over.
#pragma once

#include <bit>
#include <cmath>

#include "measures/bank/edges.hpp"
#include "measures/bank/part.hpp"

namespace perpend::detail {

/// A member for which the k-th nearest neighbour counts exp(-k / reach).
struct NeighbourReach {
  double neighbours;
  MemberWeights weights;
};

constexpr std::array kReaches{NeighbourReach{2, {3.5, 0.7}}, NeighbourReach{6, {3, 2}},
                              NeighbourReach{18, {2.5, 8}}, NeighbourReach{54, {3, 12}}};

/// Whether neighbours can show anything that the indicators of labels do not.
inline bool has_neighbours(const BankVariable& variable) {
  return variable.size() > 1 || variable[0].is_numeric() || variable[0].has_rare_labels;
}

/// Slots 0, 1, 2-3, 4-7 and so on make a ring each, whose edges count alike.
constexpr std::size_t ring_start(std::size_t ring) { return (std::size_t{1} << ring) / 2; }

/// How one variable's neighbours meet the other variable's columns.
struct NeighbourPlan {
  NeighbourPlan(const BankVariable& own, const BankVariable& other, std::size_t rows,
                std::size_t shifts);

  [[nodiscard]] std::size_t rings() const { return slots == 0 ? 0 : std::bit_width(slots - 1) + 1; }
  [[nodiscard]] std::size_t ring_end(std::size_t ring) const {
    return std::min(slots, ring_start(ring + 1));
  }
  [[nodiscard]] double weight(std::size_t ring, std::size_t reach) const {
    const auto middle =
        static_cast<double>((ring_start(ring) + ring_end(ring) - 1) * rows_per_slot) / 2;
    return std::exp(-middle / kReaches[reach].neighbours);
  }

  std::size_t width;
  std::size_t rows_per_slot;  ///< A chain's slot stands for a neighbour on either side.
  std::size_t slots = 0;
  std::size_t stride = 1;
  std::size_t reaches = 0;
  std::size_t pairs = 0;  ///< Of single columns.
  std::size_t column_slots = 0;
  std::size_t column_stride = 1;
};

/// One variable's rows, ready to be either the neighbours or the columns that they meet.
struct LinkedVariable {
  LinkedVariable(const BankVariable& variable, const RankedVariable& ranked,
                 const NeighbourPlan& plan, std::size_t shared_slots);

  std::vector<Gaps> gaps;
  std::vector<Edges> rings;
  Edges nearest;
  std::vector<Edges> chains;  ///< Of each column.
  /// For each reach, the weight of each row's edges; none if they are nearly equal.
  std::vector<std::vector<double>> degrees;
};

}  // namespace perpend::detail
