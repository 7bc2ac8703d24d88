#include "simulator/machine/reach.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "simulator/machine/address_space.h"
#include "simulator/machine/names.h"
#include "simulator/ptx/kernel_name.h"

namespace warpschool::machine {
namespace {

using ptx::Operand;
using ptx::Symbol;

constexpr uint32_t kDynamicAlignment = 1024;
constexpr uint32_t kReservedBytes = 1024;

template <typename Visit>
void for_each_symbol(const std::vector<Operand>& operands, const Visit& visit) {
  for (const Operand& operand : operands) {
    if (operand.kind == Operand::Kind::kSymbol) visit(operand.symbol);
    for_each_symbol(operand.elements, visit);
  }
}

std::vector<uint32_t> callees_of(const ptx::Function& function,
                                 const std::vector<uint32_t>& address_taken) {
  std::vector<uint32_t> callees;
  bool indirect = false;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.opcode != "call") continue;
    for (const Operand& operand : instruction.operands) {
      indirect |= operand.kind == Operand::Kind::kReg;
      if (operand.kind == Operand::Kind::kSymbol &&
          operand.symbol.kind == Symbol::Kind::kFunction) {
        callees.push_back(operand.symbol.index);
      }
    }
  }
  if (indirect) callees.insert(callees.end(), address_taken.begin(), address_taken.end());
  return callees;
}

std::vector<uint32_t> callees_first(const ptx::Module& module, uint32_t kernel,
                                    const std::vector<uint32_t>& address_taken) {
  struct Visit {
    uint32_t function;
    std::vector<uint32_t> callees;
  };
  std::vector<uint32_t> order;
  std::set<uint32_t> seen;
  std::vector<Visit> stack{{kernel, callees_of(module.functions[kernel], address_taken)}};
  while (!stack.empty()) {
    if (stack.back().callees.empty()) {
      order.push_back(stack.back().function);
      stack.pop_back();
      continue;
    }
    const uint32_t next = stack.back().callees.back();
    stack.back().callees.pop_back();
    const ptx::Function& callee = module.functions[next];
    if (callee.is_defined && !callee.is_kernel && seen.insert(next).second) {
      stack.push_back({next, callees_of(callee, address_taken)});
    }
  }
  return order;
}

std::vector<const ptx::Variable*> shared_variables(const ptx::Module& module,
                                                   const std::vector<uint32_t>& functions) {
  std::set<uint32_t> of_module;
  std::vector<const ptx::Variable*> variables;
  for (const uint32_t index : functions) {
    const ptx::Function& function = module.functions[index];
    for (const ptx::Variable& variable : function.variables) variables.push_back(&variable);
    for (const ptx::Instruction& instruction : function.instructions) {
      for_each_symbol(instruction.operands, [&](Symbol symbol) {
        if (symbol.kind == Symbol::Kind::kModuleVariable) of_module.insert(symbol.index);
      });
    }
  }
  for (const uint32_t index : of_module) variables.push_back(&module.variables[index]);
  std::erase_if(variables, [](const auto* variable) { return variable->space != Space::kShared; });
  return variables;
}

bool uses_reserved_memory(const ptx::Function& function) {
  return std::ranges::any_of(function.instructions, [](const ptx::Instruction& instruction) {
    return !instruction.operands.empty() &&
           instruction.operands.back().name == kReservedSharedRegister;
  });
}

void lay_out_shared(const std::vector<const ptx::Variable*>& variables, bool with_reserved,
                    Reach& reach) {
  uint64_t end = 0;
  for (const ptx::Variable* variable : variables) {
    if (variable->is_extern) continue;
    const uint64_t offset = round_up(end, variable->alignment);
    if (offset > kMaxVariableSize || variable->size > kMaxVariableSize - offset ||
        reach.shared.size() + 2 >= kMaxPlots) {
      throw std::runtime_error("shared variable " + variable->name + " does not fit in a block");
    }
    end = offset + variable->size;
    reach.shared_plots[variable] = reach.shared.size();
    reach.shared.push_back({variable_name_of(variable->name), static_cast<uint32_t>(offset),
                            static_cast<uint32_t>(variable->size)});
  }
  reach.static_shared_bytes = end;
  if (with_reserved) {
    end = round_up(end, kReservedBytes);
    reach.reserved_plot = reach.shared.size();
    reach.shared.push_back({"reserved", static_cast<uint32_t>(end), kReservedBytes, false, true});
    end += kReservedBytes;
  }

  // Every extern array is the same memory.
  const uint32_t dynamic_plot = reach.shared.size();
  for (const ptx::Variable* variable : variables) {
    if (!variable->is_extern) continue;
    reach.shared_plots[variable] = dynamic_plot;
    if (reach.shared.size() == dynamic_plot) {
      reach.shared.push_back(
          {variable_name_of(variable->name), 0, 0, true, variable->name == ptx::kTritonsShared});
    }
    end = round_up(end, std::clamp(variable->alignment, 16U, kDynamicAlignment));
    reach.shared.back().offset = end;
  }
}

}  // namespace

std::vector<uint32_t> functions_with_address_taken(const ptx::Module& module) {
  std::set<uint32_t> taken;
  const auto note = [&](Symbol symbol) {
    if (symbol.kind == Symbol::Kind::kFunction) taken.insert(symbol.index);
  };
  for (const ptx::Variable& variable : module.variables) {
    for (const ptx::Relocation& relocation : variable.relocations) note(relocation.symbol);
  }
  for (const ptx::Function& function : module.functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.opcode != "call") for_each_symbol(instruction.operands, note);
    }
  }
  return {taken.begin(), taken.end()};
}

Reach reach_of(const ptx::Module& module, uint32_t kernel,
               const std::vector<uint32_t>& address_taken) {
  Reach reach{callees_first(module, kernel, address_taken)};
  const bool with_reserved = std::ranges::any_of(reach.functions, [&](uint32_t index) {
    return uses_reserved_memory(module.functions[index]);
  });
  lay_out_shared(shared_variables(module, reach.functions), with_reserved, reach);
  return reach;
}

}  // namespace warpschool::machine
