// Times calls of the C++ and C interfaces for bench_native.py: native_calls FILE ROWS.
// The file holds two matrices of doubles, a and b, with five columns; x and y are their first.
// Each line of output has a call's name, its interface and its seconds, parted by tabs.
#include <perpend/perpend.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <functional>
#include <memory>
#include <perpend/perpend.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using namespace perpend;
using Calls = std::vector<std::pair<const char*, std::function<void()>>>;

constexpr std::size_t kWidth = 5;

/// As `seconds` in harness.py: the median of the calls that fit a budget, after one to warm up.
double seconds(const std::function<void()>& call) {
  using Clock = std::chrono::steady_clock;
  call();
  std::vector<double> times;
  for (const auto end = Clock::now() + std::chrono::milliseconds(50); Clock::now() < end;) {
    const auto start = Clock::now();
    call();
    times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void report(const char* interface, const Calls& calls) {
  for (const auto& [name, call] : calls)
    std::printf("%s\t%s\t%g\n", name, interface, seconds(call));
}

MatrixView first_column(const double* values, std::size_t n) { return {values, n, 1, kWidth, 1}; }

/// Columns with no names, as Python makes of an array.
RawTable raw_table(const MatrixView& values) {
  RawTable table(values.columns());
  for (std::size_t j = 0; j < table.size(); ++j) {
    for (std::size_t i = 0; i < values.rows(); ++i) table[j].reals.push_back(values(i, j));
  }
  return table;
}

void time_cpp(const double* first, const double* second, std::size_t n) {
  const MatrixView a(first, n, kWidth);
  const MatrixView b(second, n, kWidth);
  const Variable x = first_column(first, n);
  const Variable y = first_column(second, n);
  const Reference reference(a);
  const Monitor monitor(raw_table(a));
  report("C++", {{"strength(x, y)", [&] { strength({x, y}); }},
                 {"dcor(x, y)", [&] { dcor(x, y); }},
                 {"dcor(a, b)", [&] { dcor(a, b); }},
                 {"hsic(x, y)", [&] { hsic({x, y}); }},
                 {"cka(a, b)", [&] { cka(a, b); }},
                 {"kcca(x, y)", [&] { kcca({x, y}); }},
                 {"xi(x, y)", [&] { xi(x, y); }},
                 {"hoeffding(x, y)", [&] { hoeffding({x, y}); }},
                 {"spearman(x, y)", [&] { spearman({x, y}); }},
                 {"mutual_information(x, y)", [&] { mutual_information({x, y}); }},
                 {"entropy(a)", [&] { entropy(a); }},
                 {"divergence(a, b)", [&] { divergence({a, b}); }},
                 {"mmd(a, b)", [&] { mmd(a, b); }},
                 {"energy_distance(x, y)", [&] { energy_distance(x, y); }},
                 {"independence_test(x, y)", [&] { independence_test({x, y}); }},
                 {"independence_test(x, y, given=b[:, 1:])",
                  [&] {
                    independence_test({x, y},
                                      {.given = MatrixView(second + 1, n, kWidth - 1, kWidth, 1)});
                  }},
                 {"two_sample_test(a, b)", [&] { two_sample_test({a, b}); }},
                 {"granger_test(x, y)", [&] { granger_test(x, y); }},
                 {"pairwise(a)", [&] { pairwise({a}); }},
                 {"screen(a)", [&] { screen({a}); }},
                 {"Reference(a)", [&] { (void)Reference(a); }},
                 {"reference.score(b)", [&] { (void)reference.score(b); }},
                 {"reference.test(b)", [&] { (void)reference.test(b); }},
                 {"reference.test_columns(b)", [&] { (void)reference.test_columns(b); }},
                 {"Monitor(a)", [&] { (void)Monitor(raw_table(a)); }},
                 {"monitor.check(b)", [&] { (void)monitor.check(raw_table(b)); }}});
}

void check(perpend_status status) {
  if (status != PERPEND_OK) throw std::runtime_error(perpend_last_error());
}

/// The handle that a C function makes from these arguments.
template <class Handle>
std::shared_ptr<Handle> made(void (*release)(Handle*), auto make, auto... arguments) {
  Handle* handle = nullptr;
  check(make(arguments..., &handle));
  return {handle, release};
}

/// Times include filling the tables, which copies the values.
void time_c(const double* a, const double* b, std::size_t n) {
  std::vector<double> x(n);
  std::vector<double> y(n);
  std::vector<double> z;
  for (std::size_t i = 0; i < n; ++i) {
    x[i] = a[i * kWidth];
    y[i] = b[i * kWidth];
    z.insert(z.end(), b + i * kWidth + 1, b + (i + 1) * kWidth);
  }
  const auto table = [n](const double* values, std::size_t columns = kWidth) {
    auto filled = made(perpend_table_free, perpend_table_new);
    check(perpend_table_add_matrix(filled.get(), nullptr, values, n, columns));
    return filled;
  };
  const auto pair = [&](std::size_t columns) {
    return std::pair(table(columns == 1 ? x.data() : a, columns),
                     table(columns == 1 ? y.data() : b, columns));
  };
  const auto value = [&](auto function, std::size_t columns, const char* measure) {
    return [=] {
      const auto [first, second] = pair(columns);
      const perpend_table* tables[] = {first.get(), second.get()};
      const char* options[] = {measure, nullptr};
      double found = 0;
      check(function(tables, 2, options, &found));
    };
  };
  const auto test = [&](auto function, std::size_t columns, auto... given) {
    const auto [first, second] = pair(columns);
    const perpend_table* tables[] = {first.get(), second.get()};
    made(perpend_result_free, function, tables, 2, given..., nullptr);
  };
  const auto new_reference = [&] {
    return made(perpend_reference_free, perpend_reference_new, table(a).get(), nullptr);
  };
  const auto new_monitor = [&] {
    return made(perpend_monitor_free, perpend_monitor_new, table(a).get(), nullptr);
  };
  const auto reference = new_reference();
  const auto monitor = new_monitor();
  double scores[kWidth];
  double pvalues[kWidth];
  report(
      "C",
      {{"strength(x, y)", value(perpend_dependence, 1, "measure=strength")},
       {"dcor(x, y)", value(perpend_dependence, 1, "measure=dcor")},
       {"dcor(a, b)", value(perpend_dependence, kWidth, "measure=dcor")},
       {"hsic(x, y)", value(perpend_dependence, 1, "measure=hsic")},
       {"cka(a, b)", value(perpend_dependence, kWidth, "measure=cka")},
       {"kcca(x, y)", value(perpend_dependence, 1, "measure=kcca")},
       {"xi(x, y)", value(perpend_dependence, 1, "measure=xi")},
       {"hoeffding(x, y)", value(perpend_dependence, 1, "measure=hoeffding")},
       {"spearman(x, y)", value(perpend_dependence, 1, "measure=spearman")},
       {"mutual_information(x, y)", value(perpend_dependence, 1, "measure=mutual_information")},
       {"mmd(a, b)", value(perpend_discrepancy, kWidth, "measure=mmd")},
       {"energy_distance(x, y)", value(perpend_discrepancy, 1, "measure=energy")},
       {"independence_test(x, y)", [&] { test(perpend_independence_test, 1, nullptr); }},
       {"independence_test(x, y, given=b[:, 1:])",
        [&] { test(perpend_independence_test, 1, table(z.data(), kWidth - 1).get()); }},
       {"two_sample_test(a, b)", [&] { test(perpend_two_sample_test, kWidth); }},
       {"Reference(a)", new_reference},
       {"reference.score(b)",
        [&] { check(perpend_reference_score(reference.get(), table(b).get(), nullptr, scores)); }},
       {"reference.test(b)",
        [&] {
          made(perpend_result_free, perpend_reference_test, reference.get(), table(b).get(),
               nullptr);
        }},
       {"reference.test_columns(b)",
        [&] {
          check(perpend_reference_test_columns(reference.get(), table(b).get(), nullptr, scores,
                                               pvalues, kWidth));
        }},
       {"Monitor(a)", new_monitor},
       {"monitor.check(b)", [&] {
          made(perpend_report_free, perpend_monitor_check, monitor.get(), table(b).get(), nullptr);
        }}});
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::size_t n = std::stoul(arguments[2]);
  std::vector<double> values(2 * n * kWidth);
  std::ifstream(arguments[1], std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(values.size() * sizeof(double)));
  time_cpp(values.data(), &values[n * kWidth], n);
  time_c(values.data(), &values[n * kWidth], n);
}
