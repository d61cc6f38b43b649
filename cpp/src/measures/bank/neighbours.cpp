// Waves of a few cycles miss what changes faster, or lives in a few rows. These members ask whether
// neighbours in one variable are close in the other, as Chatterjee's xi and the nearest-neighbour
// test of two samples do, which holds at any frequency and for any number of labels.
#include <cmath>

#include "engine/correlator.hpp"
#include "measures/bank/links.hpp"
#include "numeric/matrix.hpp"
#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

constexpr MemberWeights kInOneColumn{5, 1.2};
constexpr MemberWeights kInBothVariables{2, 3};

/// A small cluster that both variables share adds up to 2 k^2 to the 2 k^2 edges that chance
/// shares, so it takes k = 8 neighbours to stand out. That costs n k^2, which must stay below
/// `kMostComparisons`.
constexpr std::size_t kSharedSlots = 8;
constexpr double kMostComparisons = 1 << 22;

/// The edges and the columns that one thread takes at a time.
constexpr std::size_t kEdgesPerTask = 1 << 13;
constexpr std::size_t kColumnsPerTask = 8;

/// A standard score z, squared with its sign. A large one is lowered so that it is no likelier than
/// a chi-square, for z that follows a gamma law of scale `grain`.
double signed_square(double z, double grain) {
  if (z <= 0) return -z * z;
  return 2 * (grain * z - std::log1p(grain * z)) / (grain * grain);
}

/// A member's sums: the number of rows, its variance, rows times its grain, and then its value
/// under each shift.
constexpr std::size_t kHead = 3;

std::span<double> add_member(BankPart::Sums& sums, std::size_t rows, double variance, double grain,
                             std::size_t shifts) {
  const auto n = static_cast<double>(rows);
  std::vector<double>& piece = sums.emplace_back(kHead + shifts);
  std::ranges::copy(std::array{n, variance, n * grain}, piece.begin());
  return std::span(piece).last(shifts);
}

/// A member's sums, taken off the front of some.
struct MemberSums {
  explicit MemberSums(BankPart::Pieces& pieces)
      : rows(pieces[0][0]),
        deviation(std::sqrt(pieces[0][1])),
        step(pieces[0][2] / rows),
        values(std::span(pieces[0]).subspan(kHead)) {
    pieces = pieces.subspan(1);
  }

  /// For edges that span about so many rows. As a sum of squares, the member has about as many
  /// degrees of freedom as there are spans.
  [[nodiscard]] double grain(double span) const {
    return std::max(std::sqrt(2 * span / rows), step / deviation);
  }

  double rows;
  double deviation;
  double step;
  std::span<const double> values;
};

std::vector<double> scores_of(const MemberSums& sums, double span) {
  std::vector<double> scores(sums.values.size());
  if (sums.deviation == 0) return scores;
  std::ranges::transform(sums.values, scores.begin(), [&, grain = sums.grain(span)](double sum) {
    return signed_square(sum / sums.deviation, grain);
  });
  return scores;
}

/// Raises three rows of scores, none negative, to the member's. A score is dear and seldom raises
/// any, so it is computed only if its z^2 would.
void raise_to(const MemberSums& sums, double span, const std::array<std::span<double>, 3>& bests) {
  if (sums.deviation == 0) return;
  const double grain = sums.grain(span);
  const double unit = 1 / sums.deviation;
  for (std::size_t s = 0; s < sums.values.size(); ++s) {
    const double z = sums.values[s] * unit;
    if (z * std::abs(z) <= std::min({bests[0][s], bests[1][s], bests[2][s]})) continue;
    const double score = signed_square(z, grain);
    for (const std::span best : bests) best[s] = std::max(best[s], score);
  }
}

/// Of a count less its mean, which follows nearly Poisson's law.
std::vector<double> count_scores(const MemberSums& sums) {
  std::vector<double> squares(sums.values.size());
  if (sums.deviation == 0) return squares;
  std::ranges::transform(sums.values, squares.begin(),
                         [&](double sum) { return std::pow(sum / sums.deviation, 2); });
  std::vector<double> scores = squares;
  smooth_squares(scores, 1 / sums.deviation);
  for (std::size_t s = 0; s < scores.size(); ++s) {
    if (sums.values[s] <= 0) scores[s] = -squares[s];
  }
  return scores;
}

/// The neighbours of one variable, which stays, against the columns of the other, which moves.
class NeighbourGaps {
 public:
  NeighbourGaps(const NeighbourPlan& plan, const LinkedVariable& own, const LinkedVariable& other,
                const Order& own_order, const Order& place, const Order& other_order, Window window)
      : plan_(plan),
        own_(own),
        other_(other),
        orders_{&own_order, &other_order},
        place_(place),
        window_(window),
        bytes_(other.gaps.size()) {
    parallel_for(bytes_.size(), 2 * static_cast<double>(bytes_.size() * place.size()),
                 [&](std::size_t c) { bytes_[c] = other.gaps[c].unwrapped(other_order, window); });
  }

