// A call that catches the failure of one parallel loop can run another.
#include "runtime/parallel.hpp"

#include "check.hpp"
#include "runtime/errors.hpp"

int main() {
  using namespace perpend::detail;
  constexpr Nanoseconds kWorthThreads = 1e9;
  const perpend::Settings settings{.threads = 3};
  const Job job(settings);
  std::string message;
  try {
    parallel_for(100, kWorthThreads, [](std::size_t k) {
      if (k == 7) reject("item ", k);
    });
  } catch (const perpend::InvalidInput& error) {
    message = error.what();
  }
  check(message == "item 7", "the failure reaches the caller", message);
  std::atomic<std::size_t> sum = 0;
  parallel_for(100, kWorthThreads, [&](std::size_t k) { sum += k; });
  check(sum == 4950, "the next loop runs each item once", sum.load());
  return failed;
}
