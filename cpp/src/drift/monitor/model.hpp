// What a monitor learns from its history, and what it remembers of later batches.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "drift/monitor/calibration.hpp"
#include "perpend/monitor.hpp"

namespace perpend::detail::monitor {

struct Model {
  double false_alarm_rate = 0;
  double tolerance = 0;
  std::vector<std::string> history_columns{};
  std::vector<SetAside> set_aside{};
  Schema schema{};
  std::vector<Bins> bins{};
  std::vector<Range> ranges{};
  std::vector<Pair> pairs{};
  Frequencies past{};  ///< Each batch was binned against the ranges and labels of the others.
  Layout layout{};
  std::vector<Calibration> calibrations{};  ///< One for each summary.
  std::vector<double> past_scores{};  ///< Each past batch's largest absolute score, decreasing.
};

/// Older verdicts are forgotten.
constexpr std::size_t kMostVerdicts = 1000;

struct Memory {
  std::vector<Trend> trends{};  ///< One for each summary.
  std::vector<Verdict> verdicts{};
};

/// The history's columns must have names.
Model fit_model(const RawTable& table, const MonitorOptions& options);

std::string monitor_bytes(const Model& model, const Memory& memory);
std::pair<Model, Memory> read_monitor(std::string_view bytes, const std::string& source);

}  // namespace perpend::detail::monitor
