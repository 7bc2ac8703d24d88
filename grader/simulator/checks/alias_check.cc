#include "simulator/checks/alias_check.h"

#include <set>
#include <utility>

#include "simulator/machine/loaded_module.h"
#include "simulator/machine/names.h"
#include "simulator/machine/word.h"

namespace warpschool::checks {
namespace {

using machine::kWordSize;
using Names = std::set<const ptx::Variable*>;

// `registers` has the arrays that each register may point into.
void add_names(const ptx::Module& code, const std::vector<Names>& registers,
               const ptx::Operand& operand, Names& names) {
  using Kind = ptx::Operand::Kind;
  if (operand.kind == Kind::kReg) {
    names.insert(registers[operand.index].begin(), registers[operand.index].end());
  } else if (operand.kind == Kind::kSymbol &&
             operand.symbol.kind == ptx::Symbol::Kind::kModuleVariable) {
    const ptx::Variable& variable = code.variables[operand.symbol.index];
    if (variable.is_extern && variable.space == ptx::Space::kShared) names.insert(&variable);
  }
  for (const ptx::Operand& part : operand.elements) add_names(code, registers, part, names);
}

std::vector<Names> names_in_registers(const ptx::Module& code, const ptx::Function& function) {
  static const std::set<std::string_view> kPassOn{"mov", "cvt", "cvta", "add",
                                                  "sub", "mad", "selp"};
  std::vector<Names> registers(function.registers.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (const ptx::Instruction& instruction : function.instructions) {
      const std::vector<ptx::Operand>& operands = instruction.operands;
      if (!kPassOn.contains(instruction.opcode) || operands.empty() ||
          operands[0].kind != ptx::Operand::Kind::kReg) {
        continue;
      }
      Names names;
      for (const ptx::Operand& operand : operands) add_names(code, registers, operand, names);
      grew |= names != registers[operands[0].index];
      registers[operands[0].index] = std::move(names);
    }
  }
  return registers;
}

}  // namespace

void AliasCheck::on_launch_begin(const machine::LaunchContext& launch) {
  Check::on_launch_begin(launch);
  const ptx::Module& code = launch.program.module->code();
  memories_.clear();
  names_.assign(launch.program.instructions.size(), nullptr);
  for (const machine::Routine& routine : launch.program.routines) {
    const std::vector<Names> registers = names_in_registers(code, *routine.source);
    uint32_t pc = routine.entry;
    for (const ptx::Instruction& instruction : routine.source->instructions) {
      Names names;
      for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind == ptx::Operand::Kind::kAddress)
          add_names(code, registers, operand, names);
      }
      names_[pc++] = names.size() == 1 ? *names.begin() : nullptr;
    }
  }
}

void AliasCheck::on_access(const machine::MemoryAccess& access) {
  const machine::Region& region = access.region;
  const machine::Place& place = access.place;
  if (!region.variable || !region.variable->is_dynamic || region.rank != place.rank) return;
  if (place.residence >= memories_.size()) memories_.resize(place.residence + 1);
  Memory& memory = memories_[place.residence];
  if (std::exchange(memory.block, place.block_index) != place.block_index)
    memory.words.assign(region.size / kWordSize + 1, {});

  const Name name = names_[place.instruction - launch().program.instructions.data()];
  const machine::AccessKind kind = access.style.kind;
  for (const unsigned lane : machine::EachBit(access.lanes)) {
    const uint64_t offset = access.addresses[lane] - region.base;
    for (uint64_t at = offset; at < offset + access.style.width; at += kWordSize) {
      Word& word = memory.words[at / kWordSize];
      if (kind != machine::AccessKind::kStore && name && word.last && name == word.before)
        warn(place, lane, word);
      if (kind == machine::AccessKind::kLoad) continue;
      if (name != word.last) word = {name, word.last, place.site, word.site};
      word.site = place.site;
    }
  }
}

void AliasCheck::warn(const machine::Place& place, unsigned lane, const Word& word) {
  warnings_.add(word.site, place, machine::lane_bit(lane), [&] {
    const std::vector<machine::SourceLine>& sites = launch().program.sites;
    machine::Place store = place;
    store.site = word.site;
    Finding finding = finding_at(launch(), FindingKind::kRace, store, machine::lane_bit(lane));
    finding.severity = results::Severity::kWarning;
    finding.buffer = machine::variable_name_of(word.last->name);
    finding.other_line = sites[word.site_before].line;
    const std::string other = machine::variable_name_of(word.before->name);
    finding.message = say<"alias(array, other)">(finding.buffer, other);
    finding.notes = {say<"alias.load(other, line)">(other, sites[place.site].line)};
    return finding;
  });
}

void AliasCheck::on_launch_end(std::span<const machine::Tally> /*tallies*/) {
  report(Stage::kRace, warnings_.take());
}

}  // namespace warpschool::checks
