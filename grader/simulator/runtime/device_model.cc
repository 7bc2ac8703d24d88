#include "simulator/runtime/device_model.h"

#include <algorithm>
#include <array>
#include <vector>

#include "results/execution.h"
#include "simulator/machine/device_memory.h"

namespace warpschool::runtime::model {
namespace {

constexpr uint32_t kMaxWarps = 64;  // These five are per SM.
constexpr uint32_t kMaxBlocks = 32;
constexpr uint32_t kRegisters = 65536;
constexpr uint32_t kSchedulers = 4;
constexpr uint32_t kShared = 164 * 1024;
constexpr uint32_t kReservedShared = 1024;  // Per block.
constexpr uint32_t kSharedUnit = 128;
constexpr uint32_t kRegisterUnit = 256;  // Per warp.

constexpr int32_t kLastAttribute = 147;
constexpr int32_t kNoAttribute = 0;
constexpr size_t kHeadBytes = 284;  // name, uuid, luid and luidDeviceNodeMask.
constexpr size_t kBytesIn12 = 1032;
constexpr size_t kBytesIn13 = 1008;

enum Form : uint8_t { kInt, kSize, kIntBefore13 };

struct Field {
  int32_t attribute;
  int64_t value;
  Form form = kInt;
  size_t count = 1;
};

// cudaDeviceProp after its head, in order. What follows the last is zero, as are texture limits.
constexpr auto kFields = std::to_array<Field>({
    {kNoAttribute, machine::DeviceMemory::kDefaultCapacity, kSize},  // totalGlobalMem
    {8, kSharedPerBlock, kSize},
    {12, kRegisters},
    {10, results::kWarpSize},
    {11, 2147483647, kSize},  // memPitch
    {1, kMaxThreadsPerBlock},
    {2, kMaxBlock.x},
    {3, kMaxBlock.y},
    {4, kMaxBlock.z},
    {5, kMaxGrid.x},
    {6, kMaxGrid.y},
    {7, kMaxGrid.z},
    {13, 1'000'000, kIntBefore13},  // clockRate
    {9, 65536, kSize},              // totalConstMem
    {75, 8},                        // major
    {76, 0},                        // minor
    {14, 512, kSize},               // textureAlignment
    {51, 32, kSize},                // texturePitchAlignment
    {15, 1, kIntBefore13},          // deviceOverlap
    {16, kMultiprocessors},
    {17, 0, kIntBefore13},          // kernelExecTimeoutEnabled
    {18, 0},                        // integrated
    {19, 1},                        // canMapHostMemory
    {20, 0, kIntBefore13},          // computeMode
    {69, 0, kIntBefore13},          // maxTexture1DLinear
    {kNoAttribute, 0, kInt, 39},    // The other limits of textures and surfaces.
    {30, 512, kSize},               // surfaceAlignment
    {31, 1},                        // concurrentKernels
    {kNoAttribute, 0, kInt, 5},     // ECCEnabled to tccDriver
    {40, 2},                        // asyncEngineCount
    {41, 1},                        // unifiedAddressing
    {36, 1'000'000, kIntBefore13},  // memoryClockRate
    {37, 256},                      // memoryBusWidth
    {38, 4 << 20},                  // l2CacheSize
    {108, 0},                       // persistingL2CacheMaxSize
    {39, int64_t{kMaxWarps} * results::kWarpSize},
    {78, 1},  // streamPrioritiesSupported
    {79, 1},  // globalL1CacheSupported
    {80, 1},  // localL1CacheSupported
    {81, kShared, kSize},
    {82, kRegisters},
    {83, 1},                     // managedMemory
    {kNoAttribute, 0, kInt, 3},  // isMultiGpuBoard to hostNativeAtomicSupported
    {87, 2, kIntBefore13},       // singleToDoublePrecisionPerfRatio
    {88, 0},                     // pageableMemoryAccess
    {89, 1},                     // concurrentManagedAccess
    {90, 1},                     // computePreemptionSupported
    {91, 1},                     // canUseHostPointerForRegisteredMem
    {95, 1},                     // cooperativeLaunch
    {96, 0, kIntBefore13},       // cooperativeMultiDeviceLaunch
    {97, kSharedPerBlockOnRequest, kSize},
    {100, 0},  // pageableMemoryAccessUsesHostPageTables
    {101, 0},  // directManagedMemAccessFromHost
    {106, kMaxBlocks},
    {109, 0},  // accessPolicyMaxWindowSize
    {111, kReservedShared, kSize},
    {99, 1},                     // hostRegisterSupported
    {kNoAttribute, 0, kInt, 3},  // sparseCudaArraySupported to timelineSemaphoreInteropSupported
    {115, 1},                    // memoryPoolsSupported
});

constexpr uint64_t round_up(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

template <typename T>
void append(std::string& bytes, T value) {
  bytes.resize(round_up(bytes.size(), sizeof value));
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

uint32_t warps_with(uint32_t registers_per_thread) {
  const uint64_t per_warp =
      round_up(uint64_t{std::max(registers_per_thread, 1U)} * results::kWarpSize, kRegisterUnit);
  return std::min<uint32_t>(kMaxWarps, kRegisters / kSchedulers / per_warp * kSchedulers);
}

}  // namespace

std::optional<int32_t> attribute(int32_t id) {
  if (id <= kNoAttribute || id > kLastAttribute) return std::nullopt;
  const auto* field = std::ranges::find(kFields, id, &Field::attribute);
  return field == kFields.end() ? 0 : static_cast<int32_t>(field->value);
}

std::string properties(int toolkit_major) {
  std::string bytes = "warpschool simulator";
  bytes.resize(kHeadBytes);
  for (const Field& field : kFields) {
    if (field.form == kIntBefore13 && toolkit_major >= 13) continue;
    for (size_t i = 0; i < field.count; ++i) {
      if (field.form == kSize) {
        append<int64_t>(bytes, field.value);
      } else {
        append(bytes, static_cast<int32_t>(field.value));
      }
    }
  }
  bytes.resize(toolkit_major >= 13 ? kBytesIn13 : kBytesIn12);
  return bytes;
}

uint32_t max_threads(uint32_t registers_per_thread) {
  return std::min(kMaxThreadsPerBlock, warps_with(registers_per_thread) * results::kWarpSize);
}

uint32_t resident_blocks(uint32_t threads, uint32_t registers_per_thread, uint64_t shared_bytes) {
  if (threads == 0 || threads > kMaxThreadsPerBlock || shared_bytes > kShared) return 0;
  const uint32_t warps = round_up(threads, results::kWarpSize) / results::kWarpSize;
  const uint32_t by_shared = kShared / round_up(shared_bytes + kReservedShared, kSharedUnit);
  return std::min({kMaxBlocks, warps_with(registers_per_thread) / warps, by_shared});
}

uint32_t shared_bytes_for(uint32_t blocks) {
  return kShared / std::clamp(blocks, 1U, kMaxBlocks) / kSharedUnit * kSharedUnit - kReservedShared;
}

}  // namespace warpschool::runtime::model
