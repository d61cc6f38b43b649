// Whether rows are a time series, or merely sorted or grouped. Each judges by a few thousand rows.
#pragma once

#include <span>

#include "data/sample.hpp"

namespace perpend::detail {

/// Whether two of the variables have so much memory that shuffling the rows would give too small a
/// p-value. One series is harmless, as long as the rows of the others are exchangeable.
bool are_series(const PairedSample& sample);

/// Whether rows resemble those before them, for whatever reason. Of two series, one does.
bool has_memory(const Observations& data);

/// How many rows of some pooled samples are worth one independent row: 1, unless they are series.
double autocorrelation_time(const Observations& pooled, std::span<const std::size_t> sizes);

inline bool is_series(const Observations& data) {
  return autocorrelation_time(data, std::vector{data.rows()}) > 1;
}

}  // namespace perpend::detail
