#include "simulator/machine/instructions/bulk_copy.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/bulk_transfer.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/memory_barrier.h"
#include "simulator/machine/instructions/ordering.h"
#include "simulator/machine/request.h"

// cp.async.bulk and cp.reduce.async.bulk, with and without a tensor map; st.async and red.async.
// The bytes move at once. To observers, a copy lasts until its barrier or its group is waited for.
namespace warpschool::machine {
namespace {

constexpr size_t kMaxPendingStores = 256;  // A GPU would have finished the oldest long before.
constexpr uint64_t kStepsPerCopy = 64;

void take_reduction(Decoder& decoder) {
  decoder.take("noftz");
  if (!decoder.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor"}))
    throw Undecodable{};
}

// PTX wants the mbarrier in the destination's block. A GPU takes it from there, whichever is named.
Address barrier_beside(const Warp& warp, unsigned lane, Address to, Address barrier) {
  const uint32_t of_data = rank_of(to, warp.block.rank);
  const uint32_t of_barrier = rank_of(barrier, warp.block.rank);
  // Any other address is a fault of its own.
  if (of_data == of_barrier || space_of(to) != Space::kShared ||
      space_of(barrier) != Space::kShared ||
      std::max(of_data, of_barrier) >= warp.block.cluster.blocks.size()) {
    return barrier;
  }
  warp.grid.notify(&Observer::on_misuse, warp.place, lane_bit(lane),
                   Misuse{Misuse::Kind::kBarrierApart, of_barrier, of_data});
  return with_rank(barrier, of_data);
}

// `is_due(store, lane)` chooses among the lanes' stores.
template <typename Test>
void complete_stores(Warp& warp, LaneMask lanes, bool only_reads, Test is_due) {
  std::vector<PendingStore>& stores = warp.async().stores;
  for (PendingStore& store : stores) {
    const LaneMask due = lanes_where(lanes & (only_reads ? store.reading : store.writing),
                                     [&](unsigned lane) { return is_due(store, lane); });
    if ((due & store.reading) != 0)
      warp.grid.notify(&Observer::on_awaited, warp.place, due, store.read);
    store.reading &= ~due;
    if (only_reads || due == 0) continue;
    warp.grid.notify(&Observer::on_awaited, warp.place, due, store.read + 1);
    store.writing &= ~due;
  }
  warp.block.steps += stores.size();
  std::erase_if(stores, [](const PendingStore& store) { return store.writing == 0; });
}

Decoded decode_wait(Decoder& decoder) {
  const bool only_reads = decoder.take("read");
  const uint32_t groups_left = decoder.operand(0).value;
  const auto wait = [=](Warp& warp, LaneMask lanes) {
    complete_stores(warp, lanes, only_reads, [&](const PendingStore& store, unsigned lane) {
      return warp.async().store_commits[lane] - store.groups[lane] > groups_left;
    });
  };
  return {behaviour_from(wait), 8};
}

void commit_bulk_group(Warp& warp, LaneMask lanes) {
  for (const unsigned lane : EachBit(lanes)) ++warp.async().store_commits[lane];
}

// [to], [from], size {, [barrier] {, mask}} {, policy}. With a tensor map, the global side is
// [map, {coordinates}], and there is no size.
class BulkCopy final : public Behaviour {
 public:
  BulkCopy(Decoder& decoder, unsigned dimensions) {
    const std::optional<Space> to = decoder.take_space();
    const std::optional<Space> from = decoder.take_space();
    stores_ = to == Space::kGlobal;
    loads_ = from == Space::kGlobal;
    to_ = decoder.address(decoder.operand(0), stores_ && dimensions != 0 ? std::nullopt : to);
    from_ = decoder.address(decoder.operand(1), loads_ && dimensions != 0 ? std::nullopt : from);
    size_t next = 2;
    if (dimensions == 0) {
      sizes_ = {decoder.source(decoder.operand(next++), ptx::Type::u32)};
    } else if (const auto& parts = decoder.operand(stores_ ? 0 : 1).elements; parts.size() == 2) {
      sizes_ = decoder.sources(parts[1], ptx::Type::s32);
      is_tensor_ = true;
    }
    if (sizes_.size() != std::max(dimensions, 1U) || !to || !from || (stores_ && loads_) ||
        (is_tensor_ && !stores_ && !loads_) ||
        !decoder.take(stores_ ? "bulk_group" : "mbarrier::complete_tx::bytes")) {
      throw Undecodable{};
    }
    if (!stores_) barrier_ = decoder.address(decoder.operand(next++), Space::kShared);
    if (decoder.take("multicast::cluster"))
      mask_ = decoder.source(decoder.operand(next), ptx::Type::b16);
    if (decoder.take("reduce")) {
      take_reduction(decoder);
      reduction_ = &decoder.instruction();
      if (!is_tensor_) type_ = decoder.type();
    }
    decoder.take_cache_hints();
  }

  void execute(Warp& warp, LaneMask lanes) const override {
    for (const Slot slot : sizes_) warp.use(slot, lanes, Use::kAddress);
    while (lanes != 0) {
      const unsigned lane = first_lane(lanes);
      // Libraries let a whole warp start the same store.
      const LaneMask alike =
          stores_ && !reduction_ ? lanes_like(warp, lanes, lane) : lane_bit(lane);
      lanes &= ~alike;
      warp.block.steps += kStepsPerCopy;
      const Box box = box_for(warp, lane);
      if (stores_) {
        store(warp, alike, box);
      } else {
        copy_to_shared(warp, lane, box);
      }
    }
  }

 private:
  LaneMask lanes_like(const Warp& warp, LaneMask lanes, unsigned model) const {
    return lanes_where(lanes, [&](unsigned lane) {
      const auto same = [&](Slot slot) {
        return warp.registers.get(slot, lane) == warp.registers.get(slot, model);
      };
      return same(to_.base) && same(from_.base) && std::ranges::all_of(sizes_, same);
    });
  }

  Box box_for(Warp& warp, unsigned lane) const {
    const Address global = address_for(warp, stores_ ? to_ : from_, lane);
    std::vector<int32_t> corner;
    corner.reserve(sizes_.size());
    for (const Slot slot : sizes_)
      corner.push_back(static_cast<int32_t>(warp.registers.get(slot, lane)));
    if (is_tensor_) return box_of_tensor(warp, lane, global, corner, stores_);
    const auto size = static_cast<uint32_t>(corner.front());
    if (size % kPieceBytes != 0) warp.stop({Misuse::Kind::kOddSize, size}, lane);
    return Box::plain(global, size, type_);
  }

  // A tensor map gives the type only now.
  isa::AtomicFunction reduction_for(const Warp& warp, unsigned lane, const Box& box) const {
    if (!reduction_) return nullptr;
    ptx::Instruction typed{.modifiers = reduction_->modifiers};
    if (is_tensor_) typed.modifiers.emplace_back(ptx::name_of(box.type));
    const auto operation = isa::decode_atomic(typed);
    if (!operation) {
      warp.stop(Stop::Cause::kUnsupported, lane_bit(lane),
                "`" + reduction_->text + "` on this type");
    }
    return box.flushes ? operation->in_global : operation->in_shared;
  }

  void store(Warp& warp, LaneMask lanes, const Box& box) const {
    const unsigned lane = first_lane(lanes);
    const Operation read = std::exchange(warp.grid.copies, warp.grid.copies + 2);
    BulkTransfer transfer(warp, lane, box);
    transfer.read_shared(address_for(warp, from_, lane), read);
    transfer.write_global(read + 1, reduction_for(warp, lane, box));
    std::vector<PendingStore>& stores = warp.async().stores;
    stores.push_back({warp.place, read, lanes, lanes, warp.async().store_commits});
    if (stores.size() <= kMaxPendingStores) return;
    complete_stores(warp, kAllLanes, false,
                    [&](const PendingStore& each, unsigned) { return &each == stores.data(); });
  }

  // Those who have seen the end of any destination's phase know that the source has been read.
  void copy_to_shared(Warp& warp, unsigned lane, const Box& box) const {
    const Address to = address_for(warp, to_, lane);
    const Address barrier = address_for(warp, barrier_, lane);
    const isa::AtomicFunction reduction = reduction_for(warp, lane, box);
    BulkTransfer transfer(warp, lane, box);
    const Operation read = warp.grid.copies++;
    if (loads_) {
      transfer.read_global(read);
    } else {
      transfer.read_shared(address_for(warp, from_, lane), read);
    }
    if (!mask_) {
      transfer.write_shared(to, read, reduction);
      return count_at_barrier(warp, lane, barrier_beside(warp, lane, to, barrier), read,
                              box.bytes());
    }
    warp.use(*mask_, lane_bit(lane), Use::kAddress);
    const auto mask = static_cast<uint16_t>(warp.registers.get(*mask_, lane));
    const auto blocks = static_cast<uint32_t>(warp.block.cluster.blocks.size());
    if (mask >> blocks != 0) warp.stop({Misuse::Kind::kNoSuchBlock, mask, blocks}, lane);
    for (const unsigned rank : EachBit(mask)) {
      const Operation write = warp.grid.copies++;
      transfer.write_shared(with_rank(to, rank), write, reduction);
      count_at_barrier(warp, lane, with_rank(barrier, rank), read, 0);
      count_at_barrier(warp, lane, with_rank(barrier, rank), write, box.bytes());
    }
  }

  bool loads_ = false;   // From global memory.
  bool stores_ = false;  // To global memory.
  bool is_tensor_ = false;
  AddressOperand to_;
  AddressOperand from_;
  AddressOperand barrier_;
  std::vector<Slot> sizes_;  // One size, or the coordinates.
  std::optional<Slot> mask_;
  const ptx::Instruction* reduction_ = nullptr;
  ptx::Type type_ = ptx::Type::b8;
};

}  // namespace

void report_unfinished_copies(const Block& block) {
  const Grid& grid = block.warps.front()->grid;
  const Misuse misuse{Misuse::Kind::kCopyOutlivesBlock};
  for (const auto& [offset, transactions] : block.transactions) {
    for (const Transactions::Copy& copy : transactions.under_way) {
      // One from another block is that block's visit to a neighbour that has left.
      if (copy.place.rank == block.rank)
        grid.notify(&Observer::on_misuse, copy.place, lane_bit(copy.lane), misuse);
    }
  }
  for (const auto& warp : block.warps) {
    if (!warp->async_if_any()) continue;
    for (const PendingStore& store : warp->async_if_any()->stores) {
      if (store.reading != 0) grid.notify(&Observer::on_misuse, store.place, store.reading, misuse);
    }
  }
}

Decoded decode_bulk_copy(Decoder& decoder) {
  if (decoder.take("commit_group")) return {behaviour_from(commit_bulk_group), 2};
  if (decoder.take("wait_group")) return decode_wait(decoder);
  unsigned dimensions = 0;
  if (decoder.take("tensor")) {
    decoder.take("tile");
    dimensions =
        1 + decoder.take_one_of({"1d", "2d", "3d", "4d", "5d"}).value_or(TensorMap::kMaxDimensions);
  }
  if (decoder.take("prefetch")) return decode_hint(decoder);
  return {std::make_unique<BulkCopy>(decoder, dimensions), 8,
          dimensions == 0 ? Category::kBulkCopy : Category::kTensorCopy};
}

// [to], value, [barrier]
Decoded decode_remote_store(Decoder& decoder) {
  take_semantics(decoder);
  decoder.take_one_of({"v2", "v4"});
  const std::optional<Space> space = decoder.take_space();
  const ptx::Type type = decoder.type();
  const AddressOperand to = decoder.address(decoder.operand(0), space);
  const std::vector<Slot> values = decoder.sources(decoder.operand(1), type);
  const AddressOperand barrier = decoder.address(decoder.operand(2), space);
  const uint32_t width = ptx::size_of(type);
  isa::AtomicFunction reduction = nullptr;
  if (decoder.instruction().opcode != "st") {
    take_reduction(decoder);
    const auto operation = isa::decode_atomic(decoder.instruction());
    if (!operation) throw Undecodable{};
    reduction = operation->in_shared;
  }
  if (!decoder.take("mbarrier::complete_tx::bytes") || width < 4 || width > 8 ||
      width * values.size() > kPieceBytes) {
    throw Undecodable{};
  }
  Box box = Box::plain(0, width * values.size(), type);
  box.alignment = box.bytes();
  const auto store = [=](Warp& warp, LaneMask lanes) {
    for (const unsigned lane : EachBit(lanes)) {
      std::array<std::byte, kPieceBytes> bytes{};
      for (size_t i = 0; i < values.size(); ++i) {
        const uint64_t value = warp.registers.get(values[i], lane);
        std::memcpy(&bytes[i * width], &value, width);
      }
      warp.block.steps += kStepsPerCopy;
      const Operation write = warp.grid.copies++;
      const Address destination = address_for(warp, to, lane);
      const Address signalled =
          barrier_beside(warp, lane, destination, address_for(warp, barrier, lane));
      BulkTransfer transfer(warp, lane, box, Engine::kRemoteStore);
      transfer.fill(std::span(bytes).first(box.bytes()));
      transfer.write_shared(destination, write, reduction);
      count_at_barrier(warp, lane, signalled, write, box.bytes(), Engine::kRemoteStore);
    }
  };
  return {behaviour_from(store), 16};
}

}  // namespace warpschool::machine
