#include <algorithm>
#include <cstring>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/ordering.h"
#include "simulator/machine/transfer.h"

namespace warpschool::machine {
namespace {

constexpr size_t kMaxElements = 8;

AccessStyle style_of(const Decoder& decoder, AccessKind kind, size_t elements) {
  const ptx::Type type = decoder.type();
  const auto width = static_cast<uint32_t>(ptx::size_of(type) * elements);
  if (elements > kMaxElements || !std::has_single_bit(width) || width > kMaxAccessWidth ||
      type == ptx::Type::b128 || type == ptx::Type::pred) {
    throw Undecodable{};
  }
  const bool is_argument = decoder.instruction().space() == Space::kParam;
  return {kind, strength_of(decoder), is_argument ? Traffic::kImplied : Traffic::kOrdinary, type,
          width};
}

uint16_t steps_of(const AccessStyle& style) { return 8 + style.width; }

bool is_atomic_extreme(const Decoder& decoder, const ptx::Instruction& instruction) {
  if (instruction.opcode == "atom") return instruction.has("min") || instruction.has("max");
  return instruction.opcode == "call" &&
         std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
           if (operand.symbol.kind != ptx::Symbol::Kind::kFunction) return false;
           const std::string& name = decoder.module().code().functions[operand.symbol.index].name;
           return name.find("atomicMin") != std::string::npos ||
                  name.find("atomicMax") != std::string::npos;
         });
}

bool reads_register(const ptx::Instruction& instruction, const ptx::Operand& wanted) {
  return std::ranges::any_of(instruction.operands, [&](const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::kReg && operand.index == wanted.index;
  });
}

// Whether the value is compared at once, and an atomic minimum or maximum follows.
bool screens_an_atomic(const Decoder& decoder) {
  constexpr uint32_t kComparisonReach = 3;
  constexpr uint32_t kAtomicReach = 32;
  bool compared = false;
  for (uint32_t distance = 1; distance <= (compared ? kAtomicReach : kComparisonReach);
       ++distance) {
    const ptx::Instruction* next = decoder.instruction_ahead(distance);
    if (!next || next->opcode == "bar" || next->opcode == "barrier") break;
    if (compared && is_atomic_extreme(decoder, *next)) return true;
    compared |= next->opcode == "setp" && reads_register(*next, decoder.operand(0));
  }
  return false;
}

uint64_t extended(uint64_t bits, ptx::Type type) {
  const unsigned spare = 64 - 8 * ptx::size_of(type);
  return ptx::is_signed(type) ? static_cast<int64_t>(bits << spare) >> spare : bits;
}

Decoded load_of_kernel_parameter(std::vector<Slot> results, ptx::Type type, int64_t offset) {
  const size_t size = ptx::size_of(type);
  return {behaviour_from([=, results = std::move(results)](Warp& warp, LaneMask lanes) {
    const std::byte* bytes = &warp.grid.parameters[offset];
    for (const Slot result : results) {
      uint64_t bits = 0;
      std::memcpy(&bits, bytes, size);
      warp.registers.fill(result, lanes, extended(bits, type));
      bytes += size;
    }
  })};
}

}  // namespace

Decoded decode_load(Decoder& decoder) {
  const std::vector<Slot> results = decoder.destinations(decoder.operand(0));
  AccessStyle style = style_of(decoder, AccessKind::kLoad, results.size());
  const auto offset = decoder.kernel_parameter_offset(decoder.operand(1));
  if (offset && *offset + style.width <= decoder.kernel().parameter_bytes) {
    return load_of_kernel_parameter(results, style.type, *offset);
  }
  const AddressOperand address = decoder.address(decoder.operand(1), decoder.instruction().space());
  if (style.strength == Strength::kPlain && screens_an_atomic(decoder)) {
    style.strength = Strength::kScreening;
  }

  const auto load = [=](Warp& warp, LaneMask lanes) {
    LaneBytes data;
    std::array<Taint, kMaxElements> taints;
    load_lanes(warp, style, request_for(warp, address, lanes), data,
               std::span(taints).first(results.size()));
    for (uint32_t index = 0; index < results.size(); ++index) {
      unpack_element(warp.registers, results[index], lanes, data, style.width, style.type, index);
      warp.registers.set_taint(results[index], lanes, taints[index]);
    }
  };
  return {behaviour_from(load), steps_of(style)};
}

Decoded decode_store(Decoder& decoder) {
  if (decoder.has("async") || decoder.has("bulk")) throw Undecodable{};
  const std::vector<Slot> values = decoder.sources(decoder.operand(1), decoder.type());
  const AccessStyle style = style_of(decoder, AccessKind::kStore, values.size());
  const AddressOperand address = decoder.address(decoder.operand(0), decoder.instruction().space());
  const std::optional<Scope> release = release_of(decoder);
  const uint32_t element_size = ptx::size_of(style.type);

  const auto store = [=](Warp& warp, LaneMask lanes) {
    if (release) warp.grid.notify(&Observer::on_fence, warp.place, lanes, *release);
    LaneBytes data;
    std::array<Taint, kMaxElements> taints;
    for (uint32_t index = 0; index < values.size(); ++index) {
      pack_element(warp.registers, values[index], data, style.width, element_size, index);
      taints[index] = warp.registers.taint(values[index]);
    }
    store_lanes(warp, style, request_for(warp, address, lanes), data,
                std::span(taints).first(values.size()));
  };
  return {behaviour_from(store), steps_of(style)};
}

Decoded decode_cache_policy(Decoder& decoder) {
  const Slot policy = decoder.destination(decoder.operand(0));
  return {
      behaviour_from([=](Warp& warp, LaneMask lanes) { warp.registers.fill(policy, lanes, 0); })};
}

Decoded decode_hint(Decoder& /*decoder*/) {
  return {behaviour_from([](Warp& /*warp*/, LaneMask /*lanes*/) {})};
}

}  // namespace warpschool::machine
