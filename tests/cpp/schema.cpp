// Prints how a schema encodes a batch. tests/project/test_cpp.py does the same in Python.
#include <iostream>
#include <perpend/schema.hpp>

int main() {
  using namespace std::chrono;
  using perpend::RawColumn;
  using Towns = std::vector<std::optional<const char*>>;
  const auto schema = perpend::Schema::fit({
      RawColumn::of("town", std::vector{"Rye", "Ely", "Rye"}),
      RawColumn::of("shop", std::vector{10, -9, 10}).as_labels(),
      RawColumn::of("sold", std::vector<sys_days>{2024y / 2 / 28, 2024y / 3 / 1, 2024y / 3 / 9}),
      RawColumn::of("area", std::vector{1.5F, 2.5F, 3.5F}),
  });
  const auto batch = schema.encode({
      RawColumn::of("area", std::vector<std::optional<double>>{0.25, std::nullopt, 7}),
      RawColumn::of("sold", std::vector(3, local_days{2024y / 2 / 29} + 1500ms)),
      RawColumn::of("shop", std::vector{10.0, 0.5, -9.0}).as_labels(),
      RawColumn::of("town", Towns{"Ayr", std::nullopt, " Rye\u00a0"}),
  });
  for (std::size_t k = 0; k < batch.values.size(); ++k) {
    std::cout << k << ' ' << batch.values[k] << '\n';
  }
}
