#include "drift/monitor/model.hpp"

#include <algorithm>
#include <functional>

#include "drift/monitor/history.hpp"
#include "runtime/errors.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace perpend::detail::monitor {
namespace {

constexpr Nanoseconds kCostOfSorting = 40;
constexpr Nanoseconds kCostOfSummary = 100;

void check_options(const MonitorOptions& options) {
  if (!(options.false_alarm_rate > 0 && options.false_alarm_rate < 1)) {
    reject(Option{"false_alarm_rate"}, " must be above 0 and below 1; got ",
           options.false_alarm_rate);
  }
  if (!(options.tolerance >= 0 && options.tolerance < 1)) {
    reject(Option{"tolerance"}, " is a share of the rows, and must be at least 0 and below 1; got ",
           options.tolerance);
  }
}

void fit_bins(Model& model, const History& history) {
  const std::size_t width = history.columns.size();
  model.bins.resize(width);
  model.ranges.resize(width);
  const Nanoseconds cost = kCostOfSorting * static_cast<double>(width * history.starts.back());
  parallel_for(width, cost, [&](std::size_t j) {
    const Encoding& encoding = history.schema.encodings()[j];
    const Values values = history.columns[j];
    model.ranges[j] = Range::of(values);
    if (model.ranges[j].empty()) reject("column '", encoding.name, "' of history has no values");
    model.bins[j] = encoding.kind == ColumnKind::labels
                        ? Bins::of_labels(values, encoding.labels.size())
                        : Bins::of_numbers(values);
  });
}

// The entries of a vector come from one source and cannot fall out of step, so they form no pairs.
std::vector<std::size_t> pairable_columns(const Model& model) {
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < model.bins.size(); ++j) {
    if (model.schema.encodings()[j].vector.empty() && model.ranges[j].width() > 0) {
      columns.push_back(j);
    }
  }
  return columns;
}

// For each batch, the range of each column in the other batches.
std::vector<std::vector<Range>> ranges_of_others(const History& history) {
  const std::size_t batches = history.batches();
  std::vector others(batches, std::vector<Range>(history.columns.size()));
  for (std::size_t j = 0; j < history.columns.size(); ++j) {
    Range earlier;
    Range later;
    for (std::size_t b = 0, back = batches - 1; b < batches; ++b, --back) {
      others[b][j] = others[b][j].joined(earlier);
      others[back][j] = others[back][j].joined(later);
      earlier = earlier.joined(Range::of(history.part(history.columns[j], b)));
      later = later.joined(Range::of(history.part(history.columns[j], back)));
    }
  }
  return others;
}

// Sets `model.past`, and returns each batch's summaries as if it had come after the others.
std::vector<std::vector<Reading>> summarise_history(Model& model, const History& history) {
  const std::vector<std::vector<Range>> ranges = ranges_of_others(history);
  const auto binned = [&](std::size_t b) {
    Columns values;
    for (const auto& column : history.columns) values.push_back(history.part(column, b));
    return bin_batch(std::move(values), model.bins, ranges[b], model.pairs);
  };
  model.past = binned(0).counts;
  for (std::size_t b = 1; b < history.batches(); ++b) model.past.add(binned(b).counts);

  std::vector<std::vector<Reading>> readings(history.batches());
  const auto count = static_cast<double>(readings.size() * model.layout.summaries.size());
  parallel_for(readings.size(), kCostOfSummary * count, [&](std::size_t b) {
    const BinnedBatch batch = binned(b);
    Frequencies others = model.past;
    for (std::size_t k = 0; k < others.grids.size(); ++k) {
      std::ranges::transform(others.grids[k], batch.counts.grids[k], others.grids[k].begin(),
                             std::minus{});
    }
    readings[b] = summarise(model.layout, model.bins, batch, others);
  });
  return readings;
}

void calibrate(Model& model, const std::vector<std::vector<Reading>>& readings) {
  const std::size_t batches = readings.size();
  std::vector<std::vector<double>> scores(batches);
  std::vector<Reading> across(batches);
  std::vector<double> held_out(batches);
  model.past_scores.assign(batches, 0);
  for (std::size_t s = 0; s < model.layout.summaries.size(); ++s) {
    checkpoint();
    const Summary& summary = model.layout.summaries[s];
    for (std::size_t b = 0; b < batches; ++b) {
      across[b] = summary.aspect == Aspect::together
                      ? summarise_together(model.layout, summary.subject, scores[b])
                      : readings[b][s];
    }
    model.calibrations.push_back(calibrate(summary.aspect, across, held_out));
    for (std::size_t b = 0; b < batches; ++b) {
      scores[b].push_back(held_out[b]);
      model.past_scores[b] = std::max(model.past_scores[b], std::abs(held_out[b]));
    }
  }
  std::ranges::sort(model.past_scores, std::greater{});
}

}  // namespace

Model fit_model(const RawTable& table, const MonitorOptions& options) {
  check_options(options);
  const History history = read_history(table, options);
  Model model{.false_alarm_rate = options.false_alarm_rate,
              .tolerance = options.tolerance,
              .set_aside = history.set_aside,
              .schema = history.schema};
  fit_bins(model, history);
  model.pairs = choose_pairs(pairable_columns(model), model.bins, model.ranges,
                             Columns(history.columns.begin(), history.columns.end()));
  model.layout = layout_of(model.schema, model.bins, model.pairs);
  const auto count = static_cast<double>(history.batches() * model.layout.summaries.size());
  require_memory(count * (sizeof(Reading) + 2 * sizeof(double)), "summarising every past batch",
                 "a few hundred batches are enough");
  calibrate(model, summarise_history(model, history));
  return model;
}

}  // namespace perpend::detail::monitor
