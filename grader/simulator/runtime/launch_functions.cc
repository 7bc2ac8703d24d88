// The spellings of a launch.
#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/functions.h"
#include "simulator/runtime/launch_shape.h"
#include "simulator/runtime/watched_launch.h"

namespace warpschool::runtime {
namespace {

using results::FindingKind;

constexpr size_t kMaxHeldOutput = size_t{1} << 20;
// A launch takes several times as long to serve as another call.
constexpr uint64_t kCallsPerLaunch = 3;

// cudaLaunchConfig_t
struct Configuration {
  results::Dim3 grid, block;
  uint64_t dynamic_shared_bytes;
  StreamId stream;
  Address attributes;
  uint32_t attribute_count;
};

// cudaLaunchAttribute
struct Attribute {
  static constexpr uint32_t kMost = 64;

  int32_t id, padding;
  std::array<uint32_t, 16> value;
};

CudaError fault_of(machine::Ending ending, const std::vector<results::Finding>& fresh) {
  if (ending == machine::Ending::kAssert) return CudaError::kAssert;
  if (ending == machine::Ending::kTrap) return CudaError::kLaunchFailure;
  if (ending != machine::Ending::kIllegalAccess) throw Halt();
  return results::has_error(fresh, FindingKind::kMisaligned) ? CudaError::kMisalignedAddress
                                                             : CudaError::kIllegalAddress;
}

void hold_output(Context& context, const std::string& output) {
  if (output.empty() || context.blindfold) return;
  context.kernel_output += output;
  context.kernel_output_site = context.site;
  if (context.kernel_output.size() > kMaxHeldOutput) context.flush_kernel_output();
}

void run_kernel(Context& context, const KernelCall& call, StreamId stream) {
  const auto& [function, shape, parameters, shown_at] = call;
  const Kernel& kernel = context.modules.kernel(function);
  context.call.name = "launch";
  context.call.kernel = kernel.info->name;
  if (context.fault != CudaError::kSuccess) return;

  checks::LaunchResult result =
      launch_in_stream(context,
                       {.kernel = kernel.info,
                        .grid = shape.grid,
                        .block = shape.block,
                        .dynamic_shared_bytes = static_cast<uint32_t>(shape.dynamic_shared_bytes),
                        .parameters = parameters,
                        .instruction_limit = context.settings.launch_steps,
                        .cooperative = shape.cooperative,
                        .record_accesses = context.settings.record_accesses,
                        .block_order = context.block_order,
                        .cluster = cluster_of(kernel, shape)},
                       stream);
  context.journal.add(std::move(result.launch));
  hold_output(context, result.output);
  const std::vector<results::Finding> findings = context.device.take_findings();
  context.journal.add(findings);
  if (result.ending != machine::Ending::kFinished)
    context.fault = fault_of(result.ending, findings);
  context.spend(result.steps);
}

void launch(Context& context, Address function, const LaunchShape& shape, Address arguments,
            StreamId stream) {
  context.call.name = "launch";
  context.call.stream = static_cast<uint64_t>(stream);
  context.calls_made += kCallsPerLaunch;
  Task task = launch_task(context, function, shape, arguments);
  context.timeline.stream(stream);
  submit(context, stream, std::move(task));
}

template <bool kCooperative>
void launch_flat(Context& context, Address function, uint32_t grid_x, uint32_t grid_y,
                 uint32_t grid_z, uint32_t block_x, uint32_t block_y, uint32_t block_z,
                 Address arguments, uint64_t shared_bytes, StreamId stream) {
  launch(context, function,
         {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, kCooperative},
         arguments, stream);
}

LaunchShape shape_of(Context& context, const Configuration& given) {
  LaunchShape shape{given.grid, given.block, given.dynamic_shared_bytes};
  for (uint32_t i = 0; i < std::min(given.attribute_count, Attribute::kMost); ++i) {
    const auto [id, padding, value] =
        context.get<Attribute>(given.attributes + i * sizeof(Attribute));
    apply_attribute(shape, id, {value[0], value[1], value[2]});
  }
  return shape;
}

void launch_configured(Context& context, Address configuration, Address function,
                       Address arguments) {
  const auto given = context.get<Configuration>(configuration);
  launch(context, function, shape_of(context, given), arguments, given.stream);
}

// A cluster's blocks are on as many multiprocessors.
void get_resident_clusters(Context& context, Out<uint32_t> result, Address function,
                           Address configuration) {
  const Kernel& kernel = context.modules.kernel(function);
  const LaunchShape shape = shape_of(context, context.get<Configuration>(configuration));
  const uint64_t blocks = cluster_of(kernel, shape).value_or(results::Dim3{}).volume();
  if (blocks == 0) throw Refusal(CudaError::kInvalidClusterSize, say<"launch.no_cluster">());
  const uint32_t resident =
      kernel.resident_blocks(shape.block.volume(), shape.dynamic_shared_bytes);
  context.put(result, blocks > most_cluster_blocks(kernel)
                          ? 0
                          : target::kMultiprocessors / blocks * resident);
}

void get_largest_cluster(Context& context, Out<uint32_t> result, Address function) {
  const Kernel& kernel = context.modules.kernel(function);
  const auto required = kernel.info->required_cluster;
  context.put(result, required ? required->volume() : most_cluster_blocks(kernel));
}

// A kernel was called through a plain function pointer.
void launch_unconfigured(Context& context) {
  context.call.name = "launch";
  throw Refusal(CudaError::kMissingConfiguration, say<"launch.unconfigured">());
}

}  // namespace

decltype(Task::run) launcher_of(std::shared_ptr<const KernelCall> call) {
  return [call = std::move(call)](Context& context, StreamId stream) {
    run_kernel(context, *call, stream);
  };
}

Task launch_task(Context& context, Address function, const LaunchShape& shape, Address arguments) {
  const Kernel& kernel = context.modules.kernel(function);
  context.call.kernel = kernel.info->name;
  check_shape(kernel, shape, context.settings.toolkit_version);
  if (arguments == 0 && !kernel.info->parameters.empty()) {
    throw Refusal(CudaError::kInvalidValue, say<"launch.null_arguments">());
  }
  const auto call = std::make_shared<KernelCall>(
      KernelCall{function, shape, context.guest.read_parameters(arguments, *kernel.info)});
  return {.type = TaskType::kKernel, .run = launcher_of(call), .kernel = call};
}

std::vector<Function> launch_functions() {
  return {
      function<launch_flat<false>>("__cudaLaunchKernel"),
      function<launch_flat<false>>("cudaLaunchKernel"),
      function<launch_flat<true>>("cudaLaunchCooperativeKernel"),
      function<launch_configured>("cudaLaunchKernelExC"),
      function<get_resident_clusters>("cudaOccupancyMaxActiveClusters"),
      function<get_largest_cluster>("cudaOccupancyMaxPotentialClusterSize"),
      function<launch_unconfigured>("__cudaPopCallConfiguration"),
  };
}

}  // namespace warpschool::runtime
