// What changed, for a person on call.
#include <algorithm>

#include "drift/monitor/report.hpp"
#include "drift/monitor/spelling.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail::monitor {
namespace {

constexpr std::size_t kMostClauses = 3;
constexpr std::size_t kNewLabelsNamed = 3;
// A weaker usual association is too uncertain to divide by.
constexpr double kLeastAssociation = 0.1;

// Summaries of one topic say much the same, so only the strongest is put in words.
Aspect topic_of(Aspect aspect) {
  switch (aspect) {
    case Aspect::outage:
      return Aspect::gaps;
    case Aspect::far_outside:
      return Aspect::outside;
    case Aspect::location:
    case Aspect::spread:
      return Aspect::above_cut;
    default:
      return aspect;
  }
}

// One summary in words.
class Clause {
 public:
  Clause(const ReportInput& found, std::size_t s)
      : found_(found),
        model_(found.model),
        summary_(model_.layout.summaries[s]),
        j_(summary_.of),
        before_(model_.calibrations[s].centre),
        after_(found.evidence.signals[s].value),
        rose_(found.evidence.signals[s].score > 0),
        of_batch_(!found.evidence.recent) {}

  [[nodiscard]] std::string words() const {
    switch (summary_.aspect) {
      case Aspect::gaps:
      case Aspect::outage:
        return share("missing", past_share(bins().gap()));
      case Aspect::outside:
      case Aspect::far_outside:
        return outside();
      case Aspect::above_cut:
        return above_cut();
      case Aspect::location:
        return with_median(rose_ ? "higher values" : "lower values");
      case Aspect::spread:
        return with_median(rose_ ? "more spread out" : "less spread out");
      case Aspect::label:
        return label();
      case Aspect::new_labels:
        return new_labels();
      case Aspect::association:
        return association();
      case Aspect::rare_combinations:
        return share("in combinations that used to be rare", before_);
      case Aspect::correlation:
        return "rank correlation " + hundredths(after_) + " (was " + hundredths(before_) + ")";
      case Aspect::together:
        return "the means moved " + spell_number(after_ / before_, 2) + " times as far as usual";
    }
    return {};
  }

 private:
  [[nodiscard]] const Bins& bins() const { return model_.bins[j_]; }
  [[nodiscard]] std::string value(double coded) const { return spell_value(model_, j_, coded); }
  [[nodiscard]] double past_share(Slot slot) const {
    return model_.past.slots[j_][slot] / sum(model_.past.slots[j_]);
  }
  static std::string hundredths(double number) {
    return spell_number(std::round(100 * number) / 100 + 0.0, 2);
  }
  [[nodiscard]] std::string share(const std::string& what, double before) const {
    return spell_share(after_) + " " + what + " (was " + spell_share(before) + ")";
  }

  [[nodiscard]] std::string with_median(const std::string& words) const {
    std::vector<double> present = without_gaps(found_.batch.values[j_]);
    if (!of_batch_ || present.empty()) return words;
    const Range range = Range::of(present);
    if (range.width() == 0 && present.size() > 1 && !bins().cuts.empty()) {
      return "every value is " + value(range.low) + " (the median was " + value(bins().median) +
             ")";
    }
    return words + ", median " + value(lower_median(std::move(present))) + " (was " +
           value(bins().median) + ")";
  }

  [[nodiscard]] std::string above_cut() const {
    const std::string top = value(bins().tops[summary_.bin]);
    if (before_ <= 0.5) return with_median(share("above " + top, before_));
    return with_median(spell_share(1 - after_) + " at most " + top + " (was " +
                       spell_share(1 - before_) + ")");
  }

  [[nodiscard]] std::string outside() const {
    const Range& past = model_.ranges[j_];
    const std::string words =
        " outside the past range of " + value(past.low) + " to " + value(past.high);
    if (!of_batch_) return spell_share(after_) + words;
    const std::vector<double>& slots = found_.batch.counts.slots[j_];
    const double present = std::max(sum(slots) - slots[bins().gap()], 1.0);
    const double rows = slots[bins().below()] + slots[bins().beyond()];
    if (rows == 0) return "none" + words;
    const Range now = Range::of(found_.batch.values[j_]);
    const double furthest = past.low - now.low > now.high - past.high ? now.low : now.high;
    return spell_share(rows / present) + words + ", reaching " + value(furthest);
  }

  [[nodiscard]] std::string label() const {
    const std::string name = spell_bins(model_, j_, summary_.bin, summary_.bin);
    if (after_ == 0) return name + " is lost (was " + spell_share(before_) + ")";
    return share(name, before_);
  }

  [[nodiscard]] std::string new_labels() const {
    const std::vector<std::string>& labels = found_.table.new_labels[j_];
    std::string words = share("new labels", past_share(bins().beyond()));
    std::vector<std::pair<double, std::string_view>> ranked;  // By minus their count.
    for (const std::string& each : labels) ranked.emplace_back(0, each);
    const auto known = static_cast<double>(bins().slot_of_code.size());
    for (const double code : found_.batch.values[j_]) {
      if (code >= known) --ranked[static_cast<std::size_t>(code - known)].first;
    }
    std::ranges::sort(ranked);
    const std::size_t named = std::min(ranked.size(), kNewLabelsNamed);
    for (std::size_t k = 0; k < named; ++k) {
      words += (k == 0 ? ": " : ", ") + spell_label(ranked[k].second);
    }
    if (named < ranked.size()) words += " and " + std::to_string(ranked.size() - named) + " more";
    return words;
  }

  [[nodiscard]] std::string association() const {
    if (before_ < kLeastAssociation) return "they go together differently";
    const double percent = std::round(100 * std::max(after_, 0.0) / before_);
    return "their link has " + spell_number(percent + 0.0, 3) + "% of its usual strength";
  }

  const ReportInput& found_;
  const Model& model_;
  const Summary& summary_;
  std::size_t j_;
  double before_;
  double after_;
  bool rose_;
  bool of_batch_;
};

}  // namespace

std::string change_in_words(const ReportInput& found, std::span<const std::size_t> summaries) {
  const Layout& layout = found.model.layout;
  std::string words;
  if (!found.alarms(summaries[0])) {
    const double shift = found.evidence.shifts[layout.summaries[summaries[0]].subject];
    words = shift < found.model.tolerance ? "within tolerance: " : "no alarm: ";
  } else if (found.evidence.recent) {
    words = "slow drift, over recent batches: ";
  }
  std::vector<Aspect> said;
  for (const std::size_t s : summaries) {
    if (!said.empty() && (!found.alarms(s) || said.size() == kMostClauses)) break;
    const Summary& summary = layout.summaries[s];
    const Aspect topic = topic_of(summary.aspect);
    if (topic != Aspect::label && std::ranges::count(said, topic) > 0) continue;
    if (!said.empty()) words += "; ";
    const Subject& subject = layout.subjects[summary.subject];
    if (subject.kind == Subject::Kind::column && subject.columns.size() > 1 &&
        topic != Aspect::together) {
      words += "in " + found.model.schema.encodings()[summary.of].name + ", ";
    }
    words += Clause(found, s).words();
    said.push_back(topic);
  }
  return words;
}

}  // namespace perpend::detail::monitor
