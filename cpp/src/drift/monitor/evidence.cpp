#include "drift/monitor/evidence.hpp"

#include <algorithm>

#include "drift/monitor/history.hpp"

namespace perpend::detail::monitor {
namespace {

std::vector<double> shifts_of(const Model& model, const std::vector<Signal>& signals) {
  const auto& [subjects, summaries] = model.layout;
  std::vector<double> shifts(subjects.size());
  std::vector<double> of_columns(model.bins.size());
  for (std::size_t s = 0; s < summaries.size(); ++s) {
    if (signals[s].score == 0) continue;
    const Summary& summary = summaries[s];
    const double change = std::abs(signals[s].value - model.calibrations[s].centre);
    const double shift = std::min(traits_of(summary.aspect).shift * change, 1.0);
    double& largest = subjects[summary.subject].kind == Subject::Kind::pair
                          ? shifts[summary.subject]
                          : of_columns[summary.of];
    largest = std::max(largest, shift);
  }
  for (std::size_t k = 0; k < subjects.size(); ++k) {
    if (subjects[k].kind == Subject::Kind::pair) continue;
    for (const std::size_t j : subjects[k].columns) shifts[k] = std::max(shifts[k], of_columns[j]);
  }
  return shifts;
}

// Gives each signal its p-value, unless its subject's shift is tolerated.
template <class Pvalue>
BatchEvidence weigh(const Model& model, std::vector<Signal> signals, const Pvalue& pvalue_of) {
  std::vector<double> shifts = shifts_of(model, signals);
  for (std::size_t s = 0; s < signals.size(); ++s) {
    if (shifts[model.layout.summaries[s].subject] < model.tolerance) continue;
    signals[s].pvalue = pvalue_of(std::abs(signals[s].score));
  }
  return {std::move(signals), std::move(shifts)};
}

}  // namespace

double BatchEvidence::pvalue() const {
  return std::ranges::min(signals, {}, &Signal::pvalue).pvalue;
}

Measured measure_batch(const Model& model, const EncodedTable& table) {
  Columns values;
  for (std::size_t j = 0; j < model.bins.size(); ++j) {
    values.push_back(finite_column(table, model.schema, j, "batch"));
  }
  Measured measured{bin_batch(std::move(values), model.bins, model.ranges, model.pairs)};
  measured.readings = summarise(model.layout, model.bins, measured.batch, model.past);
  std::vector<double> scores;
  std::vector<Signal> signals;
  for (std::size_t s = 0; s < model.calibrations.size(); ++s) {
    const Summary& summary = model.layout.summaries[s];
    Reading& reading = measured.readings[s];
    if (summary.aspect == Aspect::together) {
      reading = summarise_together(model.layout, summary.subject, scores);
    }
    scores.push_back(
        standard_score(summary.aspect, model.calibrations[s], reading, model.past_scores.size()));
    signals.push_back({reading.value, scores.back()});
  }
  measured.evidence = weigh(model, std::move(signals),
                            [&](double score) { return score_pvalue(model.past_scores, score); });
  return measured;
}

void add_to_trends(const Model& model, const Measured& measured, std::vector<Trend>& trends) {
  for (std::size_t s = 0; s < trends.size(); ++s) {
    trends[s].add(model.layout.summaries[s].aspect, model.calibrations[s], measured.readings[s]);
  }
}

BatchEvidence evidence_of_trends(const Model& model, const std::vector<Trend>& trends) {
  std::vector<Signal> signals;
  for (std::size_t s = 0; s < trends.size(); ++s) {
    const Calibration& calibration = model.calibrations[s];
    signals.push_back({calibration.centre + trends[s].change,
                       trends[s].standardised(model.layout.summaries[s].aspect, calibration)});
  }
  BatchEvidence evidence = weigh(model, std::move(signals), [&](double score) {
    return trend_pvalue(score, trends.size(), model.past_scores.size());
  });
  evidence.recent = true;
  return evidence;
}

}  // namespace perpend::detail::monitor
