// Kernels of pairs of points. Only for loops.cpp.
#pragma once

#include "simd/elementary.hpp"
#include "simd/factors.hpp"
#include "simd/table.hpp"

namespace perpend::detail::simd {
namespace {

PERPEND_INLINE Quad gaussian(double scale, const Quad& q) {
  return exp2(each([=](Vec v) { return -scale * v; }, q));
}

PERPEND_INLINE auto polynomial(const Shape shape) {
  return [=](const Quad& q) {
    const Quad base = each([=](Vec v) { return shape.scale * v + shape.parameter; }, q);
    Quad power = base;
    for (size_t k = 1; k < shape.degree; ++k)
      power = each([](Vec a, Vec b) { return a * b; }, power, base);
    return power;
  };
}

/// Calls `use` with the shape's profile as a function of quads, so that loops inline it.
template <class Use>
PERPEND_INLINE void with_profile(const Shape& shape, Use use) {
  const double scale = shape.scale;
  const double parameter = shape.parameter;
  const auto times = [](const Quad& q, double c) { return each([=](Vec v) { return c * v; }, q); };
  switch (shape.profile) {
    case Profile::identity:
      return use([=](const Quad& q) { return times(q, scale); });
    case Profile::gaussian:
      return use([=](const Quad& q) { return gaussian(scale, q); });
    case Profile::root:
      return use([c = -__builtin_sqrt(scale)](const Quad& q) {
        return each([=](Vec v) { return c * sqrt(v); }, q);
      });
    case Profile::power:
      return use([=](const Quad& q) {
        const Quad t = times(q, scale);
        return each([](Vec v, Vec power) { return where(v >= __DBL_MIN__, -power); }, t,
                    exp2(times(log2(t), parameter)));
      });
    case Profile::indicator:
      return use(
          [](const Quad& q) { return each([](Vec v) { return where(v == 0, splat(1)); }, q); });
    case Profile::matern:
      return use([=, linear = parameter > 1 ? 1. : 0.,
                  square = parameter > 2 ? 1. / 3 : 0.](const Quad& q) {
        constexpr double kLog2E = 0x1.71547652b82fep0;
        const Quad z = each([](Vec v) { return sqrt(v); }, times(q, scale));
        // The mask keeps an infinite z from giving 0 times infinity.
        return each([=](Vec v, Vec e) { return where(e > 0, e * (1 + v * (linear + v * square))); },
                    z, exp2(times(z, -kLog2E)));
      });
    case Profile::polynomial:
      return use(polynomial(shape));
    case Profile::columnwise:
      __builtin_trap();  // It is no function of one number.
  }
}

/// Squared distances between the points that `near` and `far` load from each column.
template <class Near, class Far>
PERPEND_INLINE Quad squared_distances(const Columns& points, Near near, Far far) {
  Quad sum{};
  const double* column = points.data;
  for (size_t c = 0; c < points.numeric; ++c, column += points.stride) {
    sum = each([](Vec s, Vec a, Vec b) { return s + (a - b) * (a - b); }, sum, near(column),
               far(column));
  }
  for (size_t c = 0; c < points.labels; ++c, column += points.stride) {
    const Vec weight = splat(points.label_weight);
    sum = each([=](Vec s, Vec a, Vec b) { return s + where(a != b, weight); }, sum, near(column),
               far(column));
  }
  return sum;
}

template <class Near, class Far>
PERPEND_INLINE Quad inner_products(const Columns& points, Near near, Far far) {
  Quad sum{};
  const double* column = points.data;
  for (size_t c = 0; c < points.numeric; ++c, column += points.stride) {
    sum = each([](Vec s, Vec a, Vec b) { return s + a * b; }, sum, near(column), far(column));
  }
  return sum;
}

template <class Near, class Far, class F>
PERPEND_INLINE Quad products_over_columns(const Columns& points, double scale, const F& factor,
                                          Near near, Far far) {
  Quad product{splat(1), splat(1), splat(1), splat(1)};
  const double* column = points.data;
  for (size_t c = 0; c < points.numeric; ++c, column += points.stride) {
    const Quad t =
        each([=](Vec a, Vec b) { return scale * abs(a - b); }, near(column), far(column));
    product = each([](Vec p, Vec f) { return p * f; }, product, factor(t));
  }
  return product;
}

/// Calls `use` with the kernel as a function of two loaders, each from a column to a quad.
template <class Use>
PERPEND_INLINE void with_kernel(const Columns& points, const Shape& shape, Use use) {
  if (shape.profile == Profile::root && points.numeric == 1 && points.labels == 0) {
    // Distances between scalars need no square root.
    return use([x = points.data, c = -__builtin_sqrt(shape.scale)](auto near, auto far) {
      return each([=](Vec a, Vec b) { return c * abs(a - b); }, near(x), far(x));
    });
  }
  if (shape.profile == Profile::polynomial) {
    return use([=, profile = polynomial(shape)](auto near, auto far) {
      return profile(inner_products(points, near, far));
    });
  }
  if (shape.profile == Profile::columnwise) {
    return with_factor(shape, [&](auto factor) {
      use([=, scale = shape.scale](auto near, auto far) {
        return products_over_columns(points, scale, factor, near, far);
      });
    });
  }
  with_profile(shape, [&](auto profile) {
    use([=](auto near, auto far) { return profile(squared_distances(points, near, far)); });
  });
}

/// Loads four vectors, the first from position `first` of a column and the others `Step` apart.
template <size_t Step>
PERPEND_INLINE auto from(size_t first) {
  return [=](const double* column) { return load(column + first, Step); };
}

template <class Kernel>
[[gnu::flatten]] void fill_diagonals(const Tile tile, Kernel kernel) {
  for (size_t k = 0; k < tile.diagonals; k += 4) {
    for (size_t i = 0; i < tile.length; i += kLanes) {
      const size_t near = tile.row + i;
      store(tile.data + k * tile.stride + i, tile.stride,
            kernel(from<0>(near), from<1>(near + tile.offset + k)));
    }
  }
}

/// The most columns for which the loop below pays.
constexpr size_t kFewColumns = 6;

/// The default kernel is one long chain of steps. With the columns unrolled, the processor can
/// overlap each exponential with the next distances.
template <size_t Count = kFewColumns>
[[gnu::flatten]] void fill_gaussians(const Columns& points, double scale, const Tile tile) {
  if constexpr (Count > 1) {
    if (points.numeric < Count) return fill_gaussians<Count - 1>(points, scale, tile);
  }
  const Columns fixed{points.data, points.stride, Count, 0, 0};
  for (size_t k = 0; k < tile.diagonals; k += 4) {
    const auto distances = [&](size_t near) {
      return squared_distances(fixed, from<0>(near), from<1>(near + tile.offset + k));
    };
    Quad next = distances(tile.row);
    for (size_t i = 0; i < tile.length; i += kLanes) {
      const Quad own = next;
      next = distances(tile.row + i + kLanes);
      store(tile.data + k * tile.stride + i, tile.stride, gaussian(scale, own));
    }
  }
}

template <class Kernel>
[[gnu::flatten]] void fill_one_diagonal(const Tile tile, Kernel kernel) {
  for (size_t i = 0; i < tile.length; i += 4 * kLanes) {
    const size_t near = tile.row + i;
    store(tile.data + i, kLanes, kernel(from<kLanes>(near), from<kLanes>(near + tile.offset)));
  }
}

template <class Kernel>
[[gnu::flatten]] void fill_rows(const Block block, Kernel kernel) {
  for (size_t i = 0; i < block.rows; ++i) {
    const auto near = [row = block.row + i](const double* column) {
      const Vec v = splat(column[row]);
      return Quad{v, v, v, v};
    };
    for (size_t j = 0; j < block.columns; j += 4 * kLanes) {
      store(block.data + i * block.stride + j, kLanes,
            kernel(near, from<kLanes>(block.column + j)));
    }
  }
}

void fill_tile(const Columns& points, const Shape& shape, const Tile& tile) {
  const bool few = points.labels == 0 && points.numeric > 0 && points.numeric <= kFewColumns;
  if (shape.profile == Profile::gaussian && few && tile.diagonals > 1)
    return fill_gaussians(points, shape.scale, tile);
  with_kernel(points, shape, [&](auto kernel) {
    return tile.diagonals == 1 ? fill_one_diagonal(tile, kernel) : fill_diagonals(tile, kernel);
  });
}

void fill_block(const Columns& points, const Shape& shape, const Block& block) {
  with_kernel(points, shape, [&](auto kernel) { fill_rows(block, kernel); });
}

[[gnu::flatten]] void apply_profile(const Shape& shape, double* values, size_t count) {
  with_profile(shape, [=](auto profile) {
    for (size_t i = 0; i < count; i += 4 * kLanes) {
      store(values + i, kLanes, profile(load(values + i, kLanes)));
    }
  });
}

}  // namespace
}  // namespace perpend::detail::simd
