// Walking through a Gram matrix in tiles of wrapped diagonals.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gram/gram.hpp"

namespace perpend::detail {

/// Rows per tile, where whole diagonals are not needed: a multiple of every vector and panel.
constexpr std::size_t kTileRows = 240;

/// Consecutive diagonals. Each stands for itself and its mirror image, except the one at n / 2,
/// which is its own mirror image and so has half the weight.
struct Band {
  std::size_t offset;
  std::size_t diagonals;
  double weight;
};

/// The diagonals 1..n/2, split into parts for threads. The split ignores the thread count.
class Partition {
 public:
  Partition(std::size_t n, std::size_t band, Nanoseconds entry_cost);

  [[nodiscard]] std::size_t parts() const { return starts_.size() - 1; }
  [[nodiscard]] Nanoseconds cost() const { return cost_; }
  [[nodiscard]] std::vector<Band> bands(std::size_t part) const;

 private:
  std::size_t n_;
  std::size_t band_;
  std::vector<std::size_t> starts_{1};  ///< The first diagonal of each part, and one past them.
  Nanoseconds cost_;
};

/// Room for one tile, padded with the zeros that the summing loops rely on.
class TileBuffer {
 public:
  TileBuffer(std::size_t diagonals, std::size_t length);

  /// Valid until the next call.
  simd::Tile read(const Reader& reader, const Band& band, std::size_t row, std::size_t length);

 private:
  std::size_t stride_;
  Buffer data_;
};

/// K[i, i] for each row.
std::vector<double> main_diagonal(const Reader& reader);

/// Writes the whole matrix, by rows.
void write_matrix(const Reader& reader, std::span<double> matrix);

/// Fills `to` with the signal from position `start` on, wrapping round as often as it takes.
void copy_cyclic(std::span<const double> signal, std::size_t start, std::span<double> to);

}  // namespace perpend::detail
