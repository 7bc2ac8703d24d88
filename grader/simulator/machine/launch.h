#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/block_order.h"
#include "simulator/target/target.h"

namespace warpschool::machine {

using results::Dim3;
using Address = uint64_t;

enum class ModuleId : uint32_t {};

// The place of a block in its grid, or of a thread in its block. x runs fastest.
constexpr Dim3 coordinates_of(uint64_t index, Dim3 shape) {
  return {static_cast<uint32_t>(index % shape.x), static_cast<uint32_t>(index / shape.x % shape.y),
          static_cast<uint32_t>(index / shape.x / shape.y)};
}

// One of the user's own files. Lines of any other file are charged to the line that calls them.
struct SourceFile {
  std::string compiled_path;  // As nvcc saw it, or its last components.
  std::string shown_path;     // As findings should name it.
};

struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;
  std::string pointee;  // "float" for a `const float*`; empty if unknown or no pointer.
};

// What the runtime needs to know to launch a kernel.
struct KernelInfo {
  ModuleId module{};
  std::string symbol;  // As the PTX spells it.
  std::string name;    // As the source spells it: "add<4>".
  std::vector<Parameter> parameters;
  uint32_t parameter_bytes = 0;
  uint32_t static_shared_bytes = 0;
  uint32_t local_bytes = 0;                            // Of the kernel's own frame.
  uint32_t max_threads = target::kMaxThreadsPerBlock;  // Lowered by __launch_bounds__.
  std::optional<Dim3> required_block;
  std::optional<Dim3> required_cluster;
  bool needs_cluster = false;
  uint32_t extern_shared_arrays = 0;  // Under different names.
};

// In steps: a warp instruction is one step, and those that are slow to simulate are several.
inline constexpr uint64_t kDefaultInstructionLimit = 400'000'000;

struct LaunchRequest;

struct Progress {
  const LaunchRequest& launch;
  uint64_t blocks_finished = 0;
  uint64_t steps = 0;
};
// Called on the launching thread, at most some milliseconds apart.
using ProgressListener = std::function<void(const Progress&)>;

// The caller has checked the shape against the device's limits.
struct LaunchRequest {
  const KernelInfo* kernel = nullptr;
  Dim3 grid;
  Dim3 block;
  uint32_t dynamic_shared_bytes = 0;
  std::span<const std::byte> parameters;  // Laid out as the kernel's `parameters` say.
  uint64_t instruction_limit = kDefaultInstructionLimit;
  bool cooperative = false;      // All blocks are resident at once, and grid.sync() works.
  bool record_accesses = false;  // Observers hear of each request singly, and in order.
  results::BlockOrder block_order = results::BlockOrder::kForward;
  std::optional<Dim3> cluster;         // In blocks. Without one, it is the kernel's own.
  std::optional<uint64_t> only_block;  // The others do not run. Not for a launch with clusters.
  // The limit ends only a launch in which, for that long, no block finishes and no loop gets nearer
  // to its end.
  bool is_patient = false;
  unsigned jobs = 1;  // The most threads to use. Nothing but the time depends on it.
  ProgressListener on_progress;
  uint64_t memory_set_aside = 0;  // By observers, and so not to be had for running side by side.
  // Whether the host has memory at an address, if that can be asked. It only chooses a message.
  std::function<bool(Address)> is_host_memory;

  Dim3 cluster_shape() const {
    return cluster.value_or(kernel->required_cluster.value_or(Dim3{1, 1, 1}));
  }
  uint32_t shared_bytes() const { return kernel->static_shared_bytes + dynamic_shared_bytes; }
};

// Each ending but kFinished comes with a finding.
enum class Ending : uint8_t {
  kFinished,
  kIllegalAccess,  // Ran to its end, less the accesses that would fault on a GPU.
  kAssert,
  kTrap,
  kTimeout,  // Also a deadlock.
  kUnsupported,
};

}  // namespace warpschool::machine
