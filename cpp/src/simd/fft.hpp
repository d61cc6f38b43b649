// A decimation-in-frequency FFT that never sorts its output: a correlation only multiplies
// spectra entry by entry, and any fixed order will do for that. Its transpose takes the same
// steps backwards, and so starts from that order. Only for loops.cpp.
#pragma once

#include <utility>

#include "simd/table.hpp"
#include "simd/vec.hpp"

namespace perpend::detail::simd {
namespace {

struct Complex {
  Vec re;
  Vec im;
};

PERPEND_INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
PERPEND_INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
PERPEND_INLINE Complex operator*(double c, Complex a) { return {c * a.re, c * a.im}; }
PERPEND_INLINE Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
PERPEND_INLINE Complex load_parts(const double* re, const double* im) {
  return {load_once(re), load_once(im)};
}
PERPEND_INLINE Complex load(Split from, size_t i) { return load_parts(from.re + i, from.im + i); }
PERPEND_INLINE void store(Split to, size_t i, Complex c) {
  store(to.re + i, c.re);
  store(to.im + i, c.im);
}

/// minus = a - i b and plus = a + i b.
PERPEND_INLINE void quarter_turn(Complex a, Complex b, Complex& minus, Complex& plus) {
  minus = {a.re + b.im, a.im - b.re};
  plus = {a.re - b.im, a.im + b.re};
}

PERPEND_INLINE void butterfly(Complex (&x)[2]) {
  const Complex difference = x[0] - x[1];
  x[0] = x[0] + x[1];
  x[1] = difference;
}

PERPEND_INLINE void butterfly(Complex (&x)[3]) {
  constexpr double kSin = 0.8660254037844386468;
  const Complex sum = x[1] + x[2];
  quarter_turn(x[0] - 0.5 * sum, kSin * (x[1] - x[2]), x[1], x[2]);
  x[0] = x[0] + sum;
}

PERPEND_INLINE void butterfly(Complex (&x)[4]) {
  const Complex even = x[0] + x[2];
  const Complex odd = x[1] + x[3];
  quarter_turn(x[0] - x[2], x[1] - x[3], x[1], x[3]);
  x[0] = even + odd;
  x[2] = even - odd;
}

PERPEND_INLINE void butterfly(Complex (&x)[5]) {
  constexpr double kCos1 = 0.3090169943749474241;
  constexpr double kCos2 = -0.8090169943749474241;
  constexpr double kSin1 = 0.9510565162951535721;
  constexpr double kSin2 = 0.5877852522924731292;
  const Complex s1 = x[1] + x[4];
  const Complex s2 = x[2] + x[3];
  const Complex d1 = x[1] - x[4];
  const Complex d2 = x[2] - x[3];
  quarter_turn(x[0] + kCos1 * s1 + kCos2 * s2, kSin1 * d1 + kSin2 * d2, x[1], x[4]);
  quarter_turn(x[0] + kCos2 * s1 + kCos1 * s2, kSin2 * d1 - kSin1 * d2, x[2], x[3]);
  x[0] = x[0] + s1 + s2;
}

PERPEND_INLINE void butterfly(Complex (&x)[8]) {
  constexpr double kRoot = 0.7071067811865475244;
  Complex even[4]{x[0], x[2], x[4], x[6]};
  Complex odd[4]{x[1], x[3], x[5], x[7]};
  butterfly(even);
  butterfly(odd);
  const Complex one = kRoot * Complex{odd[1].re + odd[1].im, odd[1].im - odd[1].re};
  const Complex three = kRoot * Complex{odd[3].re - odd[3].im, odd[3].re + odd[3].im};
  x[0] = even[0] + odd[0];
  x[4] = even[0] - odd[0];
  x[1] = even[1] + one;
  x[5] = even[1] - one;
  quarter_turn(even[2], odd[2], x[2], x[6]);
  x[3] = even[3] - three;
  x[7] = even[3] + three;
}

template <size_t Radix, bool Transposed>
[[gnu::flatten]] void run_pass(const FftPass pass, size_t size, Split from, Split to) {
  const size_t span = pass.span;
  for (size_t block = 0; block < size; block += Radix * span) {
    const double* twiddle = pass.twiddles;
    for (size_t i = block; i < block + span; i += kLanes) {
      Complex x[Radix];
      PERPEND_UNROLL
      for (size_t leg = 0; leg < Radix; ++leg) x[leg] = load(from, i + leg * span);
      if constexpr (!Transposed) butterfly(x);
      PERPEND_UNROLL
      for (size_t leg = 1; leg < Radix; ++leg, twiddle += 2 * kLanes) {
        x[leg] = x[leg] * load_parts(twiddle, twiddle + kLanes);
      }
      if constexpr (Transposed) butterfly(x);
      PERPEND_UNROLL
      for (size_t leg = 0; leg < Radix; ++leg) store(to, i + leg * span, x[leg]);
    }
  }
}

template <bool Transposed>
void run_any_pass(const FftPass pass, size_t size, Split from, Split to) {
  if (pass.radix == 2) run_pass<2, Transposed>(pass, size, from, to);
  if (pass.radix == 3) run_pass<3, Transposed>(pass, size, from, to);
  if (pass.radix == 4) run_pass<4, Transposed>(pass, size, from, to);
  if (pass.radix == 5) run_pass<5, Transposed>(pass, size, from, to);
  if (pass.radix == 8) run_pass<8, Transposed>(pass, size, from, to);
}

/// Trades bit `Bit` of the lane for the choice between a and b.
template <size_t Bit, size_t... Lane>
PERPEND_INLINE void trade_lanes(Vec& a, Vec& b, std::index_sequence<Lane...> /*lanes*/) {
  const Vec first =
      __builtin_shufflevector(a, b, ((Lane & Bit) != 0 ? kLanes + Lane - Bit : Lane)...);
  b = __builtin_shufflevector(a, b, ((Lane & Bit) != 0 ? kLanes + Lane : Lane + Bit)...);
  a = first;
}

/// Lane j of vector i changes places with lane i of vector j.
template <size_t Bit = kLanes / 2>
PERPEND_INLINE void turn_square(Complex (&x)[kLanes]) {
  PERPEND_UNROLL
  for (size_t k = 0; k < kLanes; ++k) {
    if ((k & Bit) != 0) continue;
    trade_lanes<Bit>(x[k].re, x[k + Bit].re, std::make_index_sequence<kLanes>());
    trade_lanes<Bit>(x[k].im, x[k + Bit].im, std::make_index_sequence<kLanes>());
  }
  if constexpr (Bit > 1) turn_square<Bit / 2>(x);
}

/// The last stage transforms each vector, which takes a square of them turned on its side. Whole
/// squares stay turned, but one that is only partly filled would not fit.
template <bool Transposed>
[[gnu::flatten]] void within_vectors(size_t size, Split signal) {
  Complex x[kLanes];
  size_t i = 0;
  for (; i + kLanes * kLanes <= size; i += kLanes * kLanes) {
    PERPEND_UNROLL
    for (size_t k = 0; k < kLanes; ++k) x[k] = load(signal, i + k * kLanes);
    if constexpr (!Transposed) turn_square(x);
    butterfly(x);
    if constexpr (Transposed) turn_square(x);
    PERPEND_UNROLL
    for (size_t k = 0; k < kLanes; ++k) store(signal, i + k * kLanes, x[k]);
  }
  if (i == size) return;
  PERPEND_UNROLL
  for (size_t k = 0; k < kLanes; ++k) {
    x[k] = load(signal, i + k * kLanes < size ? i + k * kLanes : i);
  }
  turn_square(x);
  butterfly(x);
  turn_square(x);
  PERPEND_UNROLL
  for (size_t k = 0; k < kLanes; ++k) {
    if (i + k * kLanes < size) store(signal, i + k * kLanes, x[k]);
  }
}

/// A longer transform is finished part by part.
constexpr size_t kFitsCache = 1024;

// NOLINTNEXTLINE(misc-no-recursion)
void fft(const FftPass* passes, size_t pass_count, size_t size, Split from, Split to) {
  run_any_pass<false>(passes[0], size, from, to);
  if (size > kFitsCache) {
    for (size_t at = 0; at < size; at += passes[0].span) {
      const Split part{to.re + at, to.im + at};
      fft(passes + 1, pass_count - 1, passes[0].span, part, part);
    }
    return;
  }
  for (size_t p = 1; p < pass_count; ++p) run_any_pass<false>(passes[p], size, to, to);
  within_vectors<false>(size, to);
}

// NOLINTNEXTLINE(misc-no-recursion)
void transposed_fft(const FftPass* passes, size_t pass_count, size_t size, Split signal) {
  if (size > kFitsCache) {
    for (size_t at = 0; at < size; at += passes[0].span) {
      transposed_fft(passes + 1, pass_count - 1, passes[0].span, {signal.re + at, signal.im + at});
    }
  } else {
    within_vectors<true>(size, signal);
    for (size_t p = pass_count; p-- > 1;) run_any_pass<true>(passes[p], size, signal, signal);
  }
  run_any_pass<true>(passes[0], size, signal, signal);
}

void add_cross_spectrum(Split a, Split b, double weight, size_t size, Split sum) {
  for (size_t i = 0; i < size; i += kLanes) {
    const Complex conjugate{load(a.re + i), -load(a.im + i)};
    store(sum, i, load(sum, i) + weight * (conjugate * load(b, i)));
  }
}

}  // namespace
}  // namespace perpend::detail::simd
