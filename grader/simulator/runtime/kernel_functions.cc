// Registering device code, and asking about kernels.

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/functions.h"
#include "simulator/target/occupancy.h"

namespace warpschool::runtime {
namespace {

constexpr int32_t kMaxDynamicSharedMemorySize = 8;
constexpr int32_t kPreferredSharedMemoryCarveout = 9;
constexpr int32_t kRequiredClusterWidth = 11;  // Then its height and its depth.
constexpr int32_t kNonPortableClusterSizeAllowed = 14;
constexpr int32_t kClusterSchedulingPolicyPreference = 15;

// cudaFuncAttributes
struct FunctionAttributes {
  uint64_t shared_bytes, constant_bytes, local_bytes;
  uint32_t max_threads, registers;
  int32_t ptx_version, binary_version, cache_mode;
  uint32_t max_dynamic_shared;
  int32_t carveout;
  int32_t needs_cluster;
  results::Dim3 cluster;
  int32_t scheduling_policy, allows_large_clusters;
  std::array<int32_t, 17> unused;
};

void register_module(Context& context, Address wrapper) { context.modules.add_module(wrapper); }

void register_kernel(Context& context, Address module, Address function, Address /*unused*/,
                     Address name) {
  context.modules.add_kernel(module, function, context.guest.read_text(name));
}

void register_variable(Context& context, Address module, Address shadow, Address /*unused*/,
                       Address name, int32_t /*is_extern*/, uint64_t size) {
  context.modules.add_variable(module, shadow, context.guest.read_text(name), size);
}

// Host code reaches a __managed__ variable through a pointer, which is ours to set.
void register_managed_variable(Context& context, Address module, Out<Address> pointer,
                               Address /*unused*/, Address name, int32_t /*is_extern*/,
                               uint64_t size) {
  context.modules.add_variable(module, pointer.address, context.guest.read_text(name), size);
  const Address base = context.modules.variable(pointer.address).base;
  context.modules.alias_variable(pointer.address, base);
  context.buffers.share_variable(base);
  context.put(pointer, base);
}

void get_attributes(Context& context, Out<FunctionAttributes> result, Address function) {
  const Kernel& kernel = context.modules.kernel(function);
  context.put(result, {.shared_bytes = kernel.info->static_shared_bytes,
                       .local_bytes = kernel.info->local_bytes,
                       .max_threads = std::min(kernel.info->max_threads,
                                               target::max_threads(kernel.registers)),
                       .registers = kernel.registers,
                       .ptx_version = context.modules.target().capability,
                       .binary_version = context.modules.target().capability,
                       .max_dynamic_shared = kernel.max_dynamic_shared,
                       .carveout = kernel.carveout,
                       .needs_cluster = kernel.info->needs_cluster,
                       .cluster = kernel.info->required_cluster.value_or(kernel.cluster),
                       .allows_large_clusters = kernel.allows_large_clusters});
}

bool set_cluster_attribute(Kernel& kernel, int32_t attribute, int32_t value) {
  if (kernel.target->cluster_blocks == 0 || value < 0) return false;
  const std::array sizes{&kernel.cluster.x, &kernel.cluster.y, &kernel.cluster.z};
  const auto axis = static_cast<uint32_t>(attribute) - kRequiredClusterWidth;
  if (axis < sizes.size() && !kernel.info->required_cluster) {
    *sizes[axis] = value;
    return true;
  }
  if (attribute == kNonPortableClusterSizeAllowed) kernel.allows_large_clusters = value != 0;
  return attribute == kNonPortableClusterSizeAllowed ||
         attribute == kClusterSchedulingPolicyPreference;
}

void set_attribute(Context& context, Address function, int32_t attribute, int32_t value) {
  Kernel& kernel = context.modules.kernel(function);
  const int64_t room = int64_t{kernel.target->multiprocessor.most_shared_per_block()} -
                       kernel.info->static_shared_bytes;
  if (attribute == kMaxDynamicSharedMemorySize) {
    if (value < 0 || value > room) {
      throw Refusal(CudaError::kInvalidValue, say<"kernel.shared_limit(kernel, most, bytes)">(
                                                  kernel.info->name, room, value));
    }
    kernel.max_dynamic_shared = value;
  } else if (attribute == kPreferredSharedMemoryCarveout && value >= -1 && value <= 100) {
    kernel.carveout = value;
  } else if (!set_cluster_attribute(kernel, attribute, value)) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"kernel.attribute(attribute, value)">(attribute, value));
  }
}

void check_kernel(Context& context, Address function) { context.modules.kernel(function); }

void get_resident_blocks(Context& context, Out<uint32_t> result, Address function, int32_t threads,
                         uint64_t dynamic_shared) {
  const Kernel& kernel = context.modules.kernel(function);
  if (threads <= 0) throw Refusal(CudaError::kInvalidValue, say<"kernel.no_threads">());
  context.put(result, kernel.resident_blocks(threads, dynamic_shared));
}

void get_available_shared(Context& context, Out<uint64_t> result, Address function,
                          uint32_t blocks) {
  const Kernel& kernel = context.modules.kernel(function);
  const int64_t room = int64_t{target::shared_bytes_for(blocks, kernel.target->multiprocessor)} -
                       kernel.info->static_shared_bytes;
  context.put(result, std::clamp<int64_t>(room, 0, kernel.max_dynamic_shared));
}

}  // namespace

std::vector<Function> kernel_functions() {
  return {
      function<register_module>("__cudaRegisterFatBinary", Needs::kBookkeeping),
      function<register_kernel>("__cudaRegisterFunction", Needs::kBookkeeping),
      function<register_variable>("__cudaRegisterVar", Needs::kBookkeeping),
      function<register_managed_variable>("__cudaRegisterManagedVar", Needs::kBookkeeping),
      function<get_attributes>("cudaFuncGetAttributes"),
      function<set_attribute>("cudaFuncSetAttribute"),
      function<check_kernel>("cudaFuncSetCacheConfig"),
      function<check_kernel>("cudaFuncSetSharedMemConfig"),
      function<get_resident_blocks>("cudaOccupancyMaxActiveBlocksPerMultiprocessor"),
      function<get_resident_blocks>("cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"),
      function<get_available_shared>("cudaOccupancyAvailableDynamicSMemPerBlock"),
  };
}

}  // namespace warpschool::runtime
