#include "simulator/runtime/device_properties.h"

#include <algorithm>
#include <vector>

#include "results/execution.h"
#include "simulator/machine/address_space.h"

namespace warpschool::runtime {
namespace {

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
std::vector<Field> fields_of(const target::Target& gpu) {
  const target::Multiprocessor& limits = gpu.multiprocessor;
  return {
      {kNoAttribute, machine::DeviceMemory::kDefaultCapacity, kSize},  // totalGlobalMem
      {8, target::kSharedPerBlock, kSize},
      {12, target::kRegisters},
      {10, results::kWarpSize},
      {11, 2147483647, kSize},  // memPitch
      {1, target::kMaxThreadsPerBlock},
      {2, target::kMaxBlock.x},
      {3, target::kMaxBlock.y},
      {4, target::kMaxBlock.z},
      {5, target::kMaxGrid.x},
      {6, target::kMaxGrid.y},
      {7, target::kMaxGrid.z},
      {13, 1'000'000, kIntBefore13},  // clockRate
      {9, 65536, kSize},              // totalConstMem
      {75, gpu.capability / 10},      // major
      {76, gpu.capability % 10},      // minor
      {14, 512, kSize},               // textureAlignment
      {51, 32, kSize},                // texturePitchAlignment
      {15, 1, kIntBefore13},          // deviceOverlap
      {16, target::kMultiprocessors},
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
      {108, 3 << 20},                 // persistingL2CacheMaxSize
      {39, limits.threads},
      {78, 1},  // streamPrioritiesSupported
      {79, 1},  // globalL1CacheSupported
      {80, 1},  // localL1CacheSupported
      {81, limits.shared_bytes, kSize},
      {82, target::kRegisters},
      {83, 1},                     // managedMemory
      {kNoAttribute, 0, kInt, 3},  // isMultiGpuBoard to hostNativeAtomicSupported
      {87, 2, kIntBefore13},       // singleToDoublePrecisionPerfRatio
      {88, 0},                     // pageableMemoryAccess
      {89, 1},                     // concurrentManagedAccess
      {90, 1},                     // computePreemptionSupported
      {91, 1},                     // canUseHostPointerForRegisteredMem
      {95, 1},                     // cooperativeLaunch
      {96, 0, kIntBefore13},       // cooperativeMultiDeviceLaunch
      {97, limits.most_shared_per_block(), kSize},
      {100, 0},  // pageableMemoryAccessUsesHostPageTables
      {101, 0},  // directManagedMemAccessFromHost
      {106, limits.blocks},
      {109, kLargestAccessWindow},  // accessPolicyMaxWindowSize
      {111, limits.reserved_shared_bytes, kSize},
      {99, 1},                     // hostRegisterSupported
      {kNoAttribute, 0, kInt, 3},  // sparseCudaArraySupported to timelineSemaphoreInteropSupported
      {115, 1},                    // memoryPoolsSupported
      {kNoAttribute, 0, kInt, 6},  // gpuDirectRDMASupported to ipcEventSupported
      {120, gpu.cluster_blocks != 0 ? 1 : 0},           // clusterLaunch
      {127, gpu.cluster_blocks != 0 ? 1 : 0, kInt, 0},  // Tensor maps, which have no field.
  };
}

template <typename T>
void append(std::string& bytes, T value) {
  bytes.resize(machine::round_up(bytes.size(), sizeof value));
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

std::optional<int32_t> device_attribute(const target::Target& gpu, int32_t id) {
  if (id <= kNoAttribute || id > kLastAttribute) return std::nullopt;
  const std::vector<Field> fields = fields_of(gpu);
  const auto field = std::ranges::find(fields, id, &Field::attribute);
  return field == fields.end() ? 0 : static_cast<int32_t>(field->value);
}

std::string device_properties(const target::Target& gpu, int toolkit_major) {
  std::string bytes = "warpschool simulator";
  bytes.resize(kHeadBytes);
  for (const Field& field : fields_of(gpu)) {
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

}  // namespace warpschool::runtime
