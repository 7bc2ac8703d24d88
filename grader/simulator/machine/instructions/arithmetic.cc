#include <algorithm>

#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/taint_rules.h"
#include "simulator/machine/special_registers.h"

namespace warpschool::machine {
namespace {

// An operation with its operands in their slots. The common sizes use arrays, for their loops to be
// unrolled.
template <typename Destinations, typename Sources>
struct Bound {
  isa::LaneFunction function;
  uint64_t mode;
  Destinations destinations;
  Sources sources;
  TaintRule rule;

  [[gnu::always_inline]] void operator()(Warp& warp, LaneMask lanes) const {
    Registers& registers = warp.registers;
    std::array<void*, isa::kMaxOperands> operands;
    size_t count = 0;
    LaneMask undefined = 0;
    for (const Slot& slot : destinations) operands[count++] = registers.data(slot);
    for (const Slot& slot : sources) {
      operands[count++] = registers.data(slot);
      undefined |= registers.taint(slot).lanes;
    }
    if ((undefined & lanes) == 0) [[likely]] {
      for (const Slot& slot : destinations) registers.define(slot, lanes);
    } else {
      propagate_taint(warp, rule, destinations, sources, lanes);
    }
    function(operands.data(), lanes, mode);
  }
};

using AnyBound = Bound<std::vector<Slot>, std::vector<Slot>>;

template <size_t kSources>
std::unique_ptr<const Behaviour> with_fixed_size(const AnyBound& bound) {
  Bound<std::array<Slot, 1>, std::array<Slot, kSources>> fixed{
      bound.function, bound.mode, {bound.destinations.front()}, {}, bound.rule};
  std::ranges::copy(bound.sources, fixed.sources.begin());
  return behaviour_from(fixed);
}

std::unique_ptr<const Behaviour> lanewise(AnyBound bound) {
  if (bound.destinations.size() == 1) {
    if (bound.sources.size() == 1) return with_fixed_size<1>(bound);
    if (bound.sources.size() == 2) return with_fixed_size<2>(bound);
    if (bound.sources.size() == 3) return with_fixed_size<3>(bound);
  }
  return behaviour_from(std::move(bound));
}

AnyBound bind(Decoder& decoder, const isa::Operation& operation) {
  AnyBound bound{operation.function,
                 operation.mode,
                 {},
                 {},
                 taint_rule_of(decoder.instruction(), operation.dataflow)};
  for (const isa::OperandUse& use : operation.destinations) {
    bound.destinations.push_back(decoder.destination(use.operand, use.storage));
  }
  for (const isa::OperandUse& use : operation.sources) {
    bound.sources.push_back(decoder.source(use.operand, use.storage));
    if (bound.sources.back().storage != use.storage) throw Undecodable{};
  }
  return bound;
}

bool reads_clock(const isa::OperandUse& use) {
  if (use.operand.kind != ptx::Operand::Kind::kSpecial) return false;
  const auto id = find_special_register(use.operand.name);
  return id && lifetime_of(*id) == Lifetime::kInstant;
}

// Those that are computed lane by lane with no help from the host's vector unit cost more.
uint16_t steps_of(const ptx::Instruction& instruction) {
  constexpr auto kSlow = std::to_array<std::string_view>(
      {"div", "rem", "sqrt", "rsqrt", "rcp", "sin", "cos", "ex2", "lg2", "tanh"});
  constexpr auto kSlowModifiers =
      std::to_array<std::string_view>({"f16", "f16x2", "bf16", "bf16x2", "rz", "rm", "rp"});
  const auto has = [&](std::string_view modifier) { return instruction.has(modifier); };
  const bool slow = std::ranges::find(kSlow, instruction.opcode) != kSlow.end() ||
                    std::ranges::any_of(kSlowModifiers, has);
  return slow ? 8 : 1;
}

}  // namespace

Decoded decode_arithmetic(Decoder& decoder) {
  const auto operation = isa::decode_operation(decoder.instruction());
  if (!operation) throw Undecodable{};
  decoder.take_all([](std::string_view) { return true; });  // The operation has taken them.
  AnyBound bound = bind(decoder, *operation);

  if (operation->dataflow == isa::Dataflow::kCollective) {
    const bool multiplies = decoder.instruction().opcode != "movmatrix";
    const auto steps = static_cast<uint16_t>(64 + std::min(operation->flops_per_lane, 1024U) * 2);
    return {whole_warp_behaviour(std::move(bound)), steps,
            multiplies ? Category::kMma : Category::kOther, operation->flops_per_lane};
  }
  if (std::ranges::any_of(operation->sources, reads_clock)) {
    return {behaviour_from([bound](Warp& warp, LaneMask lanes) {
              set_special_registers(warp, Lifetime::kInstant);
              bound(warp, lanes);
            }),
            4};
  }
  return {lanewise(std::move(bound)), steps_of(decoder.instruction()), Category::kOther,
          operation->flops_per_lane, true};
}

}  // namespace warpschool::machine
