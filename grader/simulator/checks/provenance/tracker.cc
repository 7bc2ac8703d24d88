#include "simulator/checks/provenance/tracker.h"

#include <algorithm>

namespace warpschool::provenance {
namespace {

using Kind = Rule::Kind;
using machine::EachBit;
using machine::LaneMask;
using machine::Slot;
using machine::Step;

}  // namespace

void Tracker::clear(bool is_on) {
  record_ = {.is_complete = is_on};
  memory_.clear();
}

const Store* Tracker::last_store(machine::Address element, std::span<const std::byte> bytes) {
  const StoreId store = record_.is_complete ? memory_.last_store(element, bytes) : 0;
  return store == 0 ? nullptr : &record_.stores[store];
}

void Tracker::on_launch_begin(const machine::LaunchContext& launch) {
  const machine::Program& program = *(program_ = &launch.program);
  memory_.begin_launch(launch.request.grid, launch.request.block);
  for (auto& [warp, tags] : registers_) tags.reset(program);
  rules_.assign(program.instructions.size(), std::nullopt);
  loaded_by_.assign(program.taint_count, nullptr);
  for (size_t pc = 0; pc < program.instructions.size(); ++pc) {
    const ptx::Instruction& source = *program.instructions[pc].source;
    if (source.opcode != "ld" || source.space() == ptx::Space::kParam) continue;
    for (const Slot result : program.operands[pc].results)
      loaded_by_[result.taint] = &program.instructions[pc];
  }
}

const Rule& Tracker::rule_at(const machine::Instruction& instruction) {
  std::optional<Rule>& rule = rules_[&instruction - program_->instructions.data()];
  return rule ? *rule : rule.emplace(rule_of(*program_, instruction));
}

RegisterTags& Tracker::tags_at(const machine::Place& place) {
  const auto [entry, is_new] = registers_.try_emplace({place.residence, place.warp});
  if (is_new) entry->second.reset(*program_);
  return entry->second;
}

void Tracker::note_condition(Slot slot, LaneMask lanes) {
  for (const unsigned lane : EachBit(tags_->tagged(slot) & lanes)) {
    const ValueId value = value_in(std::ranges::max(tags_->get(slot, lane)));
    if (record_.conditions.empty() || record_.conditions.back() != value)
      record_.conditions.push_back(value);
  }
}

void Tracker::on_step(const Step& step) {
  const machine::Instruction& instruction = *step.place.instruction;
  rule_ = rule_at(instruction);
  rule_.line.number = program_->sites[step.place.site].line;
  if (rule_.kind == Kind::kUnfollowed) record_.is_complete = false;
  if (!record_.is_complete) return;
  tags_ = &tags_at(step.place);
  if (instruction.guarded) note_condition(instruction.guard, step.running);
  for (const Slot address : step.operands.addresses) note_condition(address, step.lanes);

  tagged_ = 0;
  for (const Slot source : step.operands.sources) tagged_ |= tags_->tagged(source) & step.lanes;
  sources_.clear();
  if (tagged_ != 0 || rule_.kind == Kind::kAtomic) {
    for (const Slot source : step.operands.sources) sources_.push_back(step.registers.get(source));
  }
  if (!step.operands.addresses.empty()) prepare_cargo(step);
}

void Tracker::on_step_end(const Step& step) {
  if (!record_.is_complete || step.lanes == 0) return;
  const std::vector<Slot>& results = step.operands.results;
  const Flow flow{step, rule_, sources_, *tags_, {record_, rule_.line}};
  if (rule_.kind == Kind::kLoad && !step.operands.addresses.empty()) return finish_load(step);
  if (rule_.kind == Kind::kLoadMatrices) return finish_matrix_load(step);
  if (rule_.kind == Kind::kAtomic) {
    for (const AtomicPart& part : atomic_parts_) finish_atomic(flow, part);
    return;
  }
  if (results.empty()) return;
  if (tagged_ != 0 && rule_.kind == Kind::kShuffle) return finish_shuffle(step);
  if (tagged_ != 0 && rule_.kind == Kind::kMultiplyMatrices) return follow_matrix_product(flow);
  if (tagged_ != 0 && rule_.kind == Kind::kAcrossLanes) {
    for (const Slot source : step.operands.sources) note_condition(source, step.lanes);
    const Tags unknown = tags_of(flow.calculator.unknown(), 4);
    for (const unsigned lane : EachBit(step.lanes)) tags_->set(results.front(), lane, unknown);
    return;
  }
  for (const unsigned lane : EachBit(tagged_)) follow_lane(flow, lane);
  for (const Slot result : results) tags_->clear(result, step.lanes & ~tagged_);
  if (rule_.kind == Kind::kMove || rule_.kind == Kind::kSelect) tag_fillers(step);
}

// `live ? data[i] : other` compiles to a move of `other` into the register that the load writes, or
// to a choice between the two.
void Tracker::tag_fillers(const Step& step) {
  const Slot result = step.operands.results.front();
  const machine::Instruction* load = loaded_by_[result.taint];
  for (size_t side = 0; side < 2 && rule_.kind == Kind::kSelect && load == nullptr; ++side)
    load = loaded_by_[step.operands.sources[side].taint];
  if (load == nullptr) return;
  const Rule& rule = rule_at(*load);
  ValueId filler = 0;
  for (const unsigned lane : EachBit(step.lanes & ~tags_->tagged(result))) {
    const double number = number_of(step.registers.get(result, lane), rule.result_type);
    if (filler == 0 || record_.values[filler].number != number)
      filler = record_.add({number, {}, 0, rule.line, Operation::kFiller, rule.result_type, true});
    tags_->set(result, lane, tags_of(filler, ptx::size_of(rule.result_type)));
  }
}

void Tracker::finish_shuffle(const Step& step) {
  // Its sources are bound in this order: the mask, the value, the lane and the limits.
  const Slot offer = step.operands.sources[1];
  note_condition(step.operands.sources[2], step.lanes);
  std::array<Tags, machine::kWarpSize> offers;
  for (unsigned lane = 0; lane < machine::kWarpSize; ++lane) offers[lane] = tags_->get(offer, lane);
  for (const unsigned lane : EachBit(step.lanes))
    tags_->set(step.operands.results.front(), lane, offers[shuffled_[lane]]);
}

void Tracker::on_local_copy(const machine::Place& place, unsigned lane, machine::Address to,
                            machine::Address from, uint32_t size) {
  if (record_.is_complete) memory_.copy_local(place, lane, to, from, size);
}

}  // namespace warpschool::provenance
