#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/isa/fragment.h"
#include "simulator/machine/transfer.h"
#include "simulator/machine/word.h"

namespace warpschool::machine {
namespace {

constexpr uint32_t kRowBytes = 16;
constexpr uint32_t kRowsInAMatrix = 8;

struct MatrixLoad {
  std::vector<Slot> results;
  AddressOperand address;
  bool transposed = false;

  void operator()(Warp& warp, LaneMask lanes) const {
    const AccessStyle style{
        .traffic = Traffic::kMatrixRows, .type = ptx::Type::b16, .width = kRowBytes};
    const LaneMask rows = lanes & lanes_below(kRowsInAMatrix * results.size());
    LaneBytes data{};
    std::array<Taint, kRowBytes / kWordSize> taints;
    load_lanes(warp, style, request_for(warp, address, rows), data, taints);
    for (uint32_t matrix = 0; matrix < results.size(); ++matrix) {
      Lanes64 values{};
      Taint taint;
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        for (const unsigned half : {0, 1}) {
          const isa::Cell cell = isa::ldmatrix_cell(lane, half, transposed);
          const unsigned row = matrix * kRowsInAMatrix + cell.row;
          uint16_t element = 0;
          std::memcpy(&element, &data[row * kRowBytes + cell.column * sizeof element],
                      sizeof element);
          values[lane] |= uint64_t{element} << (16 * half);
          const Taint& word = taints[cell.column / 2];
          if (half == 0 && has_lane(word.lanes, row)) {
            taint = {taint.lanes | lane_bit(lane), word.origin};
          }
        }
      }
      warp.registers.set(results[matrix], lanes, values);
      warp.registers.set_taint(results[matrix], lanes, taint);
    }
  }
};

struct MatrixStore {
  std::vector<Slot> values;
  AddressOperand address;
  bool transposed = false;

  void operator()(Warp& warp, LaneMask lanes) const {
    LaneBytes data{};
    std::array<Taint, kRowBytes / sizeof(uint16_t)> taints;
    for (uint32_t matrix = 0; matrix < values.size(); ++matrix) {
      const Taint taint = warp.registers.taint(values[matrix]);
      const Lanes64 words = warp.registers.get(values[matrix]);
      for (unsigned at = 0; at < 2 * kWarpSize; ++at) {
        const isa::Cell cell = isa::ldmatrix_cell(at / 2, at % 2, transposed);
        const unsigned row = matrix * kRowsInAMatrix + cell.row;
        const auto element = static_cast<uint16_t>(words[at / 2] >> (at % 2 * 16));
        std::memcpy(&data[row * kRowBytes + cell.column * sizeof element], &element,
                    sizeof element);
        Taint& column = taints[cell.column];
        if (has_lane(taint.lanes, at / 2)) column = {column.lanes | lane_bit(row), taint.origin};
      }
    }
    const AccessStyle style{AccessKind::kStore, Strength::kPlain, Traffic::kMatrixRows,
                            ptx::Type::b16, kRowBytes};
    const LaneMask rows = lanes & lanes_below(kRowsInAMatrix * values.size());
    // A row is charged to the lane that names it, although four others hold it.
    warp.grid.notify(&Observer::on_warp_sync, warp.place, kAllLanes);
    store_lanes(warp, style, request_for(warp, address, rows), data, taints);
    warp.grid.notify(&Observer::on_warp_sync, warp.place, kAllLanes);
  }
};

void take_matrix_shape(Decoder& decoder, size_t registers) {
  decoder.take_one_of({"x1", "x2", "x4"});
  if (!decoder.take("sync") || !decoder.take("aligned") || !decoder.take("m8n8") ||
      registers * kRowsInAMatrix > kWarpSize) {
    throw Undecodable{};
  }
}

// Moves a wmma fragment in pieces, each one request: runs of elements that are adjacent in memory.
class Fragment {
 public:
  Fragment(Decoder& decoder, isa::WmmaLayout layout)
      : layout_(std::move(layout)),
        stores_(decoder.take_one_of({"load", "store"}) == 1U),
        register_bytes_(std::max(layout_.element_bytes, kWordSize)),
        address_(decoder.address(decoder.operand(stores_ ? 0 : 1), decoder.take_space())) {
    const ptx::Type type = register_bytes_ == kWordSize ? ptx::Type::b32 : ptx::Type::b64;
    registers_ = stores_ ? decoder.sources(decoder.operand(1), type)
                         : decoder.destinations(decoder.operand(0));
    if (registers_.size() != layout_.registers) throw Undecodable{};
    if (decoder.operand_count() > 2) {
      stride_ = decoder.exact_source(decoder.operand(2), ptx::Type::u32);
    }
    style_ = {.kind = stores_ ? AccessKind::kStore : AccessKind::kLoad, .type = decoder.type()};
    run_ = 2 * kWordSize / layout_.element_bytes;
    while (run_ > 1 && !is_adjacent_in_runs()) run_ /= 2;
    style_.width = run_ * layout_.element_bytes;
    distinct_ = layout_.elements_per_lane;
    while (distinct_ > run_ && repeats_after(distinct_ / 2)) distinct_ /= 2;
  }

