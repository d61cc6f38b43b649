#include "numeric/fft.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <numbers>

namespace perpend::detail {
namespace {

constexpr std::size_t kMinSize = 32;  // Four of the widest vectors.
constexpr std::size_t kLongestKept = 20480;
constexpr double kTurn = 2 * std::numbers::pi;

/// Of the next pass over blocks of so many vectors. Odd ones go first, and the small before the
/// large. Only the widest instruction set has the registers for 8.
std::size_t radix_for(std::size_t vectors, std::size_t lanes) {
  if (vectors % 5 == 0) return 5;
  if (vectors % 3 == 0) return 3;
  const int halvings = std::countr_zero(vectors);
  if (lanes == 8 && halvings > 1) return halvings % 3 == 0 ? 8 : 4;
  return halvings % 2 == 1 ? 2 : 4;
}

}  // namespace

bool Fft::supports(std::size_t size) {
  const std::size_t lanes = simd::table().lanes;
  if (size % lanes != 0 || size == lanes) return false;
  while (size % 3 == 0) size /= 3;
  while (size % 5 == 0) size /= 5;
  return std::has_single_bit(size);
}

std::size_t Fft::next_size(std::size_t size) {
  const auto multiple = [&](std::size_t odd) {
    return odd * std::max(kMinSize, std::bit_ceil(ceil_div(size, odd)));
  };
  return std::min({multiple(1), multiple(3), multiple(5)});
}

std::shared_ptr<const Fft> Fft::of_size(std::size_t size) {
  // Lock-free, so that a fork cannot leave the child a locked mutex.
  static std::array<std::atomic<const Fft*>, kLongestKept / 2 + 1> kept;
  if (size > kLongestKept) return std::make_shared<Fft>(size);
  auto& slot = kept[size / 2];
  const Fft* fft = slot.load();
  if (fft == nullptr) {
    auto built = std::make_unique<Fft>(size);
    if (slot.compare_exchange_strong(fft, built.get())) fft = built.release();
  }
  return {std::shared_ptr<void>(), fft};
}

Fft::Fft(std::size_t size) : size_(size), twiddles_(2 * size), frequency_(size) {
  const std::size_t lanes = simd::table().lanes;
  double* twiddle = twiddles_.data();
  for (std::size_t block = size; block > lanes; block = passes_.back().span) {
    const std::size_t radix = radix_for(block / lanes, lanes);
    passes_.push_back({.radix = radix, .span = block / radix, .twiddles = twiddle});
    for (std::size_t i = 0; i < block / radix; i += lanes) {
      for (std::size_t leg = 1; leg < radix; ++leg, twiddle += 2 * lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          const double angle =
              kTurn * static_cast<double>((i + lane) * leg) / static_cast<double>(block);
          twiddle[lane] = std::cos(angle);
          twiddle[lanes + lane] = -std::sin(angle);
        }
      }
    }
  }

  // The spectrum of an impulse at 1 is exp(-2 pi i f / size), which names each slot's frequency f.
  Buffer impulse(footprint(), 0.0);
  impulse[1] = 1;
  forward(impulse.data());
  const auto [re, im] = split(impulse.data());
  for (std::size_t slot = 0; slot < size; ++slot) {
    const double turns = 1 + std::atan2(-im[slot], re[slot]) / kTurn;
    frequency_[slot] =
        static_cast<std::size_t>(std::llround(turns * static_cast<double>(size))) % size;
  }
}

// An inverse transform is a forward one with the real and imaginary parts swapped either side.
void Fft::backward(simd::Split spectrum) const {
  simd::table().transposed_fft(passes_.data(), passes_.size(), size_, {spectrum.im, spectrum.re});
}

void Fft::forward(simd::Split signal, double* spectrum) const {
  simd::table().fft(passes_.data(), passes_.size(), size_, signal, split(spectrum));
}

std::vector<double> Fft::periodogram(std::span<const double> signal) const {
  Buffer values(footprint(), 0.0);
  std::ranges::copy(signal, values.begin());
  forward(values.data());
  const auto [re, im] = split(values.data());
  std::vector<double> power(size_);
  for (std::size_t slot = 0; slot < size_; ++slot)
    power[frequency_[slot]] = re[slot] * re[slot] + im[slot] * im[slot];
  power.resize(size_ / 2 + 1);
  return power;
}

Buffer Fft::inverse(const double* spectrum) const {
  Buffer scratch(footprint());
  Buffer signal(footprint());
  const auto [re, im] = split(signal.data());
  inverse(spectrum, spectrum + footprint() / 2, simd::table().lanes, scratch.data(), {re, size_},
          {im, size_});
  return signal;
}

void Fft::inverse(const double* from_re, const double* from_im, std::size_t stride, double* scratch,
                  std::span<double> re, std::span<double> im) const {
  const double factor = 1 / static_cast<double>(size_);
  const std::size_t lanes = simd::table().lanes;
  const simd::Split signal = split(scratch);
  for (std::size_t slot = 0, at = 0; slot < size_; slot += lanes, at += stride) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      signal.re[slot + lane] = factor * from_re[at + lane];
      signal.im[slot + lane] = factor * from_im[at + lane];
    }
  }
  backward(signal);
  std::copy_n(signal.re, re.size(), re.data());
  std::copy_n(signal.im, im.size(), im.data());
}

OverlapSave::OverlapSave(std::size_t n, std::size_t lags) : hop(n), circular(Fft::supports(n)) {
  // Per point, a longer transform has more passes and falls further out of cache.
  const auto cost = [](std::size_t size, std::size_t blocks) {
    return static_cast<double>(size * blocks) * std::pow(static_cast<double>(size), 0.25);
  };
  std::size_t best = n;
  double least = circular ? cost(n, 1) : HUGE_VAL;
  for (std::size_t size = lags, step = 0; step < n; ++size) {
    size = Fft::next_size(size);
    step = size - lags + 1;
    if (const double total = cost(size, ceil_div(n, step)); total < least) {
      least = total;
      best = size;
      hop = step;
      circular = false;
    }
  }
  fft = Fft::of_size(best);
}

}  // namespace perpend::detail
