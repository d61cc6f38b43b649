#include "measures/bank/split.hpp"

#include "numeric/sums.hpp"

namespace perpend::detail {
namespace {

std::shared_ptr<const RankedPair> ranked_pair(const BankVariables& variables, const Pairing& rows,
                                              const std::array<std::uint64_t, 2>& seeds) {
  auto ranked = std::make_shared<RankedPair>();
  for_each_variable(variables, [&](std::size_t m) {
    (*ranked)[m] = RankedVariable(variables[m], rows[m], Random(seeds[m], 0));
  });
  return ranked;
}

}  // namespace

BankSplit::BankSplit(BankVariables variables, std::size_t rows, std::size_t shifts, Random random)
    : variables_(std::move(variables)), seeds_{random.next(), random.next()} {
  if (variables_[0].empty() || variables_[1].empty()) return;
  parts_.push_back(correlation_part(variables_, rows));
  parts_.push_back(neighbour_part(variables_, rows, shifts));
}

Members BankSplit::members(bool against_labels) {
  Members all = correlation_members(against_labels);
  for (const Member& member : neighbour_members(against_labels)) all.push_back(member);
  return all;
}

std::size_t BankSplit::sums_size(std::size_t shifts) const {
  std::size_t size = 0;
  for (const BankPartPtr& part : parts_) {
    for (const std::size_t piece : part->piece_sizes(shifts)) size += piece;
  }
  return size;
}

Nanoseconds BankSplit::cost(std::size_t shifts) const {
  return sum_over(parts_.size(), [&](std::size_t k) { return parts_[k]->cost(shifts); });
}

BankPart::Summer BankSplit::fit(const Pairing& rows) const {
  if (parts_.empty()) return [](const Pairing& /*pairing*/, Window /*window*/) { return Sums(); };
  const auto ranked = ranked_pair(variables_, rows, seeds_);
  std::vector<BankPart::Summer> summers;
  summers.reserve(parts_.size());
  for (const BankPartPtr& part : parts_) summers.push_back(part->fit(*ranked));
  return [ranked, summers](const Pairing& pairing, Window window) {
    const Pairing renumbered{arranged((*ranked)[0].number, pairing[0]),
                             arranged((*ranked)[1].number, pairing[1])};
    Sums all;
    for (const BankPart::Summer& summer : summers) {
      std::ranges::move(summer(renumbered, window), std::back_inserter(all));
    }
    return all;
  };
}

void BankSplit::score(BankPart::Pieces sums, Scorecard& card) const {
  if (parts_.empty())
    card.members.resize(card.members.size() + members(false).size(), card.blank());
  for (const BankPartPtr& part : parts_) part->score(sums, card);
}

BankSplit::Sums BankSplit::in_pieces(std::span<const double> joined, std::size_t shifts) const {
  Sums sums;
  for (const BankPartPtr& part : parts_) {
    for (const std::size_t size : part->piece_sizes(shifts)) {
      sums.emplace_back(joined.data(), joined.data() + size);
      joined = joined.subspan(size);
    }
  }
  return sums;
}

}  // namespace perpend::detail
