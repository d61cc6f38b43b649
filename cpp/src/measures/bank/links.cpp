#include "measures/bank/links.hpp"
#include "runtime/memory.hpp"

namespace perpend::detail {
namespace {

/// How many gaps a variable may sum under a thousand shifts: for each row, and in all.
constexpr std::size_t kGapsPerRow = 128;
constexpr std::size_t kMostGaps = 1 << 20;
constexpr std::size_t kUsualShifts = 1024;
/// However many shifts there are, fewer would be blind.
constexpr std::size_t kFewestGaps = 1 << 15;
/// Past so many pairs of columns, none is looked at alone.
constexpr std::size_t kMostColumnPairs = 2048;
constexpr std::size_t kMostColumnSlots = 3;
/// A larger share of the rows would not be near.
constexpr std::size_t kRowsForEachNeighbour = 3;

static_assert(kGapsPerRow <= simd::kMostLeast);

/// How many of the edges touch each row.
Order degrees_in(const Edges& edges, std::size_t rows) {
  Order degrees(rows);
  for (auto edge = edges.begin(); edge != edges.end();) {
    const auto first = edge;
    for (; edge != edges.end() && edge->from == first->from; ++edge) ++degrees[edge->to];
    degrees[first->from] += static_cast<std::uint32_t>(edge - first);
  }
  return degrees;
}

}  // namespace

NeighbourPlan::NeighbourPlan(const BankVariable& own, const BankVariable& other, std::size_t rows,
                             std::size_t shifts)
    : width(other.size()), rows_per_slot(own.size() == 1 ? 2 : 1) {
  if (!has_neighbours(own)) return;
  const std::size_t gaps =
      std::min(kGapsPerRow * rows,
               std::max(kFewestGaps, kMostGaps * kUsualShifts / std::max(shifts, kUsualShifts)));
  const std::size_t among = own.size() == 1 ? rows : std::min(rows, search_width(rows, own.size()));
  slots = std::max<std::size_t>(
      std::min(gaps / (rows * width), among / kRowsForEachNeighbour / rows_per_slot),
      2 / rows_per_slot);
  stride = std::max<std::size_t>(rows * slots * width / (2 * std::max(gaps, kMostGaps / 2)), 1);
  while (reaches < kReaches.size() &&
         (reaches == 0 ||
          kReaches[reaches].neighbours <= static_cast<double>(slots * rows_per_slot))) {
    ++reaches;
  }
  pairs = own.size() * width;
  if (pairs == 1 || pairs > kMostColumnPairs) pairs = 0;
  if (pairs == 0) return;
  column_slots = std::clamp<std::size_t>(gaps / (rows * pairs), 1, kMostColumnSlots);
  column_stride = ceil_div(rows * pairs, std::max(gaps, kMostGaps));
}

LinkedVariable::LinkedVariable(const BankVariable& variable, const RankedVariable& ranked,
                               const NeighbourPlan& plan, std::size_t shared_slots) {
  for (const OrderedColumn& column : ranked.columns) gaps.emplace_back(column);
  if (plan.slots == 0) return;
  const std::size_t slots = std::max(plan.slots, shared_slots);
  const NeighbourGraph graph = variable.size() == 1 ? chain_of(ranked.columns[0], slots)
                                                    : nearest_of(variable, ranked, slots);
  const bool has_even_degrees =
      variable.size() == 1 && variable[0].is_numeric() && plan.stride == 1;
  rings.resize(plan.rings());
  std::vector<Order> counts(rings.size());
  const auto cost = static_cast<Nanoseconds>(3 * plan.slots * ceil_div(ranked.rows(), plan.stride));
  parallel_for(rings.size(), cost, [&](std::size_t k) {
    const std::size_t ring = rings.size() - 1 - k;  // The largest first.
    rings[ring] = edges_of(graph, ring_start(ring), plan.ring_end(ring), plan.stride);
    if (!has_even_degrees) counts[ring] = degrees_in(rings[ring], ranked.rows());
  });
  nearest =
      variable.size() == 1 ? edges_of(graph, 0, shared_slots) : distinct_edges(graph, shared_slots);
  chains.resize(plan.pairs > 0 ? variable.size() : 0);
  parallel_for(chains.size(), 10 * static_cast<double>(chains.size() * ranked.rows()),
               [&](std::size_t c) {
                 chains[c] = chain_edges(ranked.columns[c], plan.column_slots, plan.column_stride);
               });
  if (has_even_degrees) return;
  degrees.assign(plan.reaches, std::vector<double>(ranked.rows()));
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    for (std::size_t reach = 0; reach < plan.reaches; ++reach) {
      const double weight = plan.weight(ring, reach);
      for (std::size_t i = 0; i < ranked.rows(); ++i) degrees[reach][i] += weight * counts[ring][i];
    }
  }
}

}  // namespace perpend::detail
