// Which of a problem's rows to keep, where some are copies of others.
#pragma once

#include "testing/problem.hpp"

namespace perpend::detail {

/// One of each, if it is plain which rows are copies; otherwise none.
Order distinct_rows(const Problem& problem);

/// A share of each value's rows, if it shows only that there are copies; otherwise none.
Order thinned_rows(const Problem& problem);

}  // namespace perpend::detail
