#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "simulator/target/target.h"

// What the simulated device says of itself.
namespace warpschool::runtime {

inline constexpr uint64_t kLargestAccessWindow = 128 << 20;

// The value of a cudaDeviceAttr.
std::optional<int32_t> device_attribute(const target::Target& gpu, int32_t id);

// The bytes of a cudaDeviceProp, which lost several fields in CUDA 13.
std::string device_properties(const target::Target& gpu, int toolkit_major);

}  // namespace warpschool::runtime