  void add_reaches(BankPart::Sums& sums) const {
    Matrix rings(own_.rings.size(), window_.count);
    add_closeness(own_.rings, [&](std::size_t ring, std::size_t /*c*/) { return rings[ring]; });
    double grain = 0;
    for (const Gaps& gaps : other_.gaps) grain = std::max(grain, gaps.grain());
    std::array<std::vector<double>, 2> signals;
    if (!own_.degrees.empty()) signals[1] = remoteness();
    for (std::size_t reach = 0; reach < plan_.reaches; ++reach) {
      // Most nearest neighbours are mutual, and so count twice.
      const double variance = sum_over(rings.rows(), [&](std::size_t ring) {
        return std::pow(plan_.weight(ring, reach), 2) *
               static_cast<double>(2 * own_.rings[ring].size() * plan_.width) /
               static_cast<double>(plan_.rows_per_slot);
      });
      const std::span values = add_member(sums, place_.size(), variance, grain, window_.count);
      // A row with many edges would otherwise count for how remote it is in the other variable.
      if (!own_.degrees.empty()) {
        signals[0] = arranged(own_.degrees[reach], *orders_[0]);
        std::ranges::copy(shifted_products(signals, window_), values.begin());
      }
      for (std::size_t ring = 0; ring < rings.rows(); ++ring) {
        const double weight = plan_.weight(ring, reach);
        for (std::size_t s = 0; s < values.size(); ++s) values[s] += weight * rings[ring][s];
      }
    }
  }

  void add_pairs(BankPart::Sums& sums) const {
    std::vector<std::span<double>> pairs;
    for (const Edges& chain : own_.chains) {
      for (const Gaps& gaps : other_.gaps) {
        pairs.push_back(add_member(sums, place_.size(), static_cast<double>(chain.size()),
                                   gaps.grain(), window_.count));
      }
    }
    add_closeness(own_.chains,
                  [&](std::size_t own, std::size_t c) { return pairs[own * bytes_.size() + c]; });
  }

 private:
  /// Adds the closeness of each set of edges in each column to `sums_of(set, column)`.
  template <class SumsOf>
  void add_closeness(const std::vector<Edges>& sets, SumsOf sums_of) const {
    struct Task {
      std::size_t set;
      std::span<const simd::Edge> edges;
      std::size_t first_column;
    };
    const std::size_t width = bytes_.size();
    std::vector<Task> tasks;
    Nanoseconds cost = 0;
    for (std::size_t set = 0; set < sets.size(); ++set) {
      const std::span all(sets[set]);
      for (std::size_t k = 0; k < all.size(); k += kEdgesPerTask) {
        for (std::size_t c = 0; c < width; c += kColumnsPerTask) {
          tasks.push_back({set, all.subspan(k, std::min(kEdgesPerTask, all.size() - k)), c});
        }
      }
      cost += 0.02 * static_cast<double>(all.size() * width * window_.count);
    }
    using Found = std::vector<std::pair<std::span<double>, std::vector<double>>>;
    InOrder<Found> in_order([](const Found& found) {
      for (const auto& [sums, more] : found) {
        std::ranges::transform(sums, more, sums.begin(), std::plus());
      }
    });
    parallel_for(tasks.size(), cost, [&](std::size_t k) {
      const Task& task = tasks[k];
      const Edges edges = placed(task.edges, place_);
      Found found(std::min(kColumnsPerTask, width - task.first_column));
      for (std::size_t c = task.first_column; auto& [sums, more] : found) {
        sums = sums_of(task.set, c);
        more = other_.gaps[c].closeness(bytes_[c], edges, window_.count);
        ++c;
      }
      in_order.deliver(k, std::move(found));
    });
  }

  [[nodiscard]] std::vector<double> remoteness() const {
    std::vector<double> total(place_.size());
    for (const Gaps& gaps : other_.gaps) {
      for (std::size_t i = 0; i < total.size(); ++i) total[i] += gaps.remoteness(i);
    }
    return arranged(total, *orders_[1]);
  }

  const NeighbourPlan& plan_;
  const LinkedVariable& own_;
  const LinkedVariable& other_;
  std::array<const Order*, 2> orders_;
  const Order& place_;
  Window window_;
  std::vector<std::vector<std::uint8_t>> bytes_;
};

class NeighbourPart final : public BankPart {
 public:
  NeighbourPart(const BankVariables& variables, std::size_t rows, std::size_t shifts)
      : variables_(variables),
        rows_(rows),
        plans_{NeighbourPlan(variables[0], variables[1], rows, shifts),
               NeighbourPlan(variables[1], variables[0], rows, shifts)} {
    if (!std::ranges::all_of(variables, has_neighbours)) return;
    const auto affordable =
        static_cast<std::size_t>(std::sqrt(kMostComparisons / static_cast<double>(rows)));
    constexpr std::size_t kRowsPerSlot = 16;  // Among fewer, neighbours are not near.
    shared_slots_ =
        std::clamp<std::size_t>(std::min(affordable, rows / kRowsPerSlot), 1, kSharedSlots);
  }

