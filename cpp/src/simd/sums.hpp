// Reductions over tiles and signals. Only for loops.cpp.
#pragma once

#include "simd/table.hpp"
#include "simd/vec.hpp"

namespace perpend::detail::simd {
namespace {

PERPEND_INLINE Quad add(const Quad& a, const Quad& b) {
  return each([](Vec u, Vec v) { return u + v; }, a, b);
}
PERPEND_INLINE Quad multiply(const Quad& a, const Quad& b) {
  return each([](Vec u, Vec v) { return u * v; }, a, b);
}
PERPEND_INLINE Vec fold(const Quad& q) { return (q.v[0] + q.v[1]) + (q.v[2] + q.v[3]); }

/// Calls `use` with 2 or 3 as a constant, so that the common products unroll, or else with `count`.
template <class Use>
PERPEND_INLINE void with_factors(size_t count, Use use) {
  if (count == 2) return use([] { return size_t{2}; });
  if (count == 3) return use([] { return size_t{3}; });
  return use([=] { return count; });
}

double add_margins(const Tile& tile, double weight, double* row_sums) {
  static_assert(kGroup == 8);
  const size_t stride = tile.stride;
  const size_t length = tile.length;
  Quad squares{};
  for (size_t k = 0; k < tile.diagonals; k += kGroup) {
    const double* upper = tile.data + k * stride;
    const double* lower = upper + 4 * stride;
    double* rows = row_sums + tile.row;
    double* columns = rows + tile.offset + k;
    for (size_t i = 0; i < length + kGroup; i += kLanes) {
      const Quad a = load(upper + i, stride);
      const Quad b = load(lower + i, stride);
      squares = each([](Vec s, Vec u, Vec v) { return s + (u * u + v * v); }, squares, a, b);
      store(rows + i, load(rows + i) + weight * fold(add(a, b)));
      // A column runs across the diagonals one step further back in each.
      const Vec sum = fold(add(load(upper + i, stride - 1), load(lower + i - 4, stride - 1)));
      store(columns + i, load(columns + i) + weight * sum);
    }
  }
  return lane_sum(fold(squares));
}

double product_sum(const double* const* tiles, size_t factors, const Tile& like) {
  Quad sum{};
  with_factors(factors, [&](auto count) {
    for (size_t k = 0; k < like.diagonals; k += 4) {
      for (size_t i = 0; i < like.length; i += kLanes) {
        const size_t at = k * like.stride + i;
        Quad product = load(tiles[0] + at, like.stride);
        for (size_t m = 1; m < count(); ++m) {
          product = multiply(product, load(tiles[m] + at, like.stride));
        }
        sum = add(sum, product);
      }
    }
  });
  return lane_sum(fold(sum));
}

void add_shifted_products(const double* const* signals, size_t factors, size_t length,
                          size_t shifts, double weight, double* sums) {
  constexpr size_t kBlock = 512;  // Rows at a time, so that every signal's window stays in cache.
  with_factors(factors, [&](auto count) {
    for (size_t begin = 0; begin < length; begin += kBlock) {
      const size_t end = begin + kBlock < length ? begin + kBlock : length;
      for (size_t t = 0; t < shifts; t += 4) {
        Quad sum{};
        for (size_t i = begin; i < end; i += kLanes) {
          Quad product = load(signals[0] + i, 0);
          for (size_t m = 1; m < count(); ++m) {
            product = multiply(product, load(signals[m] + i + m * t, m));
          }
          sum = add(sum, product);
        }
        for (size_t k = 0; k < 4 && t + k < shifts; ++k) sums[t + k] += weight * lane_sum(sum.v[k]);
      }
    }
  });
}

size_t keep_bracket(const Tile& tile, Bracket& bracket, double* kept) {
  const double low = bracket.low;
  const double high = bracket.high;
  const size_t length = tile.length;
  Bits positive{};
  Bits above{};
  // Hits are rare and unpredictable, so neither this step nor the removal of zeros branches.
  double* end = kept;
  for (size_t k = 0; k < tile.diagonals; ++k) {
    const double* diagonal = tile.data + k * tile.stride;
    for (size_t i = 0; i < length; i += kLanes) {
      const Vec v = load(diagonal + i);
      positive = v > 0 ? positive + 1 : positive;
      above = v > high ? above + 1 : above;
      end = append_between(end, v, low, high);
    }
  }
  bracket.positive += lane_sum(positive);
  bracket.above += lane_sum(above);
  if constexpr (kPacksLanes) return static_cast<size_t>(end - kept);
  size_t count = 0;
  for (const double* from = kept; from != end; ++from) {
    const double value = *from;
    kept[count] = value;
    count += static_cast<size_t>(value > 0);
  }
  return count;
}

}  // namespace
}  // namespace perpend::detail::simd
