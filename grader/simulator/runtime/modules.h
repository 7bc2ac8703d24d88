#pragma once

#include <map>
#include <optional>
#include <string>

#include "simulator/runtime/guest.h"
#include "simulator/runtime/settings.h"

namespace warpschool::runtime {

// The PTX text in a fat binary's entries. Nothing if it has none, or only a compressed one.
std::optional<std::string_view> find_ptx(std::string_view entries);

struct Kernel {
  // How many of its blocks one multiprocessor holds at a time.
  uint32_t resident_blocks(uint32_t threads, uint64_t dynamic_shared) const;

  const machine::KernelInfo* info = nullptr;
  const target::Target* target = nullptr;
  uint32_t registers = 0;
  uint32_t max_dynamic_shared = 0;
  int32_t carveout = -1;
  bool allows_large_clusters = false;
  results::Dim3 cluster;  // As cudaFuncSetAttribute has set it.
};

// The device code that a program registers as it starts. PTX is parsed when it is first needed.
// The program knows each module, kernel and variable by an address of its own.
class Modules {
 public:
  Modules(Guest& guest, checks::CheckedDevice& device, const RuntimeSettings& settings)
      : guest_(guest), device_(device), settings_(settings) {}

  void add_module(Address wrapper);
  // For code that is compiled while the program runs, from files of its own.
  void add_ptx(Address module, std::string ptx, std::vector<checks::SourceFile> sources);
  void set_target(const target::Target& target) { target_ = &target; }
  void add_kernel(Address module, Address function, std::string symbol);
  void add_variable(Address module, Address shadow, std::string symbol, uint64_t size);
  // Lets the program name the variable of `shadow` by another address too.
  void alias_variable(Address shadow, Address other);

  // Each throws a Refusal for an address that was not registered.
  Kernel& kernel(Address function);
  const machine::Allocation& variable(Address shadow);

  // The one that the program was compiled for.
  const target::Target& target() const { return *target_; }
  // Some functions have other parameters under the same name from that version on.
  bool is_from_cuda_13() const { return is_from_cuda_13_; }
  bool is_variable(Address shadow) const { return variables_.contains(shadow); }

 private:
  struct Module {
    std::optional<std::string> ptx;
    std::optional<machine::ModuleId> id;
    std::vector<checks::SourceFile> sources;  // If it is empty, those of the settings.
  };
  struct Symbol {
    Address module = 0;
    std::string name;
    uint64_t size = 0;
    Address base = 0;  // Of a variable, once it is known.
    Kernel kernel;
  };

  machine::ModuleId load(Address module);
  void add_image(Module& module, Address image);
  void charge(uint64_t bytes);
  void adopt_target(std::string_view ptx);

  Guest& guest_;
  checks::CheckedDevice& device_;
  const RuntimeSettings& settings_;
  const target::Target* target_ = &target::kDefault;
  std::map<Address, Module> modules_;
  std::map<Address, Symbol> kernels_;
  std::map<Address, Symbol> variables_;
  uint64_t bytes_registered_ = 0;
  bool is_from_cuda_13_ = settings_.toolkit_version >= 13000;
};

}  // namespace warpschool::runtime
