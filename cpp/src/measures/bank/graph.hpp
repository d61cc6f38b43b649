// Each row's nearest neighbours, in linear time.
#pragma once

#include <span>

#include "measures/bank/ranked.hpp"

namespace perpend::detail {

struct NeighbourGraph {
  /// A row's neighbours, the nearest first. The row itself stands for none.
  [[nodiscard]] std::span<const std::uint32_t> of(std::size_t row) const {
    return std::span(neighbours).subspan(row * slots, slots);
  }
  [[nodiscard]] std::size_t rows() const { return neighbours.size() / slots; }

  std::size_t slots = 1;
  Order neighbours{};
};

/// For one column: the rows that follow a row in sorted order, or that share its label. Those
/// before it have it as their neighbour, so no pair comes twice.
NeighbourGraph chain_of(const OrderedColumn& column, std::size_t slots);

/// Among how many rows a search of so many can afford to look for each one's neighbours.
std::size_t search_width(std::size_t rows, std::size_t columns);

/// For several columns, standardised: the nearest among `search_width` rows that lie close by.
NeighbourGraph nearest_of(const BankVariable& variable, const RankedVariable& ranked,
                          std::size_t slots);

}  // namespace perpend::detail
