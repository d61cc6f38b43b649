#pragma once

#include <cstddef>
#include <locale>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "perpend/export.h"

namespace perpend {

namespace detail {

/// Joins anything that prints. Names are made this way too, so the program's locale has no say: it
/// could turn "embedding[1000]" into "embedding[1,000]".
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

}  // namespace detail

/// An option that a message speaks of, by its name in these headers, and perhaps one of its values.
struct Option {
  std::string name;
  std::string value{};
};

/// The text of an error or a warning. It knows where it mentions options, so that another interface
/// can spell them its own way: `null = shift` here is `--null shift` on the command line.
class Message : public std::string {
 public:
  struct Mention {
    Option option;
    std::size_t begin;
    std::size_t end;
  };

  /// Joins options, other messages, and anything that prints.
  template <class... Parts>
  Message(const Parts&... parts) {
    (add(parts), ...);
  }

  [[nodiscard]] const std::vector<Mention>& mentions() const { return mentions_; }

 private:
  PERPEND_API void add(const Option& option);
  PERPEND_API void add(const Message& message);
  PERPEND_API void add(const char* text);
  void add(const auto& value) { append(detail::text(value)); }

  std::vector<Mention> mentions_;
};

/// A standard exception that keeps its whole message.
template <class Standard>
class PERPEND_API Error : public Standard {
 public:
  explicit Error(const Message& message)
      : Standard(message), message_(std::make_shared<const Message>(message)) {}

  [[nodiscard]] const Message& message() const { return *message_; }

 private:
  std::shared_ptr<const Message> message_;
};

/// Thrown for bad input. The message names the argument and the cause.
using InvalidInput = Error<std::invalid_argument>;
/// Thrown by a test whose regressions cannot account for the variable that it is given.
class PERPEND_API Confounded : public InvalidInput {
 public:
  using InvalidInput::InvalidInput;
};
/// Thrown, before any work, by a job that cannot fit in memory.
using TooLarge = Error<std::length_error>;

}  // namespace perpend
