#include "simulator/machine/instructions/shared_matrix.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/bulk_transfer.h"
#include "simulator/machine/tensor_map.h"
#include "simulator/machine/transfer.h"

namespace warpschool::machine {
namespace {

constexpr uint32_t kCoreRows = 8;  // Matrices are made of blocks of eight rows.
constexpr uint32_t kHalvesInAPiece = kPieceBytes / 2;
constexpr uint32_t kDescribedBytes = 1 << 18;

// The fields of a matrix descriptor.
struct Layout {
  explicit Layout(uint64_t descriptor)
      : start(field(descriptor)),
        leading(field(descriptor >> 16)),
        stride(field(descriptor >> 32)),
        shift(descriptor >> 49 & 7),
        span(std::array{16, 128, 64, 32}[descriptor >> 62]) {}

  static uint32_t field(uint64_t bits) { return bits * kPieceBytes % kDescribedBytes; }

  // The offset in shared memory of the piece that starts at this line and this byte along k.
  uint32_t along_k(uint32_t line, uint32_t byte) const {
    const uint32_t across = span == kPieceBytes ? byte / kPieceBytes * leading : byte;
    return placed(line / kCoreRows * stride + line % kCoreRows * span + across);
  }

  // The same, for a piece that holds element `k` of eight lines.
  uint32_t across_lines(uint32_t line, uint32_t k) const {
    const uint32_t byte = line * 2;
    const bool plain = span == kPieceBytes;
    return placed(byte / span * (plain ? stride : leading) + byte % span +
                  k / kCoreRows * (plain ? leading : stride) + k % kCoreRows * span);
  }

  uint32_t placed(uint32_t distance) const {
    return swizzled(start + distance, span, shift) % kDescribedBytes;
  }

  uint32_t start;
  uint32_t leading;
  uint32_t stride;
  uint32_t shift;
  uint32_t span;
};

// A descriptor has lost the variable that its address came from: it is the last to start before it.
Address address_of(const Block& block, uint32_t offset) {
  Address address = kSharedWindow;
  for (const Region& region : block.shared_regions) {
    if (region.variable->offset <= offset)
      address = region.base + (offset - region.variable->offset);
  }
  return address;
}

// On a GPU, the shared addresses of a cluster's first block have only 18 bits, so code need not
// mask them. Here the higher bits name the variable, and would spill into the descriptor's next
// field.
uint64_t without_spill(const Block& block, uint64_t descriptor) {
  static_assert(kPlotMargin == kDescribedBytes, "a spill must show in an unused bit");
  if (block.rank != 0 || (descriptor & kPlotMargin / kPieceBytes) == 0) return descriptor;
  const uint32_t offset = Layout::field(descriptor);
  const uint64_t spill = (address_of(block, offset) - kSharedWindow - offset) / kPieceBytes;
  return (descriptor & spill) == spill ? descriptor - spill : descriptor;
}

// Piece i holds bytes of line i / 2. If transposed, it holds element i % 16 of eight lines.
std::vector<Run> pieces_of(const Block& block, const SharedMatrix& matrix) {
  const Layout layout(without_spill(block, matrix.descriptor));
  std::vector<Run> pieces(size_t{matrix.lines} * 2);
  for (uint32_t i = 0; i < pieces.size(); ++i) {
    pieces[i] = {matrix.transposed
                     ? layout.across_lines(matrix.first_line + i / 16 * kHalvesInAPiece, i % 16)
                     : layout.along_k(matrix.first_line + i / 2, i % 2 * kPieceBytes),
                 kPieceBytes};
  }
  return pieces;
}

void unpack(const std::byte* piece, const SharedMatrix& matrix, size_t index,
            std::span<uint32_t> elements) {
  if (matrix.type == ptx::Type::tf32) {
    std::memcpy(&elements[index * kPieceBytes / 4], piece, kPieceBytes);
    return;
  }
  if (ptx::size_of(matrix.type) == 1) {
    for (size_t i = 0; i < kPieceBytes; ++i)
      elements[index * kPieceBytes + i] = std::to_integer<uint32_t>(piece[i]);
    return;
  }
  std::array<uint16_t, kHalvesInAPiece> halves;
  std::memcpy(halves.data(), piece, kPieceBytes);
  for (size_t i = 0; i < halves.size(); ++i) {
    const size_t at = matrix.transposed ? (index / 16 * kHalvesInAPiece + i) * 16 + index % 16
                                        : index * kHalvesInAPiece + i;
    elements[at] = halves[i];
  }
}

}  // namespace

Taint read_shared_matrix(Warp& warp, const SharedMatrix& matrix, Operation operation,
                         std::span<uint32_t> elements) {
  std::vector<Run> pieces = pieces_of(warp.block, matrix);
  const auto [lowest, highest] = std::ranges::minmax(pieces, {}, &Run::offset);
  const AccessStyle style{.traffic = Traffic::kBulk, .type = matrix.type, .width = kPieceBytes};
  const auto region = locate_range(warp, 0, style, address_of(warp.block, lowest.offset),
                                   highest.offset + kPieceBytes - lowest.offset, kPieceBytes);
  if (!region) {
    std::ranges::fill(elements, 0);
    return {};
  }
  for (size_t i = 0; i < pieces.size(); ++i) {
    pieces[i].offset -= region->variable->offset;
    unpack(region->bytes + pieces[i].offset, matrix, i, elements);
  }
  announce_read(warp, {warp.place, 0, Engine::kWgmma, AccessKind::kLoad, *region, pieces, operation,
                       matrix.type});
  if (matrix.first_line != 0) return {};
  const Lanes64 corner{region->base + pieces.front().offset};
  return taint_of_element(warp, {warp.place, style, *region, corner, lane_bit(0)}, 0, kPieceBytes);
}

}  // namespace warpschool::machine
