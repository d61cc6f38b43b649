#include "gram/tiles.hpp"

#include <algorithm>

namespace perpend::detail {

Partition::Partition(std::size_t n, std::size_t band, Nanoseconds entry_cost) : n_(n), band_(band) {
  // Each part pays for sums of its own, so it should be long and not be one of very many. The last
  // ones taper off, so that the threads finish together.
  constexpr Nanoseconds kLongPart = 250e3;
  constexpr Nanoseconds kShortPart = 30e3;
  constexpr std::size_t kTaper = 4;
  const std::size_t diagonals = n / 2;
  const Nanoseconds diagonal_cost = entry_cost * static_cast<double>(n);
  const auto worth = [=](Nanoseconds cost) {
    return static_cast<std::size_t>(cost / diagonal_cost) + 1;
  };
  const std::size_t most_parts = std::max<std::size_t>(32, n / 64);
  const std::size_t longest = std::max(worth(kLongPart), ceil_div(diagonals, most_parts));
  for (std::size_t done = 0; done < diagonals;) {
    done += round_up(std::clamp((diagonals - done) / kTaper, worth(kShortPart), longest), band);
    starts_.push_back(1 + done);
  }
  cost_ = diagonal_cost * static_cast<double>(diagonals);
}

std::vector<Band> Partition::bands(std::size_t part) const {
  const std::size_t begin = starts_[part];
  const std::size_t end = std::min(starts_[part + 1], (n_ + 1) / 2);
  std::vector<Band> bands;
  for (std::size_t offset = begin; offset < end; offset += band_) {
    bands.push_back({offset, std::min(band_, end - offset), 1});
  }
  if (n_ % 2 == 0 && part + 1 == parts()) bands.push_back({n_ / 2, 1, 0.5});
  return bands;
}

TileBuffer::TileBuffer(std::size_t diagonals, std::size_t length)
    // An odd number of cache lines, so that the diagonals fall in different cache sets.
    : stride_((round_up(length, simd::kGroup) + simd::kSlack) | simd::kGroup),
      data_(simd::kSlack + round_up(diagonals, simd::kGroup) * stride_, 0.0) {}

simd::Tile TileBuffer::read(const Reader& reader, const Band& band, std::size_t row,
                            std::size_t length) {
  const simd::Tile tile{
      data_.data() + simd::kSlack, stride_, row, band.offset, length, band.diagonals};
  reader.fill(tile);
  for (std::size_t k = 0; k < band.diagonals; ++k) {
    std::fill_n(tile.data + k * stride_ + length, simd::kSlack, 0.0);
  }
  for (std::size_t k = band.diagonals; k % simd::kGroup != 0; ++k) {
    std::fill_n(tile.data + k * stride_, length + simd::kSlack, 0.0);
  }
  return tile;
}

std::vector<double> main_diagonal(const Reader& reader) {
  const std::size_t n = reader.size();
  std::vector<double> diagonal(n);
  TileBuffer buffer(1, std::min(n, kTileRows));
  for (std::size_t row = 0; row < n; row += kTileRows) {
    const simd::Tile tile = buffer.read(reader, {0, 1, 1}, row, std::min(kTileRows, n - row));
    std::copy_n(tile.data, tile.length, diagonal.data() + row);
  }
  return diagonal;
}

void write_matrix(const Reader& reader, std::span<double> matrix) {
  const std::size_t n = reader.size();
  const std::vector<double> diagonal = main_diagonal(reader);
  for (std::size_t i = 0; i < n; ++i) matrix[i * n + i] = diagonal[i];

  const Partition partition(n, reader.band(), reader.entry_cost() + 3);
  parallel_for(partition.parts(), partition.cost(), [&](std::size_t part) {
    TileBuffer buffer(reader.band(), std::min(n, kTileRows));
    const std::vector<Band> bands = partition.bands(part);
    for (std::size_t row = 0; row < n; row += kTileRows) {
      checkpoint();
      for (const Band& band : bands) {
        const simd::Tile tile = buffer.read(reader, band, row, std::min(kTileRows, n - row));
        for (std::size_t i = row; i < row + tile.length; ++i) {
          for (std::size_t k = 0; k < tile.diagonals; ++k) {
            const std::size_t unwrapped = i + band.offset + k;
            const std::size_t j = unwrapped < n ? unwrapped : unwrapped - n;
            matrix[i * n + j] = matrix[j * n + i] = tile.data[k * tile.stride + i - row];
          }
        }
      }
    }
  });
}

void copy_cyclic(std::span<const double> signal, std::size_t start, std::span<double> to) {
  for (start %= signal.size(); !to.empty(); start = 0) {
    const std::size_t count = std::min(to.size(), signal.size() - start);
    std::copy_n(signal.data() + start, count, to.data());
    to = to.subspan(count);
  }
}

}  // namespace perpend::detail
