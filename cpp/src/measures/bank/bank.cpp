// Variables are jointly independent if each is independent of all those before it. So the bank for
// two variables serves any number: it adds them one at a time, in an order drawn at random.
#include "measures/bank/bank.hpp"

#include <deque>

#include "measures/bank/basis.hpp"
#include "measures/bank/kernel.hpp"
#include "measures/bank/split.hpp"
#include "numeric/sums.hpp"
#include "runtime/stage.hpp"

namespace perpend::detail {
namespace {

/// The fewest rows of a batch on one machine, which holds some hundred bytes for each.
constexpr std::size_t kBatchRows = 1 << 21;
/// On a cluster a batch has about this many values, unless that is too few rows or too many.
constexpr std::size_t kClusterValues = 1 << 20;
constexpr std::size_t kClusterFewestRows = 1 << 12;
constexpr std::size_t kClusterMostRows = 1 << 16;
/// The sums that one pass over the rows keeps, and the shifts that it may or must take.
constexpr std::size_t kSumsPerPass = 1 << 23;
constexpr std::size_t kShortestPass = 128;
constexpr std::size_t kLongestPass = 4096;
/// The bank's own random stream, far from those of resamples and of pilots.
constexpr std::uint64_t kBankStream = std::uint64_t{1} << 63;

/// What is known before the seed is.
struct BankInput {
  PairedSample sample;
  std::vector<std::size_t> sizes;  ///< If the first variable numbers some samples.
  Batching batching;

  /// The variables whose columns a result may name. Beside several, a lone one says nothing.
  [[nodiscard]] bool lists(std::size_t m) const {
    const auto is_wide = [](const Observations& data) {
      return !data.precomputed() && data.values.columns() > 1;
    };
    if (sample[m].precomputed() || (m == 0 && !sizes.empty())) return false;
    return is_wide(sample[m]) || std::ranges::none_of(sample, is_wide);
  }
};

Members members_of(const BankInput& input) {
  const PairedSample& sample = input.sample;
  const auto only_labels = [](const Observations& data) {
    return data.numeric.empty() && !data.precomputed();
  };
  const bool against_labels = sample.size() == 2 && std::ranges::any_of(sample, only_labels);
  Members members;
  for (std::size_t split = 1; split < sample.size(); ++split) {
    std::ranges::copy(BankSplit::members(against_labels), std::back_inserter(members));
  }
  members.push_back(kernel_member());
  const double total = sum_over(members.size(), [&](std::size_t k) { return members[k].weight; });
  for (Member& member : members) member.weight /= total;
  for (std::size_t m = 0; m < sample.size(); ++m) {
    for (std::size_t c = 0; input.lists(m) && c < sample[m].values.columns(); ++c) {
      members.push_back({"column", 0, false, ColumnIndex{input.sizes.empty() ? m : 0, c}});
    }
  }
  return members;
}

class BankStatistic final : public Statistic {
 public:
  BankStatistic(BankInput input, const Workload& workload)
      : Statistic(input.sample[0].rows(), input.sample.size(), Route::sorted),
        input_(std::move(input)) {
    Random random(workload.seed, kBankStream);
    const std::vector<BankVariable> described = describe_variables(workload.seed, random);
    order_ = variables() == 2 ? identity_order(2) : random.permutation(variables());

    std::size_t columns = 0;
    for (const Observations& data : input_.sample) columns += data.values.columns();
    const std::size_t whole = is_excerpt() ? input_.batching.whole_rows : rows();
    // Several pairings must all meet one statistic, and a batch's ranks depend on the pairing.
    if (workload.pairings == 1 && std::ranges::none_of(input_.sample, &Observations::precomputed)) {
      batches_ = batch_count(whole, columns, variables(), workload.shifts, is_for_cluster());
    }
    BankVariable earlier = described[order_[0]];
    for (const std::size_t m : std::span(order_).subspan(1)) {
      splits_.emplace_back(BankVariables{earlier, described[m]}, whole / batches_, workload.shifts,
                           Random(random.next(), 0));
      earlier.insert(earlier.end(), described[m].begin(), described[m].end());
      if (batches_ == 1 && !is_excerpt()) fitted_.push_back(splits_.back().fit(Pairing(2)));
    }
    if (variables() == 2 && !fitted_.empty()) {
      kernel_ = kernel_member_statistic(input_.sample, shares_features(described[0], described[1]),
                                        workload);
    }
  }

  [[nodiscard]] Nanoseconds cost(std::size_t shifts) const override {
    const Nanoseconds batch =
        sum_over(splits_.size(), [&](std::size_t k) { return splits_[k].cost(shifts); });
    return static_cast<double>(batches_) * batch + (kernel_ ? kernel_->cost(shifts) : 0);
  }

  [[nodiscard]] BankScores shifted(const Pairing& pairing, Window window) const override {
    std::size_t widest = 1;
    for (const BankSplit& split : splits_) widest = std::max(widest, split.sums_size(1));
    const std::size_t passes =
        ceil_div(window.count, std::clamp(kSumsPerPass / widest, kShortestPass, kLongestPass));
    BankScores bank;
    for_each_in_order(passes, [&](std::size_t pass) {
      const std::size_t begin = pass * window.count / passes;
      BankScores scores = scores_of(
          pairing, {(window.first + begin) % rows(), (pass + 1) * window.count / passes - begin});
      pass == 0 ? bank.swap(scores) : append(bank, scores);
    });
    if (kernel_) bank[bank.size() - listed_ - 1] = kernel_->shifted(pairing, window)[0];
    return bank;
  }

