#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simulator/machine/tensor_map.h"
#include "simulator/ptx/type.h"

// Small kernels whose results are recorded on a GPU, for the simulator to be compared with.
namespace warpschool::probes {

using Words = std::vector<std::uint64_t>;

/// For a probe whose every output word holds one approximate float.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  ptx::Type type = ptx::Type::f32;
};

struct Probe {
  std::string name;
  /// PTX statements. They find the buffer's global address in %data, their thread's number in
  /// %id, and the address of the tensor map in %map.
  std::string body;
  unsigned blocks = 1;
  unsigned threads = 32;         // in each block
  Words data;                    // the buffer before the launch
  std::size_t first_output = 0;  // the words from here on are the result
  std::optional<Tolerance> tolerance;
  unsigned cluster = 0;                   // blocks in one, if there are clusters
  std::optional<machine::TensorMap> map;  // its address counts from the start of the buffer
};

/// A module with one kernel for each probe, whose parameters are the buffer and the tensor map.
std::string module_text(std::span<const Probe> probes, const target::Target& gpu);
std::string kernel_name(std::size_t position);

}  // namespace warpschool::probes
