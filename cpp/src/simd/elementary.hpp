// exp2, log2 and the sine on vectors, to about one unit in the last place. Only for loops.cpp.
#pragma once

#include "simd/vec.hpp"

namespace perpend::detail::simd {
namespace {

/// Adding this rounds a small number to an integer, and leaves that integer in the low bits.
constexpr double kRounder = 0x1.8p52;
constexpr double kPi = 0x1.921fb54442d18p1;

template <size_t Terms>
PERPEND_INLINE Quad horner(const double (&coefficients)[Terms], const Quad& x) {
  const Vec top = splat(coefficients[0]);
  Quad sum{top, top, top, top};
  PERPEND_UNROLL
  for (size_t k = 1; k < Terms; ++k) {
    sum = each([&](Vec s, Vec v) { return s * v + coefficients[k]; }, sum, x);
  }
  return sum;
}

/// 2^t for t < 1023, and exactly 0 where that would be near or below the smallest normal number.
PERPEND_INLINE Quad exp2(const Quad& t) {
#ifdef __AVX512F__
  // One instruction looks up 2^(k / 16), which leaves half as long a polynomial.
  static constexpr double kSixteenths[] = {
      0x1.0000000000000p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0, 0x1.2387a6e756238p+0,
      0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0, 0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0,
      0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0, 0x1.9c49182a3f090p+0,
      0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0, 0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0};
  // The Chebyshev interpolant of (2^f - 1) / f on [-1/32, 1/32]: error 2e-17.
  static constexpr double kCoefficients[] = {0x1.430a1d08ec681p-13, 0x1.5d897e525c216p-10,
                                             0x1.3b2ab6fb41213p-7,  0x1.c6b08d6f2a289p-5,
                                             0x1.ebfbdff82c590p-3,  0x1.62e42fefa39f3p-1};
  const Quad rounded = each([](Vec v) { return v + kRounder / 16; }, t);
  const Quad nearest = each([](Vec r) { return r - kRounder / 16; }, rounded);
  const Quad fraction = each([](Vec v, Vec n) { return v - n; }, t, nearest);
  return each(
      [](Vec r, Vec n, Vec f, Vec p) -> Vec {
        const Vec step = look_up(kSixteenths, bits(r));
        return _mm512_maskz_scalef_pd(_mm512_cmp_pd_mask(n, splat(-1000), _CMP_GT_OQ),
                                      step + step * f * p, n);
      },
      rounded, nearest, fraction, horner(kCoefficients, fraction));
#else
  // 1 + f p(f), with p the Chebyshev interpolant of (2^f - 1) / f on [-1/2, 1/2]: error 7e-18.
  static constexpr double kCoefficients[] = {
      0x1.e9d3fe3952179p-32, 0x1.e6063f7217bc6p-28, 0x1.b524fae627834p-24, 0x1.62bfd47773353p-20,
      0x1.ffcbfc670dcd4p-17, 0x1.430913096fd9fp-13, 0x1.5d87fe78a5276p-10, 0x1.3b2ab6fba1ddap-7,
      0x1.c6b08d704a0c2p-5,  0x1.ebfbdff82c598p-3,  0x1.62e42fefa39efp-1,  1};
  const Quad rounded = each([](Vec v) { return v + kRounder; }, t);
  const Quad fraction = each([](Vec v, Vec r) { return v - (r - kRounder); }, t, rounded);
  return each(
      [](Vec v, Vec r, Vec p) { return where(v > -1000, from_bits(bits(p) + (bits(r) << 52))); }, t,
      rounded, horner(kCoefficients, fraction));
#endif
}

/// log2 of positive normal numbers.
PERPEND_INLINE Quad log2(const Quad& x) {
  // x = 2^e m with m in [1/sqrt 2, sqrt 2), and log m = 2 atanh s with s = (m - 1) / (m + 1).
  static constexpr double kAtanh[] = {1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11,
                                      1. / 9,  1. / 7,  1. / 5,  1. / 3,  1};
  constexpr double kTwoOverLog2 = 0x1.71547652b82fep1;
  const auto biased_exponent = [](Vec v) {
    return (bits(v) + (bits(splat(1)) - bits(splat(0x1.6a09e667f3bcdp-1)))) >> 52;
  };
  const Quad s = each(
      [&](Vec v) {
        const Vec m = from_bits(bits(v) - ((biased_exponent(v) - 1023) << 52));
        return (m - 1) / (m + 1);
      },
      x);
  return each(
      [&](Vec v, Vec ratio, Vec series) {
        const Vec e = from_bits(biased_exponent(v) + bits(splat(kRounder))) - (kRounder + 1023);
        return e + kTwoOverLog2 * ratio * series;
      },
      x, s, horner(kAtanh, each([](Vec v) { return v * v; }, s)));
}

/// t less the nearest integer; 0 where t is too large to have a fraction worth the name.
PERPEND_INLINE Vec fraction_of(Vec t) {
  return where(abs(t) < 0x1p51, t - ((t + kRounder) - kRounder));
}

/// sin(pi t) / pi, by Taylor's series about the nearest integer.
PERPEND_INLINE Quad sine(const Quad& t) {
  static constexpr double kTaylor[] = {1 / 51090942171709440000.,
                                       -1 / 121645100408832000.,
                                       1 / 355687428096000.,
                                       -1 / 1307674368000.,
                                       1 / 6227020800.,
                                       -1 / 39916800.,
                                       1 / 362880.,
                                       -1 / 5040.,
                                       1 / 120.,
                                       -1 / 6.,
                                       1};
  const Quad fraction = each(fraction_of, t);
  // The sign changes about an odd integer.
  return each([](Vec v, Vec f,
                 Vec series) { return from_bits(bits(f * series) ^ bits(v + kRounder) << 63); },
              t, fraction,
              horner(kTaylor, each([](Vec f) { return kPi * kPi * f * f; }, fraction)));
}

}  // namespace
}  // namespace perpend::detail::simd
