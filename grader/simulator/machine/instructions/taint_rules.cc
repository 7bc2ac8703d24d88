#include "simulator/machine/instructions/taint_rules.h"

#include <algorithm>
#include "simulator/machine/instructions/wgmma.h"

namespace warpschool::machine {
namespace {

// Of two origins, the more telling is a certain one, and then one that has a site.
Taint either(Taint first, Taint second) {
  // One origin stands for all lanes, and those that are wholly undefined must not be forgiven.
  if (first.lanes != 0 && second.lanes != 0 && first.origin.partly_of != second.origin.partly_of)
    return first.origin.partly_of < second.origin.partly_of ? first : second;
  const auto weight = [](Taint taint) {
    return taint.lanes == 0 ? 0 : 1 + 2 * taint.origin.certain + (taint.origin.site != kNoSite);
  };
  return {first.lanes | second.lanes,
          weight(second) > weight(first) ? second.origin : first.origin};
}

Taint any_of(const Registers& registers, std::span<const Slot> sources, LaneMask lanes) {
  Taint taint;
  for (const Slot source : sources) taint = either(taint, registers.taint(source, lanes));
  return taint;
}

Taint all_of(const Registers& registers, std::span<const Slot> sources, LaneMask lanes) {
  for (const Slot source : sources) lanes &= registers.taint(source).lanes;
  return any_of(registers, sources, lanes);
}

Taint computed(Taint taint, Site site) {
  taint.origin.certain = true;
  if (taint.origin.site == kNoSite) taint.origin.site = site;
  return taint;
}

// Leaves out the lanes in which a defined source has the value that decides the result.
Taint unless_decided(const Registers& registers, std::span<const Slot> sources, LaneMask lanes,
                     uint64_t decisive) {
  Taint taint = any_of(registers, sources, lanes);
  for (const Slot source : sources) {
    taint.lanes &= ~lanes_where(taint.lanes & ~registers.taint(source).lanes, [&](unsigned lane) {
      return registers.get(source, lane) == decisive;
    });
  }
  return taint;
}

Taint selected(const Registers& registers, std::span<const Slot> sources, LaneMask lanes,
               Site site) {
  const LaneMask first = registers.mask(sources[2]);
  const Taint chosen = either(registers.taint(sources[0], lanes & first),
                              registers.taint(sources[1], lanes & ~first));
  return either(chosen, computed(registers.taint(sources[2], lanes), site));
}

// Spare rows and columns may be undefined, so only a factor that is undefined from its corner on,
// or an accumulator, spoils a result.
void propagate_through_matrices(Warp& warp, std::span<const Slot> destinations,
                                std::span<const Slot> sources) {
  Registers& registers = warp.registers;
  if (sources.size() <= destinations.size()) {
    for (const Slot destination : destinations) registers.define(destination, kAllLanes);
    return;
  }
  const auto factors = sources.first(sources.size() - destinations.size());
  const auto accumulators = sources.last(destinations.size());
  Taint spoilt = registers.taint(factors.front(), lane_bit(0));
  if (registers.taint(factors.back()).lanes == kAllLanes) spoilt = registers.taint(factors.back());
  spoilt.lanes = spoilt.lanes != 0 && spoilt.origin.partly_of == 0 ? kAllLanes : 0;
  for (size_t i = 0; i < destinations.size(); ++i) {
    const Taint taint = either(spoilt, registers.taint(accumulators[i]));
    registers.set_taint(destinations[i], kAllLanes, computed(taint, warp.place.site));
  }
}

Taint result_of(const Warp& warp, TaintRule rule, std::span<const Slot> sources, LaneMask lanes) {
  const Registers& registers = warp.registers;
  switch (rule) {
    case TaintRule::kMoveBits:
      return any_of(registers, sources, lanes);
    case TaintRule::kMerge:
      return all_of(registers, sources.first(2), lanes);
    case TaintRule::kPack:
      return all_of(registers, sources, lanes);
    case TaintRule::kSelect:
      return selected(registers, sources, lanes, warp.place.site);
    case TaintRule::kAnd:
      return unless_decided(registers, sources, lanes, 0);
    case TaintRule::kMultiply:
      return computed(unless_decided(registers, sources, lanes, 0), warp.place.site);
    case TaintRule::kOr:
      return unless_decided(registers, sources, lanes, 1);
    default:
      return computed(any_of(registers, sources, lanes), warp.place.site);
  }
}

// Whether the instruction takes each source as one value, and so cannot pick bytes out of it.
bool takes_whole_values(const Warp& warp, TaintRule rule, std::span<const Slot> sources,
                        LaneMask lanes) {
  const ptx::Instruction& instruction = *warp.place.instruction->source;
  const std::string& opcode = instruction.opcode;
  if (rule == TaintRule::kCopyEach || rule == TaintRule::kSelect) return true;
  if (instruction.text.ends_with("x2")) return false;
  if (opcode == "shl") return warp.registers.get(sources[1], first_lane(lanes)) < 8;
  if (opcode == "cvt" && rule == TaintRule::kMoveBits) {
    const std::vector<ptx::Type> types = instruction.types();
    return ptx::size_of(types.front()) >= ptx::size_of(types.back()) &&
           ptx::size_of(types.back()) >= warp.registers.taint(sources[0]).origin.partly_of;
  }
  const bool is_simd = opcode.starts_with("dp") || opcode.starts_with('v');
  return (rule == TaintRule::kCompute || rule == TaintRule::kMultiply || instruction.has("pred")) &&
         !is_simd && opcode != "shf" && opcode != "lop3";
}

// The compiler copies accumulators about as it likes, so only a computation reads them.
bool computes_with_unfinished(Warp& warp, TaintRule rule, std::span<const Slot> sources,
                              LaneMask lanes) {
  if (rule == TaintRule::kCopyEach || rule == TaintRule::kMoveBits || rule == TaintRule::kPack ||
      rule == TaintRule::kSelect) {
    return false;
  }
  return std::ranges::any_of(sources, [&](Slot source) {
    const Taint taint = warp.registers.taint(source, lanes);
    const bool unfinished = taint.lanes != 0 && taint.origin.source == Origin::Source::kWgmma;
    if (unfinished) read_in_flight(warp, taint);
    return unfinished;
  });
}

}  // namespace

TaintRule taint_rule_of(const ptx::Instruction& instruction, isa::Dataflow dataflow) {
  if (dataflow == isa::Dataflow::kCopy) return TaintRule::kCopyEach;
  if (dataflow == isa::Dataflow::kSelect) return TaintRule::kSelect;
  if (dataflow == isa::Dataflow::kPack) return TaintRule::kPack;
  if (dataflow == isa::Dataflow::kUnpack) return TaintRule::kMoveBits;
  if (dataflow == isa::Dataflow::kCollective) return TaintRule::kMatrix;

  const std::string& opcode = instruction.opcode;
  if (std::ranges::any_of(instruction.types(), ptx::is_float)) return TaintRule::kCompute;
  if (opcode == "and") return TaintRule::kAnd;
  if (opcode == "mul") return TaintRule::kMultiply;
  if (opcode == "or") return instruction.has("pred") ? TaintRule::kOr : TaintRule::kMerge;
  if (opcode == "prmt" || opcode == "bfi") return TaintRule::kMerge;
  const bool moves_bits = opcode == "cvt" || opcode == "shl" || opcode == "shr" || opcode == "bfe";
  return moves_bits ? TaintRule::kMoveBits : TaintRule::kCompute;
}

void propagate_taint(Warp& warp, TaintRule rule, std::span<const Slot> destinations,
                     std::span<const Slot> sources, LaneMask lanes) {
  Registers& registers = warp.registers;
  if (computes_with_unfinished(warp, rule, sources, lanes)) {
    for (const Slot destination : destinations) registers.define(destination, lanes);
  } else if (rule == TaintRule::kMatrix) {
    propagate_through_matrices(warp, destinations, sources);
  } else if (rule == TaintRule::kCopyEach) {
    for (size_t i = 0; i < destinations.size(); ++i) {
      registers.set_taint(destinations[i], lanes, registers.taint(sources[i]));
    }
  } else {
    Taint taint = result_of(warp, rule, sources, lanes);
    if (taint.lanes != 0 && taint.origin.partly_of != 0) {
      if (!takes_whole_values(warp, rule, sources, lanes)) taint.lanes = 0;
      if (warp.place.instruction->source->opcode == "shl") taint.origin.certain = true;
    }
    for (const Slot destination : destinations) registers.set_taint(destination, lanes, taint);
  }
}

}  // namespace warpschool::machine
