#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "simulator/machine/isa/modifiers.h"
#include "simulator/machine/loaded_module.h"
#include "simulator/machine/observer.h"
#include "simulator/machine/register_uses.h"
#include "simulator/machine/slot_allocator.h"

namespace warpschool::machine {

// Thrown for an instruction that the simulator cannot run. It fails only a kernel that reaches it.
struct Undecodable {
  std::string what;  // Empty for the instruction itself.
};

// [base + offset], in a state space or else generic.
struct AddressOperand {
  Slot base;
  int64_t offset = 0;
  std::optional<ptx::Space> space;
};

// A plain load of one, two or four words, from a small offset in shared memory.
struct SharedLoad {
  AccessStyle style;
  AddressOperand address;
};

// What an instruction decodes to.
struct Decoded {
  std::unique_ptr<const Behaviour> behaviour;
  uint16_t steps = 1;  // Roughly its cost to the simulator, against an addition.
  Category category = Category::kOther;
  uint32_t flops_per_lane = 0;
  // It only computes, loads or stores: it moves no lanes, waits for nothing, and ends no launch.
  bool goes_straight_on = false;
  std::optional<SharedLoad> shared_load;
};

// Binds the operands of one function's instructions. Each method throws Undecodable for an operand
// that is missing or of the wrong kind.
class Decoder : public isa::Modifiers {
 public:
  Decoder(const LoadedModule& module, const KernelInfo& kernel, const Reach& reach,
          Program& program, SlotAllocator& slots, uint32_t routine);

  void look_at(uint32_t index) { start(function_.instructions[index_ = index]); }
  // Those bound since the last call.
  Operands take_operands() { return std::exchange(operands_, {}); }
  const ptx::Function& function() const { return function_; }
  const ptx::Instruction& instruction() const { return function_.instructions[index_]; }
  size_t operand_count() const { return instruction().operands.size(); }
  const ptx::Operand& operand(size_t index) const;
  // The last of its modifiers that is a type.
  ptx::Type type() const;
  // The first state space that is left; none means generic addressing.
  std::optional<ptx::Space> take_space();
  // What only tells the caches how to behave.
  void take_cache_hints();

  Slot register_slot(uint32_t index) const { return routine_.registers[index]; }
  // Whether a result is a sink, or a register that nothing else names.
  bool is_dropped(const ptx::Operand& result) const;
  Slot destination(const ptx::Operand& operand, Storage of_sink = Storage::kLanes64);
  // A register keeps its own storage; anything else gets that of the type.
  Slot source(const ptx::Operand& operand, ptx::Type type);
  Slot source(const ptx::Operand& operand, Storage storage);
  // As `source`, but the storage must be that of the type.
  Slot exact_source(const ptx::Operand& operand, ptx::Type type);
  // The elements of a vector, or the one scalar.
  std::vector<Slot> destinations(const ptx::Operand& operand);
  std::vector<Slot> sources(const ptx::Operand& operand, ptx::Type type);

  AddressOperand address(const ptx::Operand& operand, std::optional<ptx::Space> space);
  // The offset of a kernel parameter that is addressed by name.
  std::optional<int64_t> kernel_parameter_offset(const ptx::Operand& address) const;

  uint32_t label(const ptx::Operand& operand) const;
  std::vector<uint32_t> branch_targets(const ptx::Operand& operand) const;
  // The .param variables in a call's list.
  std::vector<ArgumentSpan> arguments(const ptx::Operand& list);
  void need_frame() { routine_.needs_frame = true; }

  const LoadedModule& module() const { return module_; }
  const KernelInfo& kernel() const { return kernel_; }
  const Program& program() const { return program_; }
  bool in_kernel() const { return function_.is_kernel; }

 private:
  void lay_out_registers();
  void lay_out_frame();
  Slot slot_of(const ptx::Operand& operand, Storage storage);
  Slot symbol_address(ptx::Symbol symbol, int64_t offset, Storage storage);
  Slot frame_register(uint32_t distance);
  uint32_t shared_address(uint32_t plot) const;
  const ptx::Variable* variable_of(ptx::Symbol symbol) const;

  const LoadedModule& module_;
  const KernelInfo& kernel_;
  const Reach& reach_;
  Program& program_;
  SlotAllocator& slots_;
  Routine& routine_;
  const ptx::Function& function_;
  std::vector<RegisterUses> uses_;
  uint32_t index_ = 0;
  Operands operands_;
  // How far each parameter and local variable lies from the start of the argument area.
  std::map<const ptx::Variable*, uint32_t> frame_distances_;
};

}  // namespace warpschool::machine
