#include "runtime/memory.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cstdint>
#include <iomanip>
#include <memory>
#include <new>

#include "runtime/errors.hpp"
#include "runtime/limits.hpp"

namespace perpend::detail {
namespace {

/// Estimates count the largest arrays only.
constexpr double kUsableShare = 0.8;
/// Asking the system would take a noticeable share of the time that so few bytes take to fill.
constexpr double kAlwaysFits = 8 << 20;

#ifdef __GLIBC__
// glibc hands free memory back once it exceeds twice the largest block that was ever freed. In a
// young process each small test would then fault its pages in again, for a third of its time. So
// one block is freed at the start, untouched. That holds for the whole process, as it would after
// any large array; unlike `mallopt`, it yields to a program that has set its own thresholds.
[[maybe_unused]] const bool kHeapIsWarm = [] {
  constexpr std::size_t kBlock = 16 << 20;
  void* volatile block = ::operator new(kBlock, std::nothrow);
  ::operator delete(block);
  return true;
}();
#endif

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 1 << 21;
  if (bytes >= kHugePage && std::align(kHugePage, kHugePage, data, bytes) != nullptr) {
    madvise(data, bytes, MADV_HUGEPAGE);
  }
#endif
}

// The aligned `new` of glibc bypasses its caches and leaves scraps to merge, which a small test
// feels. So this asks for a line more, and notes in the byte before the data how much it skipped.
void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  auto* const block = static_cast<unsigned char*>(::operator new(bytes + kCacheLine));
  const std::size_t skipped = kCacheLine - reinterpret_cast<std::uintptr_t>(block) % kCacheLine;
  block[skipped - 1] = static_cast<unsigned char>(skipped);
  prefer_huge_pages(block + skipped, bytes);
  return block + skipped;
}

void free_aligned(void* data) noexcept {
  auto* const start = static_cast<unsigned char*>(data);
  ::operator delete(start - start[-1]);
}

void require_memory(double bytes, const Message& what, const Message& advice) {
  if (bytes <= kAlwaysFits) return;
  const double limit = kUsableShare * available_memory();
  if (bytes <= limit) return;
  const auto gigabytes = [](double size) {
    return text(std::fixed, std::setprecision(size < 1e9 ? 2 : 1), size / 1e9, " GB");
  };
  throw TooLarge({what, " needs ", gigabytes(bytes), " of memory and this process can take ",
                  gigabytes(limit), "; ", advice});
}

}  // namespace perpend::detail
