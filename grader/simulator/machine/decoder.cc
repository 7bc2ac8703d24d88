#include "simulator/machine/decoder.h"

#include <algorithm>

#include "simulator/machine/address_space.h"
#include "simulator/machine/special_registers.h"

namespace warpschool::machine {
namespace {

using ptx::Operand;
using ptx::Symbol;

constexpr uint32_t kArgumentAlignment = 16;

// Anything larger overflows the stack just as well.
uint32_t capped(uint64_t size) { return std::min<uint64_t>(size, kPlotSize); }

void expect(bool condition) {
  if (!condition) throw Undecodable{};
}

}  // namespace

Decoder::Decoder(const LoadedModule& module, const KernelInfo& kernel, const Reach& reach,
                 Program& program, SlotAllocator& slots, uint32_t routine)
    : module_(module),
      kernel_(kernel),
      reach_(reach),
      program_(program),
      slots_(slots),
      routine_(program.routines[routine]),
      function_(*routine_.source),
      uses_(register_uses_of(function_)) {
  lay_out_registers();
  lay_out_frame();
}

// PTX has a new register for nearly every result. Temporary ones take turns in the same room, so
// that a block's registers stay in the host's nearest cache.
void Decoder::lay_out_registers() {
  std::multimap<uint32_t, uint32_t> by_first_use;
  for (uint32_t index = 0; index < uses_.size(); ++index)
    by_first_use.emplace(uses_[index].first, index);
  std::multimap<uint32_t, Slot> by_last_use;
  std::map<Storage, std::vector<Slot>> dead;
  routine_.registers.resize(uses_.size());
  for (const auto& [first_use, index] : by_first_use) {
    while (!by_last_use.empty() && by_last_use.begin()->first < first_use) {
      const Slot slot = by_last_use.extract(by_last_use.begin()).mapped();
      dead[slot.storage].push_back(slot);
    }
    const Storage storage = isa::storage_of(function_.registers[index].type);
    Slot& slot = routine_.registers[index];
    if (uses_[index].is_temporary && !dead[storage].empty()) {
      slot = slots_.new_register_over(dead[storage].back());
      dead[storage].pop_back();
    } else {
      slot = slots_.new_register(storage);
    }
    if (uses_[index].is_temporary) {
      by_last_use.emplace(uses_[index].last, slot);
    } else {
      program_.lasting_registers.push_back(slot);
    }
  }
}

void Decoder::lay_out_frame() {
  const auto add_argument = [&](const ptx::Variable& variable) {
    const ArgumentSpan span{routine_.argument_bytes, capped(variable.size)};
    routine_.argument_bytes = capped(round_up(span.offset + span.size, kArgumentAlignment));
    frame_distances_[&variable] = span.offset;
    return span;
  };
  if (!in_kernel()) {
    for (const auto& each : function_.parameters) routine_.parameters.push_back(add_argument(each));
    for (const auto& each : function_.results) routine_.results.push_back(add_argument(each));
  }
  for (const ptx::Variable& variable : function_.variables) {
    if (variable.space == Space::kParam) add_argument(variable);
    if (variable.space != Space::kLocal) continue;
    routine_.local_sizes.push_back(capped(variable.size));
    frame_distances_[&variable] = routine_.local_sizes.size() * kPlotSize;
  }
}

const Operand& Decoder::operand(size_t index) const {
  expect(index < operand_count());
  return instruction().operands[index];
}

ptx::Type Decoder::type() const {
  const auto types = instruction().types();
  expect(!types.empty());
  return types.back();
}

std::optional<Space> Decoder::take_space() {
  const std::initializer_list<std::string_view> names{"global", "local",        "const",
                                                      "shared", "shared::cta",  "shared::cluster",
                                                      "param",  "param::entry", "param::func"};
  const auto taken = take_one_of(names);
  return taken ? ptx::parse_space(std::data(names)[*taken]) : std::nullopt;
}

void Decoder::take_cache_hints() {
  take_one_of({"ca", "cg", "cs", "lu", "wb", "wt"});
  take_one_of({"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last",
               "L1::no_allocate"});
  for (const char* priority :  // createpolicy names two.
       {"L2::evict_normal", "L2::evict_unchanged", "L2::evict_first", "L2::evict_last"}) {
    take(priority);
  }
  take_one_of({"L2::64B", "L2::128B", "L2::256B"});
  take("L2::cache_hint");
}

bool Decoder::is_dropped(const Operand& result) const {
  return result.kind == Operand::Kind::kSink ||
         (result.kind == Operand::Kind::kReg && uses_[result.index].count == 1);
}

Slot Decoder::destination(const Operand& operand, Storage of_sink) {
  const bool is_sink = operand.kind == Operand::Kind::kSink;
  expect(is_sink || operand.kind == Operand::Kind::kReg);
  return operands_.results.emplace_back(is_sink ? slots_.sink(of_sink)
                                                : register_slot(operand.index));
}

Slot Decoder::source(const Operand& operand, Storage storage) {
  return operands_.sources.emplace_back(slot_of(operand, storage));
}

Slot Decoder::slot_of(const Operand& operand, Storage storage) {
  if (operand.kind == Operand::Kind::kReg) return register_slot(operand.index);
  if (operand.kind == Operand::Kind::kSymbol) {
    return symbol_address(operand.symbol, operand.value, storage);
  }
  if (operand.name == kReservedSharedRegister && reach_.reserved_plot) {
    return slots_.constant(shared_address(*reach_.reserved_plot), storage);
  }
  if (operand.kind == Operand::Kind::kSpecial) {
    const auto id = find_special_register(operand.name);
    if (!id) throw Undecodable{"the special register " + operand.name};
    return slots_.special(*id, storage);
  }
  expect(operand.is_immediate());
  return slots_.constant(operand.value, storage);
}

Slot Decoder::source(const Operand& operand, ptx::Type type) {
  if (!operand.is_immediate()) return source(operand, isa::storage_of(type));
  return operands_.sources.emplace_back(
      slots_.constant(operand.bits_as(type), isa::storage_of(type)));
}

Slot Decoder::exact_source(const Operand& operand, ptx::Type type) {
  const Slot slot = source(operand, type);
  expect(slot.storage == isa::storage_of(type));
  return slot;
}

std::vector<Slot> Decoder::destinations(const Operand& operand) {
  if (operand.kind != Operand::Kind::kVector) return {destination(operand)};
  std::vector<Slot> slots;
  slots.reserve(operand.elements.size());
  for (const Operand& element : operand.elements) slots.push_back(destination(element));
  return slots;
}

std::vector<Slot> Decoder::sources(const Operand& operand, ptx::Type type) {
  if (operand.kind != Operand::Kind::kVector) return {source(operand, type)};
  std::vector<Slot> slots;
  slots.reserve(operand.elements.size());
  for (const Operand& element : operand.elements) slots.push_back(source(element, type));
  return slots;
}

const ptx::Variable* Decoder::variable_of(Symbol symbol) const {
  switch (symbol.kind) {
    case Symbol::Kind::kModuleVariable:
      return &module_.code().variables[symbol.index];
    case Symbol::Kind::kParameter:
      return &function_.parameters[symbol.index];
    case Symbol::Kind::kResult:
      return &function_.results[symbol.index];
    case Symbol::Kind::kLocalVariable:
      return &function_.variables[symbol.index];
    default:
      throw Undecodable{};
  }
}

Slot Decoder::frame_register(uint32_t distance) {
  need_frame();
  auto& known = routine_.frame_registers;
  const auto found = std::ranges::find(known, distance, &FrameRegister::distance);
  if (found != known.end()) return found->slot;
  routine_.registers.push_back(slots_.new_register(Storage::kLanes64));
  known.push_back({routine_.registers.back(), distance});
  return known.back().slot;
}

uint32_t Decoder::shared_address(uint32_t plot) const {
  return plot_start(plot) + reach_.shared[plot].offset;
}

Slot Decoder::symbol_address(Symbol symbol, int64_t offset, Storage storage) {
  const auto constant = [&](Address address) { return slots_.constant(address + offset, storage); };
  if (symbol.kind == Symbol::Kind::kFunction)
    return constant(module_.function_address(symbol.index));
  if (symbol.kind == Symbol::Kind::kParameter && in_kernel()) {
    return constant(plot_start(0) + kernel_.parameters[symbol.index].offset);
  }
  const ptx::Variable* variable = variable_of(symbol);
  if (const auto found = frame_distances_.find(variable); found != frame_distances_.end()) {
    return frame_register(found->second + static_cast<uint32_t>(offset));
  }
  if (const auto found = reach_.shared_plots.find(variable); found != reach_.shared_plots.end()) {
    return constant(shared_address(found->second));
  }
  expect(symbol.kind == Symbol::Kind::kModuleVariable);
  const auto address = module_.variable_address(symbol.index);
  if (!address) throw Undecodable{"the variable " + variable->name + " of another file"};
  return constant(*address);
}

AddressOperand Decoder::address(const Operand& operand, std::optional<Space> space) {
  expect(operand.kind == Operand::Kind::kAddress);
  if (space == Space::kParam && !in_kernel()) space = Space::kLocal;
  const auto bound = [&](Slot slot) { return operands_.addresses.emplace_back(slot); };
  if (operand.elements.empty())
    return {bound(slots_.constant(0, Storage::kLanes64)), operand.value, space};

  const Operand& base = operand.elements.front();
  if (base.kind == Operand::Kind::kSymbol) {
    const ptx::Variable* variable = variable_of(base.symbol);
    if (const auto found = frame_distances_.find(variable); found != frame_distances_.end()) {
      const auto offset =
          static_cast<int64_t>(static_cast<uint64_t>(operand.value) + found->second);
      return {bound(frame_register(0)), offset, Space::kLocal};
    }
    space = variable->space;
  }
  const Slot slot = bound(slot_of(base, Storage::kLanes64));
  expect(slot.storage != Storage::kMask);
  return {slot, operand.value, space};
}

std::optional<int64_t> Decoder::kernel_parameter_offset(const Operand& address) const {
  if (!in_kernel() || address.elements.empty()) return std::nullopt;
  const Operand& base = address.elements.front();
  if (base.kind != Operand::Kind::kSymbol || base.symbol.kind != Symbol::Kind::kParameter ||
      address.value < 0 || address.value > kernel_.parameter_bytes) {
    return std::nullopt;
  }
  return kernel_.parameters[base.symbol.index].offset + address.value;
}

uint32_t Decoder::label(const Operand& operand) const {
  expect(operand.kind == Operand::Kind::kSymbol && operand.symbol.kind == Symbol::Kind::kLabel);
  return routine_.entry + function_.labels[operand.symbol.index].instruction;
}

std::vector<uint32_t> Decoder::branch_targets(const Operand& operand) const {
  expect(operand.kind == Operand::Kind::kSymbol &&
         operand.symbol.kind == Symbol::Kind::kBranchTargets);
  std::vector<uint32_t> targets;
  for (const uint32_t index : function_.branch_targets[operand.symbol.index]) {
    targets.push_back(routine_.entry + function_.labels[index].instruction);
  }
  return targets;
}

std::vector<ArgumentSpan> Decoder::arguments(const Operand& list) {
  std::vector<ArgumentSpan> spans;
  for (const Operand& element : list.elements) {
    expect(element.kind == Operand::Kind::kSymbol);
    const ptx::Variable* variable = variable_of(element.symbol);
    expect(variable->space == Space::kParam && frame_distances_.contains(variable));
    spans.push_back({frame_distances_.at(variable), capped(variable->size)});
  }
  return spans;
}

}  // namespace warpschool::machine
