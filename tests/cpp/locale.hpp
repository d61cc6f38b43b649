#pragma once

#include <locale>
#include <string>

/// Makes the program write 1 234,5, whichever locales the machine has.
inline void write_numbers_as_in_france() {
  struct French : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
    [[nodiscard]] char do_thousands_sep() const override { return ' '; }
    [[nodiscard]] std::string do_grouping() const override { return "\3"; }
  };
  std::locale::global(std::locale(std::locale::classic(), new French));
}