  /// The machines of a cluster can each apply a `Shuffle`.
  [[nodiscard]] BankScores shuffled(Random random, Window window) const override {
    if (!is_for_cluster()) return Statistic::shuffled(random, window);
    return shifted(Pairing(variables(), shuffled_rows(rows(), random)), window);
  }

 private:
  [[nodiscard]] bool is_excerpt() const { return input_.batching.whole_rows > 0; }
  [[nodiscard]] bool is_for_cluster() const { return static_cast<bool>(input_.batching.pilots); }

  std::vector<BankVariable> describe_variables(std::uint64_t seed, Random& random) {
    std::vector<BankVariable> described;
    for (std::size_t m = 0; m < variables(); ++m) {
      const Observations& data = input_.sample[m];
      const Random own(random.next(), 0);
      const std::size_t labels = common_labels(data, input_.sizes.size());
      if (m == 0 && !input_.sizes.empty()) {
        described.push_back(sample_indicator(data, input_.sizes));
      } else if (data.precomputed()) {
        described.push_back(
            bank_variable(coordinates_.emplace_back(coordinates_of(data, own)), {}, labels, own));
        weigh_by_spread(described.back());
      } else {
        const Pilots& pilots = input_.batching.pilots;
        const Order pilot = pilots ? pilots(input_.sizes.empty() ? m : 0, seed) : Order();
        described.push_back(bank_variable(data, pilot, labels, own));
      }
      if (!input_.lists(m)) continue;
      for (BankColumn& column : described.back()) column.listed = listed_ + column.index;
      listed_ += data.values.columns();
    }
    return described;
  }

  [[nodiscard]] BankScores scores_of(const Pairing& pairing, Window window) const {
    Scorecard card(listed_, window.count);
    for (std::size_t k = 0; k < splits_.size(); ++k) {
      const Pairing pair{pairing[order_[0]], pairing[order_[k + 1]]};
      splits_[k].score(
          fitted_.empty() ? batched_sums(splits_[k], pair, window) : fitted_[k](pair, window),
          card);
    }
    card.members.push_back(card.blank());  // The kernel's place.
    std::ranges::move(card.columns, std::back_inserter(card.members));
    return std::move(card.members);
  }

  /// The places of the batches that start in a range.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> batches_in(std::size_t begin,
                                                                            std::size_t end) const {
    if (is_excerpt()) return {{begin, end}};
    const auto start = [&](std::size_t k) { return ceil_div(k * rows(), batches_); };
    std::vector<std::pair<std::size_t, std::size_t>> found;
    for (std::size_t k = 0; k < batches_; ++k) {
      if (begin <= start(k) && start(k) < end) found.emplace_back(start(k), start(k + 1));
    }
    return found;
  }

  /// Each batch is a cycle of its own. They all turn together, so the shifts are still a group.
  [[nodiscard]] BankSplit::Sums batched_sums(const BankSplit& split, const Pairing& pairing,
                                             Window window) const {
    const auto sums_of = [&](std::size_t begin, std::size_t end) {
      Pairing batch(2, Order(end - begin));
      for (std::size_t m = 0; m < 2; ++m) {
        for (std::size_t i = begin; i < end; ++i) {
          batch[m][i - begin] = static_cast<std::uint32_t>(row_at(pairing[m], i));
        }
      }
      const std::size_t n = end - begin;
      const std::size_t back = window.back(rows());
      const std::size_t first = back < window.first ? n - back % n : window.first;
      return split.fit(batch)(Pairing(2), {first % n, window.count});
    };
    const auto compute = [&](std::size_t begin, std::size_t end) {
      Stage::Values total(split.sums_size(window.count));
      const auto batches = batches_in(begin, end);
      for_each_in_order(batches.size(), [&](std::size_t k) {
        auto next = total.begin();
        for (const std::vector<double>& piece : sums_of(batches[k].first, batches[k].second)) {
          next = std::transform(piece.begin(), piece.end(), next, next, std::plus());
        }
      });
      return total;
    };
    const double seconds = static_cast<double>(batches_) * split.cost(window.count) / 1e9;
    return split.in_pieces(run_stage({.parts = rows(), .seconds = seconds, .compute = compute}),
                           window.count);
  }

  BankInput input_;
  std::deque<Observations> coordinates_;  ///< Of the precomputed variables.
  std::size_t listed_ = 0;                ///< How many columns a result may name.
  Order order_;                           ///< In which the variables are added.
  std::size_t batches_ = 1;
  std::deque<BankSplit> splits_;
  std::vector<BankPart::Summer> fitted_;  ///< For each split, if all the rows are one batch.
  StatisticPtr kernel_;
};

Prepared prepare_input(const BankInput& input) {
  return {.rows = input.sample[0].rows(),
          .variables = input.sample.size(),
          .statistic =
              [input](const Workload& workload) {
                return std::make_shared<BankStatistic>(input, workload);
              },
          .bank = members_of(input)};
}

}  // namespace

std::size_t batch_count(std::size_t rows, std::size_t columns, std::size_t variables,
                        std::size_t shifts, bool for_cluster) {
  const std::size_t fewest =
      for_cluster ? std::clamp(kClusterValues / columns, kClusterFewestRows, kClusterMostRows)
                  : kBatchRows;
  return std::max<std::size_t>(rows / std::max(fewest, variables * shifts), 1);
}

Prepared prepare_bank(const PairedSample& sample, const Batching& batching) {
  return prepare_input({sample, {}, batching});
}

Prepared prepare_bank(const Observations& numbers, const PooledSample& samples,
                      const Batching& batching) {
  return prepare_input({{numbers, samples.data}, samples.sizes, batching});
}

}  // namespace perpend::detail
