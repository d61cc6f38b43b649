#include "perpend/monitor.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "drift/file.hpp"
#include "drift/monitor/report.hpp"
#include "runtime/errors.hpp"
#include "runtime/parallel.hpp"

namespace perpend {

using namespace detail;
using namespace detail::monitor;

namespace {

std::vector<std::string> names_of(const RawTable& table) {
  std::vector<std::string> names;
  for (const RawColumn& column : table) names.push_back(column.name);
  return names;
}

bool are_blank(const std::vector<std::string>& names) {
  return std::ranges::all_of(names, &std::string::empty);
}

// The table with these names, or if they are blank with its columns' numbers.
RawTable renamed(RawTable table, const std::vector<std::string>& names) {
  const bool numbered = are_blank(names);
  for (std::size_t j = 0; j < table.size(); ++j) {
    table[j].name = numbered ? std::to_string(j) : names[j];
  }
  return table;
}

bool is_matched_by_name(const Model& model, const RawTable& batch) {
  return !are_blank(model.history_columns) && !are_blank(names_of(batch));
}

EncodedTable encode_batch(const Model& model, const RawTable& batch) {
  if (std::ranges::all_of(batch, [](const RawColumn& column) { return column.rows() == 0; })) {
    reject("batch is empty: there is nothing to check");
  }
  if (is_matched_by_name(model, batch)) return model.schema.encode(batch);
  if (batch.size() != model.history_columns.size()) {
    reject("batch has ", batch.size(), " columns, but history had ", model.history_columns.size(),
           "; without names they are matched by position");
  }
  RawTable watched = renamed(batch, model.history_columns);
  std::erase_if(watched, [&](const RawColumn& column) {
    return std::ranges::count(model.set_aside, column.name, &SetAside::column) > 0;
  });
  return model.schema.encode(watched);
}

std::vector<SetAside> set_aside_in(const Model& model, const RawTable& batch) {
  std::vector<SetAside> set_aside = model.set_aside;
  if (!is_matched_by_name(model, batch)) return set_aside;
  std::set<std::string_view> known(model.history_columns.begin(), model.history_columns.end());
  for (const SetAside& aside : model.set_aside) known.insert(aside.column);
  for (const RawColumn& column : batch) {
    const std::string& name = column.vector.empty() ? column.name : column.vector;
    if (!known.contains(column.name) && known.insert(name).second) {
      set_aside.push_back({name, "it is not in the history"});
    }
  }
  return set_aside;
}

// Numbers the batch, and gives the report the timeline that ends with it.
void place_after(Report& report, const std::vector<Verdict>& verdicts) {
  report.batch = verdicts.empty() ? 1 : verdicts.back().batch + 1;
  const auto kept = static_cast<std::ptrdiff_t>(std::min(verdicts.size(), kMostVerdicts - 1));
  report.timeline.assign(verdicts.end() - kept, verdicts.end());
  report.timeline.push_back(static_cast<const Verdict&>(report));
}

}  // namespace

struct Monitor::State {
  State(Model fitted, Memory remembered)
      : model(std::move(fitted)), memory(std::move(remembered)) {}

  const Model model;
  Memory memory;
  mutable std::mutex mutex;  ///< Guards the memory. Nothing that holds it calls back to the user.
};

Monitor::Monitor(const RawTable& history, const MonitorOptions& options, const Settings& settings) {
  const Job job(settings);
  std::vector<std::string> names = names_of(history);
  Model model =
      are_blank(names) ? fit_model(renamed(history, names), options) : fit_model(history, options);
  model.history_columns = std::move(names);
  Memory memory{std::vector<Trend>(model.calibrations.size())};
  state_ = std::make_unique<State>(std::move(model), std::move(memory));
}

Monitor::Monitor(std::unique_ptr<State> state) : state_(std::move(state)) {}
Monitor::Monitor(Monitor&& other) noexcept = default;
Monitor& Monitor::operator=(Monitor&& other) noexcept = default;
Monitor::~Monitor() = default;

Report Monitor::check(const RawTable& batch, const Settings& settings) const {
  const Job job(settings);
  const Model& model = state_->model;
  const EncodedTable table = encode_batch(model, batch);
  const Measured measured = measure_batch(model, table);
  Report report = report_of({model, table, measured.batch, measured.evidence});
  report.set_aside = set_aside_in(model, batch);
  const std::scoped_lock lock(state_->mutex);
  place_after(report, state_->memory.verdicts);
  return report;
}

// A batch that alarms by itself adds nothing to the trends, so that the alarm ends with the fault.
// After an alarm of slow drift they start again, so that a lasting drift does not alarm every time.
Report Monitor::update(const RawTable& batch, const Settings& settings) {
  const Job job(settings);
  const Model& model = state_->model;
  const EncodedTable table = encode_batch(model, batch);
  const Measured measured = measure_batch(model, table);

  const std::scoped_lock lock(state_->mutex);
  std::vector<Trend> trends = state_->memory.trends;
  std::optional<BatchEvidence> drift;
  if (measured.evidence.pvalue() > model.false_alarm_rate) {
    add_to_trends(model, measured, trends);
    drift = evidence_of_trends(model, trends);
  }
  const bool drifted = drift && drift->pvalue() <= model.false_alarm_rate;
  Report report = report_of({model, table, measured.batch, drifted ? *drift : measured.evidence});
  report.set_aside = set_aside_in(model, batch);
  place_after(report, state_->memory.verdicts);
  if (drifted) std::ranges::fill(trends, Trend{});
  state_->memory = {std::move(trends), report.timeline};
  return report;
}

const Schema& Monitor::schema() const { return state_->model.schema; }
const std::vector<std::string>& Monitor::history_columns() const {
  return state_->model.history_columns;
}
const std::vector<SetAside>& Monitor::set_aside() const { return state_->model.set_aside; }
std::size_t Monitor::past_batches() const { return state_->model.past_scores.size(); }
double Monitor::false_alarm_rate() const { return state_->model.false_alarm_rate; }
double Monitor::tolerance() const { return state_->model.tolerance; }

void Monitor::save(const std::filesystem::path& path) const { save_file(path, to_bytes()); }

Monitor Monitor::load(const std::filesystem::path& path) {
  return from_bytes(load_file(path), path.string());
}

std::string Monitor::to_bytes() const {
  const std::scoped_lock lock(state_->mutex);
  return monitor_bytes(state_->model, state_->memory);
}

Monitor Monitor::from_bytes(std::string_view bytes, const std::string& source) {
  auto [model, memory] = read_monitor(bytes, source);
  return Monitor(std::make_unique<State>(std::move(model), std::move(memory)));
}

}  // namespace perpend
