// Names and messages are the same in any locale, or a file would fit only where it was saved.
#include "locale.hpp"

#include <perpend/schema.hpp>

#include "check.hpp"

int main() {
  write_numbers_as_in_france();
  const std::vector<double> vector(1536);
  const auto columns = perpend::RawColumn::entries("word", {vector.data(), 1, vector.size()});
  check(columns.back().name == "word[1535]", "the last entry is word[1535]", columns.back().name);
  const perpend::Message message(1234.5);
  check(message == "1234.5", "the message is 1234.5", message);
  return failed;
}
