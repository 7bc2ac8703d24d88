#include "simulator/checks/value_trail.h"

#include <algorithm>

#include "simulator/machine/loaded_module.h"
#include "simulator/machine/registers.h"

namespace warpschool::checks {
namespace {

using RuleKind = provenance::Rule::Kind;
using machine::LaneMask;
using machine::Slot;

unsigned owner_of(machine::Address address, const machine::Place& place, unsigned lane) {
  const bool is_local = machine::space_of(address) == machine::Space::kLocal;
  return is_local ? place.warp * machine::kWarpSize + lane : 0;
}

bool is_followed(RuleKind kind) {
  return kind == RuleKind::kCompute || kind == RuleKind::kCompare || kind == RuleKind::kMove ||
         kind == RuleKind::kMoveBytes || kind == RuleKind::kSelect || kind == RuleKind::kShuffle ||
         kind == RuleKind::kLoad || kind == RuleKind::kStore;
}

// Such as printf, whose reads no event tells of.
bool calls_builtin(const machine::Program& program, const ptx::Instruction& instruction) {
  const auto is_builtin = [&](const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::kSymbol &&
           operand.symbol.kind == ptx::Symbol::Kind::kFunction &&
           !program.module->code().functions[operand.symbol.index].is_defined;
  };
  return instruction.opcode == "call" && std::ranges::any_of(instruction.operands, is_builtin);
}

}  // namespace

void ValueTrail::on_launch_begin(const machine::LaunchContext& launch) {
  program_ = &launch.program;
  kinds_.assign(program_->instructions.size(), std::nullopt);
  registers_.assign(size_t{machine::kMaxWarps} * program_->taint_count, 0);
  bytes_.clear();
  holders_ = {};
  choices_.clear();
  choosing_ = {};
}

LaneMask& ValueTrail::marks(const machine::Place& place, Slot slot) {
  return registers_[size_t{place.warp} * program_->taint_count + slot.taint];
}

LaneMask ValueTrail::doubted(const machine::Place& place, Slot slot) const {
  return doubts_ ? doubts_->registers_[size_t{place.warp} * program_->taint_count + slot.taint] : 0;
}

LaneMask ValueTrail::marks_of_sources(const machine::Step& step) {
  const std::vector<Slot>& sources = step.operands.sources;
  if (kind_ == RuleKind::kSelect) {
    const LaneMask first = step.registers.mask(sources[2]);
    const LaneMask either = doubted(step.place, sources[2]);
    return (marks(step.place, sources[0]) & (first | either)) |
           (marks(step.place, sources[1]) & (~first | either)) | marks(step.place, sources[2]);
  }
  LaneMask lanes = 0;
  for (const Slot source : sources) lanes |= marks(step.place, source);
  return lanes;
}

bool ValueTrail::begins_choice(const machine::Place& place, LaneMask lanes) {
  const auto pc = static_cast<uint32_t>(place.instruction - program_->instructions.data());
  const auto [known, is_new] = choices_.try_emplace(pc);
  std::optional<Choice>& choice = known->second;
  if (is_new) choice = choice_at(*program_, pc);
  if (choice) choosing_[place.warp][&*choice] |= lanes;
  return choice.has_value();
}

// Whatever either way sets depends on the value that chose between them.
void ValueTrail::end_choices(const machine::Step& step) {
  for (auto& [choice, lanes] : choosing_[step.place.warp]) {
    if (step.place.instruction != &program_->instructions[choice->join]) continue;
    for (const Slot result : choice->results) {
      if (result.taint >= Slot::kFirstTaint) marks(step.place, result) |= lanes & step.running;
    }
    lanes &= ~step.running;
  }
}

void ValueTrail::on_step(const machine::Step& step) {
  const machine::Instruction& instruction = *step.place.instruction;
  std::optional<RuleKind>& kind = kinds_[&instruction - program_->instructions.data()];
  if (!kind) kind = provenance::rule_of(*program_, instruction).kind;
  kind_ = *kind;
  end_choices(step);

  addresses_ = 0;
  for (const Slot address : step.operands.addresses)
    addresses_ |= marks(step.place, address) & step.lanes;
  values_ = (marks_of_sources(step) | marks_step(step)) & step.lanes;
  LaneMask deciding = 0;
  if (instruction.guarded) {
    deciding = marks(step.place, instruction.guard) |
               (doubted(step.place, instruction.guard) & holders_[step.place.warp]);
  }
  deciding &= step.running;
  const bool decides = deciding != 0 && !begins_choice(step.place, deciding);
  const bool has_no_result = step.operands.results.empty() && kind_ != RuleKind::kStore;
  has_mattered_ |= decides || addresses_ != 0 || (values_ != 0 && has_no_result) ||
                   (!bytes_.empty() && calls_builtin(*program_, *instruction.source));
}

void ValueTrail::on_access(const machine::MemoryAccess& access) {
  const bool stores = access.style.kind == machine::AccessKind::kStore;
  if (stores && access.region.space == machine::Space::kGlobal) {
    has_mattered_ |= (values_ & access.lanes) != 0;
    return;
  }
  if (!stores) values_ |= marks_load(access);
  if (bytes_.empty() && values_ == 0) return;
  for (const unsigned lane : machine::EachBit(access.lanes)) {
    const machine::Address address = access.addresses[lane];
    for (uint32_t offset = 0; offset < access.style.width; ++offset) {
      const Byte byte{address + offset, owner_of(address, access.place, lane)};
      if (stores) {
        mark(byte, machine::has_lane(values_, lane));
      } else if (bytes_.contains(byte)) {
        values_ |= machine::lane_bit(lane);
      }
    }
  }
}

void ValueTrail::on_step_end(const machine::Step& step) {
  has_mattered_ |= values_ != 0 && !is_followed(kind_);
  if (kind_ == RuleKind::kShuffle) {
    // Its sources are bound in this order: the mask, the value, the lane and the limits.
    const LaneMask offers = marks(step.place, step.operands.sources[1]);
    has_mattered_ |= (marks(step.place, step.operands.sources[2]) & step.lanes) != 0;
    values_ = machine::lanes_where(
        step.lanes, [&](unsigned lane) { return machine::has_lane(offers, shuffled_[lane]); });
  }
  holders_[step.place.warp] |= values_;
  for (const Slot result : step.operands.results) {
    LaneMask& lanes = marks(step.place, result);
    if (result.taint >= Slot::kFirstTaint) lanes = (lanes & ~step.lanes) | values_;
  }
}

void ValueTrail::on_local_copy(const machine::Place& place, unsigned lane, machine::Address to,
                               machine::Address from, uint32_t size) {
  for (uint32_t offset = 0; offset < size && !bytes_.empty(); ++offset) {
    mark({to + offset, owner_of(to, place, lane)},
         bytes_.contains({from + offset, owner_of(from, place, lane)}));
  }
}

void ValueTrail::mark(Byte byte, bool is_marked) {
  if (is_marked) {
    bytes_.insert(byte);
  } else {
    bytes_.erase(byte);
  }
}

}  // namespace warpschool::checks
