#include "gram/median.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <list>
#include <mutex>
#include <optional>

#include "gram/landmarks.hpp"
#include "gram/tiles.hpp"
#include "numeric/gaps.hpp"
#include "numeric/matrix.hpp"
#include "numeric/random.hpp"
#include "numeric/sort.hpp"

namespace perpend::detail {
namespace {

constexpr std::size_t kMaxRows = 2048;
/// Whole panels and whole runs of vectors, few enough for the first-level cache.
constexpr std::size_t kStripeColumns = 192;
/// A sample of this size leaves about an eighth of the values, which pays if they are many more.
constexpr std::size_t kSampled = 512;
constexpr std::size_t kWorthSieving = 6 * kSampled;

struct Bounds {
  double low;
  double high;
};
constexpr Bounds kEverything{0, std::numeric_limits<double>::infinity()};

/// Three standard errors of the rank of a median in a sample.
std::size_t margin_for(std::size_t sampled) {
  return static_cast<std::size_t>(1.5 * std::sqrt(static_cast<double>(sampled)));
}

double scalar_median(const Points& points) {
  std::vector<double> values(points.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = points.coordinate(i, 0);
  values = sorted(values).values;
  if (values.front() == values.back()) return 1;
  const auto [low, high] = middle_gaps(values);
  return (low * low + high * high) / 2;
}

/// The rows that count, in a scrambled order, which makes a few diagonals a fair sample of pairs.
Order chosen_rows(const Observations& data) {
  const std::size_t n = data.rows();
  Order rows = Random(0, 0).permutation(std::min(n, kMaxRows));
  if (n <= kMaxRows) return rows;
  const Order order = sorted_rows(data);
  for (std::uint32_t& row : rows) row = order[row * (n - 1) / (kMaxRows - 1)];
  return rows;
}

/// The positive values seen so far: how many they are, and those that lie in a bracket.
class Sieve {
 public:
  explicit Sieve(Bounds bounds) : tally_{bounds.low, bounds.high} {}

  /// Each diagonal must end in zeros, up to a whole group.
  void add(const simd::Tile& tile) {
    const std::size_t size = kept_.size();
    kept_.resize(size + tile.diagonals * round_up(tile.length, simd::kGroup) + simd::kGroup);
    kept_.resize(size + simd::table().keep_bracket(tile, tally_, kept_.data() + size));
  }
  void add(const Sieve& other) {
    tally_.positive += other.tally_.positive;
    tally_.above += other.tally_.above;
    kept_.insert(kept_.end(), other.kept_.begin(), other.kept_.end());
  }

  [[nodiscard]] std::size_t seen() const { return tally_.positive; }

  /// The values of two ranks among all, if they lie in the bracket.
  // NOLINTNEXTLINE(misc-no-recursion)
  std::optional<Bounds> ranked(std::size_t first, std::size_t second) {
    const std::size_t count = kept_.size();
    const std::size_t below = seen() - tally_.above - count;
    if (first < below || second >= below + count) return std::nullopt;
    first -= below;
    second -= below;
    if (count >= kWorthSieving) {
      Sieve finer(likely_bounds(first, second));
      kept_.resize(count + simd::kGroup, 0.0);
      finer.add({kept_.data(), 0, 0, 0, count, 1});
      kept_.resize(count);
      // Ties can keep a bracket full however narrow it is.
      if (2 * finer.kept_.size() <= count) {
        if (const auto found = finer.ranked(first, second)) return found;
      }
    }
    const auto [low, high] = order_statistics(kept_, first, second);
    return Bounds{low, high};
  }

 private:
  /// From a sample of the values kept, a bracket for two of their ranks.
  [[nodiscard]] Bounds likely_bounds(std::size_t first, std::size_t second) const {
    std::array<double, kSampled> sample{};
    for (std::size_t k = 0; k < kSampled; ++k) sample[k] = kept_[k * kept_.size() / kSampled];
    const std::size_t margin = margin_for(kSampled);
    const auto [low, high] =
        order_statistics(sample, std::max(first * kSampled / kept_.size(), margin) - margin,
                         std::min(second * kSampled / kept_.size() + margin, kSampled - 1));
    return {std::nextafter(low, 0.0), high};
  }

  simd::Bracket tally_;
  Buffer kept_;
};

/// Bounds that almost surely enclose the median and few other values.
Bounds likely_bracket(const Reader& reader) {
  const std::size_t n = reader.size();
  if (n < 64) return kEverything;
  Sieve sample(kEverything);
  sample.add(TileBuffer(simd::kGroup, n).read(reader, {1, simd::kGroup, 1}, 0, n));
  if (sample.seen() < 64) return kEverything;
  const std::size_t middle = sample.seen() / 2;
  const std::size_t margin = margin_for(sample.seen());
  const Bounds bounds = sample.ranked(middle - margin, middle + margin).value_or(kEverything);
  return {std::nextafter(bounds.low, 0.0), bounds.high};
}

/// Sieves the entries above the diagonal in as many rows as the room has, from `top` on. Rectangles
/// are quicker than diagonals, whose vectors straddle cache lines.
void sieve_stripe(const Reader& reader, std::size_t top, Matrix& room, Sieve& sieve) {
  const std::size_t n = reader.size();
  for (std::size_t left = top; left < n; left += room.columns()) {
    simd::Block block = room.at(top, left);
    block.rows = std::min(block.rows, n - top);
    block.columns = std::min(block.columns, n - left);
    reader.fill(block);
    for (std::size_t i = 0; i < block.rows; ++i) {
      if (left == top) std::fill_n(room[i].data(), i + 1, 0.0);
      std::fill_n(room[i].data() + block.columns, simd::kGroup, 0.0);
    }
    sieve.add({block.data, block.stride, 0, 0, block.columns, block.rows});
  }
}

/// The median of the positive entries, if it lies in the bracket.
std::optional<double> median_within(const Reader& reader, Bounds bracket) {
  const std::size_t n = reader.size();
  const std::size_t height = std::min(reader.band(), n);
  std::list<Sieve> sieves;  // One for each thread.
  std::mutex mutex;
  const Nanoseconds cost = reader.entry_cost() * static_cast<double>(n * n) / 2;
  parallel_for_each_thread(ceil_div(n, height), cost, [&] {
    const std::scoped_lock lock(mutex);
    return [&, &sieve = sieves.emplace_back(bracket),
            room = Matrix(height, std::min(kStripeColumns, n))](std::size_t k) mutable {
      sieve_stripe(reader, k * height, room, sieve);
    };
  });
  Sieve& all = sieves.front();
  std::for_each(std::next(sieves.begin()), sieves.end(),
                [&](const Sieve& other) { all.add(other); });
  if (all.seen() == 0) return 1;
  const std::optional<Bounds> middle = all.ranked((all.seen() - 1) / 2, all.seen() / 2);
  if (!middle) return std::nullopt;
  return (middle->low + middle->high) / 2;
}

}  // namespace

double median_squared_distance(const Points& points) {
  if (points.data().constant) return 1;
  if (points.is_scalar()) return scalar_median(points);
  const RadialGram squared_distances(points, {});
  const auto reader = squared_distances.reader(chosen_rows(points.data()));
  for (Bounds bracket = likely_bracket(*reader);; bracket = kEverything) {
    if (const auto median = median_within(*reader, bracket)) return *median;
  }
}

double median_sigma(const Observations& data) {
  const Points points = balanced_points(data);
  return std::sqrt(median_squared_distance(points) / 2) / points.zoom();
}

double label_distance(const Observations& data) {
  if (data.label_distance > 0 || data.labels.empty() || data.numeric.empty()) {
    return data.label_distance;
  }
  Observations numbers = data;
  numbers.labels.clear();
  const Points points(numbers);
  const auto columns = static_cast<double>(points.dimensions());
  return std::sqrt(median_squared_distance(points) / columns) / points.zoom();
}

Points balanced_points(const Observations& data) {
  Points points(data);
  if (const double distance = label_distance(data); distance > 0) {
    points.label_weight = std::pow(distance * points.zoom(), 2);
  }
  return points;
}

}  // namespace perpend::detail