  [[nodiscard]] std::vector<std::size_t> piece_sizes(std::size_t shifts) const override {
    const std::size_t members =
        plans_[0].reaches + plans_[0].pairs + plans_[1].reaches + plans_[1].pairs + 1;
    std::vector<std::size_t> sizes(members, kHead + shifts);
    return sizes;
  }

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override {
    std::size_t gaps = 0;
    for (const NeighbourPlan& plan : plans_) {
      gaps += rows_ * (plan.slots * plan.width / plan.stride +
                       plan.column_slots * plan.pairs / plan.column_stride);
    }
    return static_cast<double>(gaps) * (4 + 0.02 * static_cast<double>(shifts)) +
           static_cast<double>(rows_ * shared_slots_ * (40 + 2 * shared_slots_));
  }

  [[nodiscard]] Summer fit(const RankedPair& ranked) const override {
    std::array<std::shared_ptr<const LinkedVariable>, 2> linked;
    for_each_variable(variables_, [&](std::size_t m) {
      linked[m] =
          std::make_shared<LinkedVariable>(variables_[m], ranked[m], plans_[m], shared_slots_);
    });
    return [this, linked](const Pairing& pairing, Window window) {
      return sums_of({linked[0].get(), linked[1].get()}, pairing, window);
    };
  }

  void score(Pieces& sums, Scorecard& card) const override {
    for (std::size_t m = 0; m < 2; ++m) {
      const NeighbourPlan& plan = plans_[m];
      for (std::size_t reach = 0; reach < kReaches.size(); ++reach) {
        Scores& scores = card.members.emplace_back(card.blank());
        if (reach >= plan.reaches) continue;
        scores.values = scores_of(MemberSums(sums), 2 * kReaches[reach].neighbours);
        for (const BankVariable& variable : variables_) {
          if (variable.size() == 1) card.credit(variable[0], scores.values);
        }
      }
      const std::span<double> best = card.members.emplace_back(card.blank()).values;
      const auto credit_of = [&](const BankColumn& column) {
        return column.listed ? card.credit_of(column) : best;
      };
      for (std::size_t k = 0; k < plan.pairs; ++k) {
        raise_to(MemberSums(sums), static_cast<double>(2 * plan.column_slots),
                 {best, credit_of(variables_[m][k / plan.width]),
                  credit_of(variables_[1 - m][k % plan.width])});
      }
    }
    card.members.push_back({count_scores(MemberSums(sums)), Scorecard::kTolerance});
  }

 private:
  [[nodiscard]] Sums sums_of(std::array<const LinkedVariable*, 2> linked, const Pairing& pairing,
                             Window window) const {
    const std::size_t n = pairing[0].size();
    const std::array places{inverse_order(pairing[0]), inverse_order(pairing[1])};
    // Seen from y, x moves backwards.
    const Window backwards{(n - (window.first + window.count - 1) % n) % n, window.count};
    Sums sums;
    for (std::size_t m = 0; m < 2; ++m) {
      if (plans_[m].slots == 0) continue;
      const NeighbourGaps between(plans_[m], *linked[m], *linked[1 - m], pairing[m], places[m],
                                  pairing[1 - m], m == 0 ? window : backwards);
      const std::size_t earlier = sums.size();
      between.add_reaches(sums);
      between.add_pairs(sums);
      for (std::size_t k = earlier; k < sums.size() && m == 1; ++k) {
        std::reverse(sums[k].begin() + kHead, sums[k].end());
      }
    }
    const Edges& x = linked[0]->nearest;
    const Edges& y = linked[1]->nearest;
    const double chance = 2 * static_cast<double>(x.size()) / static_cast<double>(n) *
                          static_cast<double>(y.size()) / static_cast<double>(n - 1);
    const std::span values = add_member(sums, n, chance, 1, window.count);
    if (chance > 0) {
      std::ranges::transform(shared_edges(placed(x, places[0]), placed(y, places[1]), n, window),
                             values.begin(), [=](double count) { return count - chance; });
    }
    return sums;
  }

  const BankVariables& variables_;
  std::size_t rows_;
  std::array<NeighbourPlan, 2> plans_;
  std::size_t shared_slots_ = 0;
};

}  // namespace

BankPartPtr neighbour_part(const BankVariables& variables, std::size_t rows, std::size_t shifts) {
  return std::make_unique<NeighbourPart>(variables, rows, shifts);
}

Members neighbour_members(bool against_labels) {
  Members members;
  for (std::size_t m = 0; m < 2; ++m) {
    for (const NeighbourReach& reach : kReaches)
      members.push_back({"neighbours", reach.weights(against_labels) / 2});
    members.push_back({"neighbours in one column", kInOneColumn(against_labels) / 2});
  }
  members.push_back({"shared neighbours", kInBothVariables(against_labels)});
  return members;
}

}  // namespace perpend::detail