  void operator()(Warp& warp, LaneMask lanes) const {
    Request base = request_for(warp, address_, lanes);
    if (base.lanes == 0) return;
    const uint64_t stride =
        stride_ ? warp.registers.get(*stride_, first_lane(lanes)) : layout_.default_stride;
    if (!is_aligned(warp, base, stride)) base.lanes = 0;
    // The lanes move one matrix between them, so none of them races with another.
    warp.grid.notify(&Observer::on_warp_sync, warp.place, kAllLanes);
    if (stores_) {
      store(warp, base, stride);
    } else {
      load(warp, base, stride, lanes);
    }
    warp.grid.notify(&Observer::on_warp_sync, warp.place, kAllLanes);
  }

 private:
  isa::WmmaLayout::Place place(unsigned lane, unsigned element) const {
    return layout_.places[lane * layout_.elements_per_lane + element];
  }

  template <typename Test>
  bool for_all_elements(Test test) const {
    for (unsigned at = 0; at < kWarpSize * layout_.elements_per_lane; ++at) {
      if (!test(at / layout_.elements_per_lane, at % layout_.elements_per_lane)) return false;
    }
    return true;
  }

  bool is_adjacent_in_runs() const {
    return layout_.elements_per_lane % run_ == 0 &&
           for_all_elements([&](unsigned lane, unsigned at) {
             const auto first = place(lane, at - at % run_);
             return first.position % run_ == 0 && place(lane, at).line == first.line &&
                    place(lane, at).position == first.position + at % run_;
           });
  }

  bool repeats_after(unsigned period) const {
    return for_all_elements([&](unsigned lane, unsigned at) {
      const auto first = place(lane, at % period);
      return place(lane, at).line == first.line && place(lane, at).position == first.position;
    });
  }

  // Each row or column has to start on a 16-byte boundary.
  bool is_aligned(Warp& warp, Request request, uint64_t stride) const {
    const unsigned lead = first_lane(request.lanes);
    Address& address = request.addresses[lead];
    if (address % kRowBytes == 0 && layout_.element_bytes > 1)
      address += stride * layout_.element_bytes;
    if (address % kRowBytes == 0) return true;
    AccessStyle row = style_;
    row.width = kRowBytes;
    const Region region = locate(warp, address, lead);
    warp.grid.notify(&Observer::on_fault,
                     MemoryAccess{warp.place, row, region, request.addresses, lane_bit(lead)},
                     Fault::kMisaligned);
    return false;
  }

  Request piece_at(Request base, uint64_t stride, unsigned element) const {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const auto at = place(lane, element);
      base.addresses[lane] += (at.line * stride + at.position) * layout_.element_bytes;
    }
    return base;
  }

