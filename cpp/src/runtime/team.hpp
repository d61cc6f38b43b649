// The threads of a parallel loop: OpenMP's where it is to be had, and otherwise standard ones.
#pragma once

#include <functional>

#include "runtime/parallel.hpp"

namespace perpend::detail {

/// How many threads a call gets that allows so many; 0 stands for the default.
int threads_for(int allowed);

/// Runs `work`, which must not throw, on this thread and on up to `threads - 1` others at once.
/// `cost` is that of all the work that they share.
void run_in_team(int threads, Nanoseconds cost, const std::function<void()>& work);

}  // namespace perpend::detail
