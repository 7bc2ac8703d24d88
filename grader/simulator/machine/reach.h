#pragma once

#include <map>
#include <optional>
#include <vector>

#include "simulator/machine/program.h"

namespace warpschool::machine {

// Where cooperative groups find shared memory of their own, for tiles of more than one warp.
inline constexpr std::string_view kReservedSharedRegister = "%reserved_smem_offset_1";

// The functions and the shared memory that a kernel can touch.
struct Reach {
  std::vector<uint32_t> functions;  // Defined ones, each before its callers, the kernel last.
  std::vector<SharedVariable> shared;
  std::map<const ptx::Variable*, uint32_t> shared_plots;
  uint32_t static_shared_bytes = 0;
  std::optional<uint32_t> reserved_plot;
};

// Those that a call through a pointer may lead to.
std::vector<uint32_t> functions_with_address_taken(const ptx::Module& module);

// Throws a std::runtime_error if the shared variables are too many or too large to lay out.
Reach reach_of(const ptx::Module& module, uint32_t kernel,
               const std::vector<uint32_t>& address_taken);

}  // namespace warpschool::machine
