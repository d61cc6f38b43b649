// Kernels of the difference in one column. Only for loops.cpp.
#pragma once

#include "simd/elementary.hpp"
#include "simd/table.hpp"

namespace perpend::detail::simd {
namespace {

/// In proportion to the sum over j of (-1)^j C(degree + 1, j) (reach - j - t)_+^degree.
class Spline {
 public:
  explicit Spline(size_t degree) : reach_((degree + 1) / 2) {
    double binomial = 1;
    double peak = 0;
    for (size_t j = 0; j < reach_; ++j) {
      weights_[j] = binomial;
      double term = binomial;
      for (size_t k = 0; k < degree; ++k) term *= static_cast<double>(reach_ - j);
      peak += term;
      binomial = -binomial * static_cast<double>(degree + 1 - j) / static_cast<double>(j + 1);
    }
    inverse_peak_ = 1 / peak;
  }

  PERPEND_INLINE Quad operator()(const Quad& t) const {
    Quad sum{};
    auto knot = static_cast<double>(reach_);
    for (size_t j = 0; j < reach_; ++j, --knot) {
      const Quad rest = each([=](Vec v) { return max(knot - v, Vec{}); }, t);
      sum = each([&](Vec s, Vec p) { return s + weights_[j] * p; }, sum, to_degree(rest));
    }
    return each([&](Vec s) { return inverse_peak_ * s; }, sum);
  }

 private:
  /// x^(2 reach - 1), by the shortest chain of products for the high degrees.
  [[nodiscard]] PERPEND_INLINE Quad to_degree(const Quad& x) const {
    static_assert(kHighestSplineDegree == 15);
    const auto each_of = [&](auto power) {
      return each([=](Vec v) { return power(v, v * v, v * v * v); }, x);
    };
    const auto fourth = [](Vec v) { return (v * v) * (v * v); };
    switch (reach_) {
      case 1:
        return x;
      case 2:
        return each_of([](Vec, Vec, Vec cube) { return cube; });
      case 3:
        return each_of([](Vec, Vec square, Vec cube) { return square * cube; });
      case 4:
        return each_of([](Vec v, Vec, Vec cube) { return v * (cube * cube); });
      case 5:
        return each_of([](Vec, Vec, Vec cube) { return cube * (cube * cube); });
      case 6:
        return each_of([=](Vec, Vec square, Vec cube) { return cube * fourth(square); });
      case 7:
        return each_of([=](Vec v, Vec, Vec cube) { return v * fourth(cube); });
      default:
        return each_of([=](Vec, Vec, Vec cube) { return cube * fourth(cube); });
    }
  }

  size_t reach_;
  double weights_[(kHighestSplineDegree + 1) / 2]{};
  double inverse_peak_;
};

/// sine / t, or its limit of 1 where t is too small to divide by.
PERPEND_INLINE Vec sine_ratio(Vec sine, Vec t) { return abs(t) > 0x1p-500 ? sine / t : splat(1); }

/// sin(m pi t) / (m sin(pi t)), up to its sign if m is even.
PERPEND_INLINE Quad periodic_sinc(double m, const Quad& t) {
  const Quad fraction = each(fraction_of, t);
  return each([=](Vec fast, Vec slow) { return sine_ratio(fast, m * slow); },
              sine(each([=](Vec f) { return m * f; }, fraction)), sine(fraction));
}

/// Calls `use` with the shape's factor as a function of quads that are not negative.
template <class Use>
PERPEND_INLINE void with_factor(const Shape& shape, Use use) {
  const double parameter = shape.parameter;
  switch (shape.factor) {
    case Factor::spline:
      return use(Spline(shape.degree));
    case Factor::sinc:
      return use([](const Quad& t) { return each(sine_ratio, sine(t), t); });
    case Factor::poisson:
      return use([c = kPi * kPi * parameter](const Quad& t) {
        return each([=](Vec s) { return 1 / (1 + c * s * s); }, sine(t));
      });
    case Factor::dirichlet:
      return use([=](const Quad& t) { return periodic_sinc(parameter, t); });
    case Factor::fejer:
      return use([=](const Quad& t) {
        return each([](Vec v) { return v * v; }, periodic_sinc(parameter, t));
      });
    case Factor::cosine:
      return use([](const Quad& t) {
        const Quad half = sine(each([](Vec v) { return v / 2; }, t));
        return each([](Vec s) { return 1 - 2 * kPi * kPi * s * s; }, half);
      });
  }
}

}  // namespace
}  // namespace perpend::detail::simd