  void load(Warp& warp, const Request& base, uint64_t stride, LaneMask lanes) const {
    std::vector<Lanes64> values(registers_.size());
    std::vector<Taint> taints(registers_.size());
    const uint32_t chunk = std::min(style_.width, register_bytes_);
    for (unsigned element = 0; element < distinct_; element += run_) {
      LaneBytes data{};
      Taint taint;
      load_lanes(warp, style_, piece_at(base, stride, element), data, {&taint, 1});
      for (uint32_t done = 0; done < style_.width; done += chunk) {
        const uint32_t byte = element * layout_.element_bytes + done;
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
          uint64_t bits = 0;
          std::memcpy(&bits, &data[lane * style_.width + done], chunk);
          values[byte / register_bytes_][lane] |= bits << (8 * (byte % register_bytes_));
        }
        if (byte % register_bytes_ == 0) taints[byte / register_bytes_] = taint;
      }
    }
    const size_t filled = std::max(distinct_ * layout_.element_bytes / register_bytes_, 1U);
    for (size_t index = 0; index < registers_.size(); ++index) {
      warp.registers.set(registers_[index], lanes, values[index % filled]);
      warp.registers.set_taint(registers_[index], lanes, taints[index % filled]);
    }
  }

  void store(Warp& warp, const Request& base, uint64_t stride) const {
    const uint32_t chunk = std::min(style_.width, register_bytes_);
    for (unsigned element = 0; element < distinct_; element += run_) {
      LaneBytes data;
      std::array<Taint, 2> taints;
      for (uint32_t done = 0; done < style_.width; done += chunk) {
        const uint32_t byte = element * layout_.element_bytes + done;
        const Slot slot = registers_[byte / register_bytes_];
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
          const uint64_t bits = warp.registers.get(slot, lane) >> (8 * (byte % register_bytes_));
          std::memcpy(&data[lane * style_.width + done], &bits, chunk);
        }
        taints[done / chunk] = warp.registers.taint(slot);
      }
      store_lanes(warp, style_, piece_at(base, stride, element), data,
                  std::span(taints).first(style_.width / chunk));
    }
  }

  isa::WmmaLayout layout_;
  bool stores_;
  uint32_t register_bytes_;
  AddressOperand address_;
  std::vector<Slot> registers_;
  std::optional<Slot> stride_;
  AccessStyle style_;
  unsigned run_ = 1;       // Elements in a piece.
  unsigned distinct_ = 0;  // The elements after these repeat them.
};

}  // namespace

Decoded decode_matrix_load(Decoder& decoder) {
  MatrixLoad load{decoder.destinations(decoder.operand(0)),
                  decoder.address(decoder.operand(1), decoder.take_space()), decoder.take("trans")};
  take_matrix_shape(decoder, load.results.size());
  return {whole_warp_behaviour(std::move(load)), 64};
}

Decoded decode_matrix_store(Decoder& decoder) {
  MatrixStore store{decoder.sources(decoder.operand(1), ptx::Type::b32),
                    decoder.address(decoder.operand(0), decoder.take_space()),
                    decoder.take("trans")};
  take_matrix_shape(decoder, store.values.size());
  return {whole_warp_behaviour(std::move(store)), 64};
}

Decoded decode_wmma(Decoder& decoder) {
  if (decoder.take("mma")) return decode_arithmetic(decoder);
  auto layout = isa::decode_wmma_layout(decoder.instruction());
  if (!layout || !decoder.take("sync")) throw Undecodable{};
  decoder.take("aligned");
  decoder.take(layout->shape);
  decoder.take_one_of({"a", "b", "c", "d"});
  decoder.take_one_of({"row", "col"});
  return {whole_warp_behaviour(Fragment(decoder, std::move(*layout))), 192};
}

}  // namespace warpschool::machine
