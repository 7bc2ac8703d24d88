#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/machine/device_memory.h"
#include "simulator/machine/reach.h"

namespace warpschool::machine {

// A PTX module whose variables are in device memory.
class LoadedModule {
 public:
  // Throws a std::runtime_error if its variables do not fit.
  LoadedModule(ModuleId id, ptx::Module code, const std::vector<SourceFile>& sources,
               DeviceMemory& memory);

  const KernelInfo* find_kernel(std::string_view symbol) const;
  std::optional<Address> find_variable(std::string_view symbol) const;
  // Decoded at its first launch.
  const Program& program_of(const KernelInfo& kernel);

  const ptx::Module& code() const { return code_; }
  // Nothing for a shared variable, or for one that another module defines.
  std::optional<Address> variable_address(uint32_t index) const { return addresses_[index]; }
  Address function_address(uint32_t index) const;
  // The innermost of the instruction's frames that is in one of the user's files.
  std::optional<SourceLine> user_line(const ptx::Instruction& instruction) const;
  // The line of the outermost such frame, or 0.
  int outermost_user_line(const ptx::Instruction& instruction) const;
  bool is_users(const ptx::Function& function) const;

 private:
  struct Kernel {
    KernelInfo info;
    Reach reach;
    std::unique_ptr<Program> program;
  };

  void allocate_variables(DeviceMemory& memory);
  void initialise_variable(uint32_t index, DeviceMemory& memory) const;

  ModuleId id_;
  ptx::Module code_;
  std::vector<std::optional<Address>> addresses_;
  std::map<std::string, Kernel, std::less<>> kernels_;
  std::map<std::string, std::string, std::less<>> shown_paths_;  // Of the user's files.
};

}  // namespace warpschool::machine
