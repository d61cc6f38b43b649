#include "measures/bank/edges.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <memory>
#include <numeric>

#include "numeric/sums.hpp"
#include "runtime/memory.hpp"

namespace perpend::detail {
namespace {

/// A diagonal with so many times its share of the edges shows only that the rows are a series. It
/// would take quadratic time, so it is left out.
constexpr std::size_t kCrowded = 16;

/// The places where edges start, by the wrapped diagonal that they lie on.
struct ByDiagonal {
  ByDiagonal(const Edges& edges, std::size_t n)
      : ends(large_vector<std::uint32_t>(n / 2 + 2)),
        places(large_vector<std::uint32_t>(edges.size())),
        most(kCrowded * ceil_div(2 * edges.size(), n)) {
    const auto locate = [n](simd::Edge edge) {
      const auto [low, high] = std::minmax(edge.from, edge.to);
      const std::size_t length = high - low;
      return 2 * length <= n ? std::pair(length, low) : std::pair(n - length, high);
    };
    for (const simd::Edge edge : edges) ++ends[locate(edge).first + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const simd::Edge edge : edges) {
      const auto [diagonal, place] = locate(edge);
      places[ends[diagonal]++] = place;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> on(std::size_t diagonal) const {
    const std::size_t count = ends[diagonal] - ends[diagonal - 1];
    return std::span(places).subspan(ends[diagonal - 1], count <= most ? count : 0);
  }

  Order ends;
  Order places;
  std::size_t most;
};

/// Writes a row's edges, less those of empty slots, and returns the new end.
simd::Edge* put_edges(std::size_t row, std::span<const std::uint32_t> neighbours, simd::Edge* end) {
  for (const std::uint32_t neighbour : neighbours) {
    *end = {static_cast<std::uint32_t>(row), neighbour};
    end += neighbour == row ? 0 : 1;
  }
  return end;
}

/// How many consecutive shifts each of a byte's bits serves.
std::size_t shifts_per_bit(std::size_t shifts) {
  return round_up(ceil_div(shifts, CHAR_BIT), simd::kBitBytes);
}

}  // namespace

Edges edges_of(const NeighbourGraph& graph, std::size_t first_slot, std::size_t end_slot,
               std::size_t stride) {
  Edges edges(ceil_div(graph.rows(), stride) * (end_slot - first_slot));
  simd::Edge* end = edges.data();
  for (std::size_t i = 0; i < graph.rows(); i += stride) {
    end = put_edges(i, graph.of(i).subspan(first_slot, end_slot - first_slot), end);
  }
  edges.resize(end - edges.data());
  return edges;
}

Edges chain_edges(const OrderedColumn& column, std::size_t slots, std::size_t stride) {
  const NeighbourGraph graph = chain_of(column, slots);
  Edges edges(ceil_div(graph.rows(), stride) * slots);
  simd::Edge* end = edges.data();
  for (const std::uint32_t i : column.sorted) {
    if (stride == 1 || i % stride == 0) end = put_edges(i, graph.of(i), end);
  }
  edges.resize(end - edges.data());
  return edges;
}

Edges distinct_edges(const NeighbourGraph& graph, std::size_t slots) {
  Edges edges = edges_of(graph, 0, slots);
  std::erase_if(edges, [&](simd::Edge edge) {
    return edge.to < edge.from && std::ranges::count(graph.of(edge.to).first(slots), edge.from) > 0;
  });
  return edges;
}

Edges placed(std::span<const simd::Edge> edges, const Order& place) {
  Edges moved(edges.size());
  std::ranges::transform(edges, moved.begin(), [&](simd::Edge edge) {
    return simd::Edge{place[edge.from], place[edge.to]};
  });
  return moved;
}

Gaps::Gaps(const OrderedColumn& column)
    : bytes_(&column.byte),
      cap_(column.label.empty() ? 255 : 1),
      is_binary_(cap_ == 1 && std::ranges::max(column.byte) <= 1) {
  const auto n = static_cast<double>(column.byte.size());
  std::array<double, 256> shares{};
  for (const std::uint8_t byte : column.byte) ++shares[byte];
  for (double& share : shares) share /= n;
  const auto average = [&](auto value) {
    return sum_over(shares.size(), [&](std::size_t b) { return shares[b] * value(b); });
  };
  const double centre = average([](std::size_t b) { return static_cast<double>(b); });
  double gap = centre;  // From byte b to all of them.
  double below = 0;
  for (std::size_t b = 0; b < shares.size(); ++b) {
    remoteness_[b] = cap_ == 1 ? 1 - shares[b] : gap;
    below += shares[b];
    gap += 2 * below - 1;
  }
  const double mean = average([&](std::size_t b) { return remoteness_[b]; });
  const double square = cap_ == 1 ? mean : 2 * average([&](std::size_t b) {
                                             return std::pow(static_cast<double>(b) - centre, 2);
                                           });
  const double variance = square + mean * mean - 2 * average([&](std::size_t b) {
                                                   return remoteness_[b] * remoteness_[b];
                                                 });
  unit_ = std::ranges::max(shares) < 1 && variance > 0 ? 1 / std::sqrt(variance) : 0;
  mean_ = mean * n / (n - 1);
  for (double& own : remoteness_) own = unit_ * (own - mean);
}

std::vector<std::uint8_t> Gaps::unwrapped(const Order& order, Window window) const {
  const std::size_t length = shifts_per_bit(window.count);
  std::vector<std::uint8_t> bytes(
      order.size() + (is_binary_ ? CHAR_BIT * length : window.count + simd::kByteSlack));
  const std::uint8_t* own = bytes_->data();
  std::size_t place = window.first;
  for (std::uint8_t& byte : bytes) {
    byte = own[order[place]];
    if (++place == order.size()) place = 0;
  }
  if (!is_binary_) return bytes;
  std::vector<std::uint8_t> packed(order.size() + length);
  for (std::size_t bit = 0; bit < CHAR_BIT; ++bit) {
    std::transform(packed.begin(), packed.end(), &bytes[bit * length], packed.begin(),
                   [=](std::uint8_t lower, std::uint8_t label) { return lower | label << bit; });
  }
  return packed;
}

std::vector<double> Gaps::closeness(const std::vector<std::uint8_t>& bytes,
                                    std::span<const simd::Edge> edges, std::size_t shifts) const {
  const std::size_t length = shifts_per_bit(shifts);
  std::vector<double> sums(is_binary_ ? CHAR_BIT * length : round_up(shifts, simd::kByteSlack));
  if (is_binary_) {
    simd::table().add_flips(bytes.data(), edges.data(), edges.size(), length, sums.data());
  } else {
    simd::table().add_gaps(bytes.data(), edges.data(), edges.size(), cap_, shifts, sums.data());
  }
  sums.resize(shifts);
  const double chance = mean_ * static_cast<double>(edges.size());
  for (double& sum : sums) sum = unit_ * (chance - sum);
  return sums;
}

double Gaps::grain() const { return unit_ * cap_ / 4; }

std::vector<double> shared_edges(const Edges& x, const Edges& y, std::size_t rows, Window window) {
  std::array<std::unique_ptr<ByDiagonal>, 2> variables;
  parallel_for(2, 20 * static_cast<double>(x.size() + y.size()), [&](std::size_t m) {
    variables[m] = std::make_unique<ByDiagonal>(m == 0 ? x : y, rows);
  });
  std::vector<std::uint32_t> counts(window.count);
  const auto add = [&](std::size_t from, std::span<const std::uint32_t> places) {
    from -= from < rows ? 0 : rows;
    for (const std::size_t to : places) {
      const std::size_t shift = to - from + (to < from ? rows : 0);
      if (shift < window.count) ++counts[shift];
    }
  };
  for (std::size_t diagonal = 1; 2 * diagonal <= rows; ++diagonal) {
    for (const std::size_t place : variables[0]->on(diagonal)) {
      add(place + window.first, variables[1]->on(diagonal));
      // Half way round, an edge fits either way.
      if (2 * diagonal == rows)
        add((place + diagonal) % rows + window.first, variables[1]->on(diagonal));
    }
  }
  return {counts.begin(), counts.end()};
}

}  // namespace perpend::detail
