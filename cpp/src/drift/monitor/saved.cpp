// The sections of a monitor's file, which docs/formats.md lays out.
#include <algorithm>
#include <functional>

#include "drift/container.hpp"
#include "drift/monitor/history.hpp"
#include "drift/monitor/model.hpp"
#include "drift/saved_schema.hpp"

namespace perpend::detail::monitor {
namespace {

void write_options(Packer& out, const Model& model) {
  out.number(model.false_alarm_rate);
  out.number(model.tolerance);
  out.strings(model.history_columns);
  out.word(model.set_aside.size());
  for (const auto& [column, reason] : model.set_aside) {
    out.string(column);
    out.string(reason);
  }
}

void read_options(Unpacker& in, Model& model) {
  model.false_alarm_rate = in.number();
  model.tolerance = in.number();
  in.require(model.false_alarm_rate > 0 && model.false_alarm_rate < 1 && model.tolerance >= 0 &&
                 model.tolerance < 1,
             "an option is out of range");
  model.history_columns = in.strings();
  model.set_aside.resize(in.count());
  for (SetAside& aside : model.set_aside) aside = {in.string(), in.string()};
}

std::vector<double> read_counts(Unpacker& in, std::size_t size) {
  std::vector<double> counts = in.numbers();
  in.require(counts.size() == size && std::ranges::min(counts) >= 0, "some counts are impossible");
  return counts;
}

void write_bins(Packer& out, const Model& model) {
  for (std::size_t j = 0; j < model.bins.size(); ++j) {
    const Bins& bins = model.bins[j];
    out.number(model.ranges[j].low);
    out.number(model.ranges[j].high);
    if (bins.labels()) {
      out.word(bins.codes.size());
      for (const std::size_t code : bins.codes) out.word(code);
    } else {
      out.numbers(bins.tops);
      out.numbers(bins.cuts);
      out.number(bins.median);
    }
    out.numbers(model.past.slots[j]);
  }
}

Bins read_label_bins(Unpacker& in, std::size_t vocabulary) {
  std::vector<std::size_t> codes(in.word_below(kMostLabels + 1));
  for (std::size_t& code : codes) code = in.word_below(vocabulary);
  in.require(vocabulary > 0, "a column has no labels");
  return Bins::of_codes(std::move(codes), vocabulary);
}

Bins read_number_bins(Unpacker& in) {
  Bins bins{.tops = in.numbers(), .cuts = in.numbers(), .median = in.number()};
  in.require(bins.cuts.size() == bins.tops.size() && bins.cuts.size() < kCells &&
                 std::ranges::is_sorted(bins.cuts),
             "a column's bins are impossible");
  return bins;
}

void read_bins(Unpacker& in, Model& model) {
  in.require(!model.schema.encodings().empty(), "it has no columns");
  for (const Encoding& encoding : model.schema.encodings()) {
    model.ranges.push_back({in.number(), in.number()});
    in.require(!model.ranges.back().empty(), "a column's range is empty");
    model.bins.push_back(encoding.kind == ColumnKind::labels
                             ? read_label_bins(in, encoding.labels.size())
                             : read_number_bins(in));
    model.past.slots.push_back(read_counts(in, model.bins.back().slots()));
  }
}

void write_pairs(Packer& out, const Model& model) {
  out.word(model.pairs.size());
  for (std::size_t k = 0; k < model.pairs.size(); ++k) {
    out.word(model.pairs[k].first);
    out.word(model.pairs[k].second);
    out.numbers(model.past.grids[k]);
  }
}

void read_pairs(Unpacker& in, Model& model) {
  model.pairs.resize(in.count());
  for (Pair& pair : model.pairs) {
    pair = {in.word_below(model.bins.size()), in.word_below(model.bins.size())};
    Grid& grid = model.past.grids.emplace_back();
    std::ranges::copy(read_counts(in, grid.size()), grid.begin());
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
      in.require(grid[cell] == 0 || (cell / kCells < model.bins[pair.first].size() &&
                                     cell % kCells < model.bins[pair.second].size()),
                 "a pair has rows outside its bins");
    }
  }
}

void write_calibrations(Packer& out, const Model& model) {
  for (const auto& [centre, variance, rows, mean, scale] : model.calibrations) {
    for (const double number : {centre, variance, rows, mean, scale}) out.number(number);
  }
  out.numbers(model.past_scores);
}

void read_calibrations(Unpacker& in, Model& model) {
  for (const Summary& summary : model.layout.summaries) {
    const Calibration calibration{in.number(), in.number(), in.number(), in.number(), in.number()};
    in.require(calibration.variance >= 0 && calibration.typical_rows >= 0 &&
                   calibration.drift_scale > 0 &&
                   (!traits_of(summary.aspect).share ||
                    (calibration.centre > 0 && calibration.centre < 1)),
               "a summary's calibration is impossible");
    model.calibrations.push_back(calibration);
  }
  const std::vector<double>& scores = model.past_scores = in.numbers();
  in.require(scores.size() >= kLeastBatches && scores.back() >= 0 &&
                 std::ranges::is_sorted(scores, std::greater{}),
             "the past scores are impossible");
}

void write_memory(Packer& out, const Memory& memory) {
  for (const Trend& trend : memory.trends) {
    out.number(trend.score);
    out.number(trend.change);
    out.number(trend.weight);
  }
  out.word(memory.verdicts.size());
  for (const Verdict& verdict : memory.verdicts) {
    out.word(verdict.batch);
    out.word(verdict.n);
    out.number(verdict.pvalue);
    out.word(verdict.alarm ? 1 : 0);
    out.word(verdict.slow_drift ? 1 : 0);
  }
}

Memory read_memory(Unpacker& in, std::size_t summaries) {
  Memory memory{std::vector<Trend>(summaries)};
  for (Trend& trend : memory.trends) {
    trend = {in.number(), in.number(), in.number()};
    in.require(trend.weight >= 0 && trend.weight <= 1, "a trend is impossible");
  }
  memory.verdicts.resize(in.word_below(kMostVerdicts + 1));
  for (Verdict& verdict : memory.verdicts) {
    verdict = {in.word(), in.word(), in.number(), in.flag(), in.flag()};
    in.require(verdict.pvalue > 0 && verdict.pvalue <= 1, "a p-value is impossible");
  }
  return memory;
}

}  // namespace

std::string monitor_bytes(const Model& model, const Memory& memory) {
  ContainerWriter file("monitor");
  write_schema(file, model.schema);
  write_options(file.section("Options"), model);
  write_bins(file.section("Bins"), model);
  write_pairs(file.section("Pairs"), model);
  write_calibrations(file.section("Norms"), model);
  write_memory(file.section("Memory"), memory);
  return std::move(file).bytes();
}

std::pair<Model, Memory> read_monitor(std::string_view bytes, const std::string& source) {
  ContainerReader file(source, bytes, "monitor");
  Model model{.schema = read_schema(file)};
  read_options(file.section("Options"), model);
  read_bins(file.section("Bins"), model);
  read_pairs(file.section("Pairs"), model);
  model.layout = layout_of(model.schema, model.bins, model.pairs);
  read_calibrations(file.section("Norms"), model);
  Memory memory = read_memory(file.section("Memory"), model.calibrations.size());
  file.finish();
  return {std::move(model), std::move(memory)};
}

}  // namespace perpend::detail::monitor
