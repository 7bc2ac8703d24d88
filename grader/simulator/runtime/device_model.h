#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "results/finding.h"

// What the simulated device says of itself: the limits of compute capability 8.0, on few SMs,
// so that grids which are sized to fill the device are quick to simulate.
namespace warpschool::runtime::model {

inline constexpr int kMultiprocessors = 16;
inline constexpr uint32_t kMaxThreadsPerBlock = 1024;
inline constexpr results::Dim3 kMaxBlock{1024, 1024, 64};
inline constexpr results::Dim3 kMaxGrid{2147483647, 65535, 65535};
inline constexpr uint32_t kSharedPerBlock = 48 * 1024;
inline constexpr uint32_t kSharedPerBlockOnRequest = 163 * 1024;

// The value of a cudaDeviceAttr.
std::optional<int32_t> attribute(int32_t id);

// The bytes of a cudaDeviceProp, which lost several fields in CUDA 13.
std::string properties(int toolkit_major);

// The largest block that has registers enough.
uint32_t max_threads(uint32_t registers_per_thread);

// How many such blocks one SM holds at a time.
uint32_t resident_blocks(uint32_t threads, uint32_t registers_per_thread, uint64_t shared_bytes);

// The most shared memory that each of so many blocks on one SM can have.
uint32_t shared_bytes_for(uint32_t blocks);

}  // namespace warpschool::runtime::model
