#pragma once

#include "perpend/errors.hpp"

namespace perpend::detail {

/// Rejects the caller's input. The message names the argument and the cause. Mention an option as
/// an `Option`, not in any interface's syntax.
template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw InvalidInput(Message(parts...));
}

}  // namespace perpend::detail
