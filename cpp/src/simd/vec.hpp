// Vectors of doubles, as wide as the instruction set being compiled for. Only for loops.cpp.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __AVX512F__
#include <immintrin.h>
#endif

#define PERPEND_INLINE [[gnu::always_inline]] inline
#define PERPEND_UNROLL _Pragma("GCC unroll 16")

namespace perpend::detail::simd {
namespace {

using std::size_t;

#if defined(__AVX512F__) || defined(PERPEND_EIGHT_LANES)
constexpr size_t kLanes = 8;
constexpr const char* kName = "avx512";
#elif defined(__AVX2__)
constexpr size_t kLanes = 4;
constexpr const char* kName = "avx2";
#elif defined(__ARM_NEON)
constexpr size_t kLanes = 2;
constexpr const char* kName = "neon";
#else
constexpr size_t kLanes = 2;
constexpr const char* kName = "baseline";
#endif

using Vec = double __attribute__((vector_size(8 * kLanes)));
using Bits = std::uint64_t __attribute__((vector_size(8 * kLanes)));
// The attribute has to be on the name: after the type, clang ignores it.
using Unaligned [[gnu::aligned(8)]] = Vec;
static_assert(alignof(Unaligned) == alignof(double));

PERPEND_INLINE Vec load(const double* from) { return *reinterpret_cast<const Unaligned*>(from); }
/// With registers to spare, GCC would still load the vector afresh for each use.
PERPEND_INLINE Vec load_once(const double* from) {
#ifdef __AVX512F__
  Vec v = load(from);  // NOLINT(misc-const-correctness)
  asm("" : "+v"(v));
  return v;
#else
  return load(from);
#endif
}
PERPEND_INLINE void store(double* to, Vec v) { *reinterpret_cast<Unaligned*>(to) = v; }
PERPEND_INLINE Vec splat(double value) { return value - Vec{}; }

template <class V>
PERPEND_INLINE Bits bits(V v) {
  return __builtin_bit_cast(Bits, v);
}
PERPEND_INLINE Vec from_bits(Bits b) { return __builtin_bit_cast(Vec, b); }

/// `v` in the lanes where a comparison held, and 0 in the others.
template <class Mask>
PERPEND_INLINE Vec where(Mask mask, Vec v) {
  return from_bits(bits(mask) & bits(v));
}

/// A loop over the lanes would make GCC keep the caller's running sums in memory.
template <size_t Count = kLanes, class V>
PERPEND_INLINE auto lane_sum(V v) {
  if constexpr (Count == 1) {
    return v[0];
  } else {
    return lane_sum<Count - 1>(v) + v[Count - 1];
  }
}

/// Whether a comparison held in some lane.
PERPEND_INLINE bool any(Bits mask) {
#ifdef __AVX512F__
  return _mm512_movepi64_mask(__builtin_bit_cast(__m512i, mask)) != 0;
#elif defined(__AVX2__) && !defined(PERPEND_EIGHT_LANES)
  return __builtin_ia32_movmskpd256(from_bits(mask)) != 0;
#else
  return lane_sum(mask) != 0;
#endif
}

// GCC would compare and blend, which takes two instructions.
#if defined(__AVX2__) && !defined(__AVX512F__) && !defined(PERPEND_EIGHT_LANES)
PERPEND_INLINE Vec min(Vec a, Vec b) { return __builtin_ia32_minpd256(a, b); }
PERPEND_INLINE Vec max(Vec a, Vec b) { return __builtin_ia32_maxpd256(a, b); }
#else
PERPEND_INLINE Vec min(Vec a, Vec b) { return a < b ? a : b; }
PERPEND_INLINE Vec max(Vec a, Vec b) { return a > b ? a : b; }
#endif

/// Appends the lanes of `v` in (low, high], and returns the new end. It writes a whole vector, and
/// never branches. Unless `kPacksLanes`, there may be zeros among them.
#ifdef __AVX512F__
constexpr bool kPacksLanes = true;
PERPEND_INLINE double* append_between(double* end, Vec v, double low, double high) {
  const __mmask8 hits = _mm512_mask_cmp_pd_mask(_mm512_cmp_pd_mask(v, splat(low), _CMP_GT_OQ), v,
                                                splat(high), _CMP_LE_OQ);
  store(end, _mm512_mask_compress_pd(v, hits, v));
  return end + __builtin_popcount(hits);
}
#else
constexpr bool kPacksLanes = false;
PERPEND_INLINE double* append_between(double* end, Vec v, double low, double high) {
  const Bits hits = bits(v > low) & ~bits(v > high);
  store(end, where(hits, v));
  return end + kLanes * static_cast<size_t>(any(hits));
}
#endif

/// For each lane, the entry that the lowest four bits of its index name.
PERPEND_INLINE Vec look_up(const double (&table)[16], Bits index) {
#ifdef __AVX512F__
  return _mm512_permutex2var_pd(load(table), __builtin_bit_cast(__m512i, index), load(table + 8));
#else
  Vec found;
  for (size_t lane = 0; lane < kLanes; ++lane) found[lane] = table[index[lane] % 16];
  return found;
#endif
}

PERPEND_INLINE Vec sqrt(Vec v) {
  Vec root;
  for (size_t lane = 0; lane < kLanes; ++lane) root[lane] = __builtin_sqrt(v[lane]);
  return root;
}

PERPEND_INLINE Vec abs(Vec v) { return from_bits(bits(v) & ~bits(splat(-0.0))); }

/// Four vectors that go through each step together, which hides the latency of long chains.
struct Quad {
  Vec v[4];
};

template <class F, class... Quads>
PERPEND_INLINE Quad each(F f, const Quads&... quads) {
  return {f(quads.v[0]...), f(quads.v[1]...), f(quads.v[2]...), f(quads.v[3]...)};
}

PERPEND_INLINE Quad load(const double* from, size_t step) {
  return {load(from), load(from + step), load(from + 2 * step), load(from + 3 * step)};
}

PERPEND_INLINE void store(double* to, size_t step, const Quad& quad) {
  PERPEND_UNROLL
  for (size_t k = 0; k < 4; ++k) store(to + k * step, quad.v[k]);
}

}  // namespace
}  // namespace perpend::detail::simd
