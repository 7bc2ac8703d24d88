#include "simulator/machine/instructions/vector_atomics.h"

#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/ordering.h"
#include "simulator/machine/transfer.h"

namespace warpschool::machine {
namespace {

constexpr uint32_t kMostBytes = 16;
constexpr uint32_t kMostElements = 8;
constexpr uint16_t kStepsPerElement = 32;

// Returns what the element held.
uint64_t update(const Region& region, uint64_t offset, uint32_t size, isa::AtomicFunction function,
                uint64_t operand) {
  uint64_t old = 0;
  std::memcpy(&old, region.bytes + offset, size);
  const uint64_t next = function(old, operand, 0);
  std::memcpy(region.bytes + offset, &next, size);
  std::fill_n(region.states + offset, size, ByteState::kKernel);
  return old;
}

}  // namespace

Decoded decode_vector_atomic(Decoder& decoder, isa::AtomicOperation operation) {
  const std::optional<Scope> release = take_semantics(decoder).release;
  decoder.take_one_of({"add", "min", "max"});
  decoder.take("noftz");
  size_t next = 0;
  const std::vector<Slot> results = decoder.instruction().opcode == "atom"
                                        ? decoder.destinations(decoder.operand(next++))
                                        : std::vector<Slot>();
  const AddressOperand address = decoder.address(decoder.operand(next++), decoder.take_space());
  const std::vector<Slot> values = decoder.sources(decoder.operand(next), operation.type);
  const uint32_t size = ptx::size_of(operation.type);
  const AccessStyle style{AccessKind::kAtomic, Strength::kAtomic, Traffic::kOrdinary,
                          operation.type, static_cast<uint32_t>(size * values.size())};
  if (!ptx::is_float(operation.type) || style.width > kMostBytes || results.size() > values.size())
    throw Undecodable{};

  const auto execute = [=](Warp& warp, LaneMask lanes) {
    if (release) warp.grid.notify(&Observer::on_fence, warp.place, lanes, *release);
    for (const Slot value : values) warp.use(value, lanes, Use::kAtomic);
    std::array<Lanes64, kMostElements> found{};
    const Request request = request_for(warp, address, lanes);
    Parts parts(warp, style, request);
    while (const MemoryAccess* part = parts.next()) {
      for (uint32_t i = 0; i < values.size(); ++i) {
        const Taint old = taint_of_element(warp, *part, i * size, size);
        if (old.lanes != 0) warp.use(old, Use::kAtomic);
        for (const unsigned lane : EachBit(part->lanes)) {
          const uint64_t offset = part->region.offset_of(part->addresses[lane], lane);
          found[i][lane] = update(part->region, offset + uint64_t{i} * size, size,
                                  operation.in_global, warp.registers.get(values[i], lane));
        }
      }
      warp.changed_memory = true;
    }
    for (size_t i = 0; i < results.size(); ++i) {
      warp.registers.set(results[i], lanes, found[i]);
      warp.registers.set_taint(results[i], lanes, {});
    }
  };
  return {behaviour_from(execute), static_cast<uint16_t>(kStepsPerElement * values.size())};
}

}  // namespace warpschool::machine
