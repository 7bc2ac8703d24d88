// Adding nodes to a graph, and changing what they do.
#include <algorithm>
#include <cstring>

#include "simulator/runtime/functions.h"
#include "simulator/runtime/graphs/node_lists.h"
#include "simulator/runtime/transfer.h"

namespace warpschool::runtime {
namespace {

using enum TaskType;

// cudaKernelNodeParams
struct KernelParameters {
  Address function;
  results::Dim3 grid, block;
  uint32_t shared_bytes, padding;
  Address arguments, extra;
};

// cudaMemsetParams
struct FillParameters {
  Address to;
  uint64_t pitch;
  Pattern pattern;
  uint64_t width, height;
};

// cudaMemAllocNodeParams
struct AllocationParameters {
  std::array<std::byte, 104> pool_and_access;
  uint64_t size;
  Address result;
};

Task fill_node(Context& context, const FillParameters& given) {
  const uint32_t size = given.pattern.size;
  if (size != 1 && size != 2 && size != 4)
    throw Refusal(CudaError::kInvalidValue, say<"graph.element_size(size)">(size));
  const uint64_t width = std::min(given.width, UINT64_MAX / size) * size;
  if (given.height > 1 && width > given.pitch)
    throw Refusal(CudaError::kInvalidValue, say<"copy.pitch(width, pitch)">(width, given.pitch));
  return fill_task(context, {given.to, given.pitch}, given.pattern, {width, given.height});
}

Task allocation_node(Context& context, Address parameters) {
  const Address base = context.buffers.allocate(
      Place::kDevice, context.get<AllocationParameters>(parameters).size, context.site);
  context.put(Out<Address>{parameters + offsetof(AllocationParameters, result)}, base);
  return allocation_task(context, base);
}

// `given` is the last argument of the function that adds such a node: a handle, or the address of
// its parameters.
Task task_of(Context& context, TaskType type, uint64_t given) {
  switch (type) {
    case kKernel: {
      const auto kernel = context.get<KernelParameters>(given);
      return launch_task(context, kernel.function, {kernel.grid, kernel.block, kernel.shared_bytes},
                         kernel.arguments);
    }
    case kCopy:
      return copy_task(context, read_copy(context, given));
    case kFill:
      return fill_node(context, context.get<FillParameters>(given));
    case kHost:
      return {.type = kHost, .callback = context.get<protocol::Callback>(given)};
    case kGraph:
      return {.type = kGraph,
              .child =
                  std::make_shared<Plan>(flattened(plan_of(context.graphs.graph(GraphId{given}))))};
    case kEmpty:
      return {};
    case kWaitForEvent:
      return wait_task(context, EventId{given});
    case kRecordEvent:
      return record_task(context, EventId{given});
    case kAllocate:
      return allocation_node(context, given);
    case kFree:
      return free_task(context, given);
  }
  throw Halt(results::FindingKind::kUnsupported, say<"unsupported.node_type">());
}

// From a cudaGraphNodeParams.
Task general_task(Context& context, Address parameters) {
  constexpr uint64_t kHeader = 16;
  const auto type = context.get<TaskType>(parameters);
  const Address own = parameters + (type == kCopy ? 2 * kHeader : kHeader);
  const bool is_handle =
      type == kGraph || type == kWaitForEvent || type == kRecordEvent || type == kFree;
  return task_of(context, type, is_handle ? context.get<uint64_t>(own) : own);
}

// Each maker takes the arguments that follow those which say where the task is to go.
using Rest = std::array<uint64_t, 5>;
using Maker = Task (*)(Context&, const Rest&);

template <TaskType kType>
Task typed(Context& context, const Rest& rest) {
  return task_of(context, kType, rest[0]);
}

Task general(Context& context, const Rest& rest) { return general_task(context, rest[0]); }

Task copy_1d(Context& context, const Rest& rest) {
  return copy_task(context, {{rest[0]}, {rest[1]}, {rest[2]}, static_cast<Direction>(rest[3])});
}

template <bool kToSymbol>
Task copy_of_symbol(Context& context, const Rest& rest) {
  auto [to, from, size, offset, given] = rest;
  const auto direction = static_cast<Direction>(given);
  Address& symbol = kToSymbol ? to : from;
  symbol = within_symbol(context, symbol, {offset, size}, direction,
                         kToSymbol ? Direction::kHostToDevice : Direction::kDeviceToHost);
  return copy_task(context, {{to}, {from}, {size}, direction});
}

template <Maker kMake>
void add(Context& context, Out<NodeId> result, GraphId graph, Address parents, uint64_t count,
         uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) {
  context.graphs.graph(graph);
  context.put(result, context.graphs.add(graph, read_nodes(context, parents, count),
                                         kept(context, kMake(context, {a, b, c, d, e}))));
}

template <bool kLast>
void add_general(Context& context, Out<NodeId> result, GraphId graph, Address parents, uint64_t a,
                 uint64_t b, uint64_t c) {
  add<general>(context, result, graph, parents, after_edge_data(context, kLast, a, b),
               after_edge_data(context, kLast, b, c), 0, 0, 0, 0);
}

void replace(Context& context, std::shared_ptr<const Task>& task, Task fresh) {
  if (fresh.type != task->type) throw Refusal(CudaError::kInvalidValue, say<"graph.node_type">());
  task = kept(context, std::move(fresh));
}

template <Maker kMake>
void set(Context& context, NodeId node, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  replace(context, context.graphs.node(node).task, kMake(context, {a, b, c, d}));
}

template <Maker kMake>
void set_in_executable(Context& context, ExecutableId executable, NodeId node, uint64_t a,
                       uint64_t b, uint64_t c, uint64_t d) {
  replace(context, context.graphs.step(executable, node).task, kMake(context, {a, b, c, d}));
}

KernelCall& kernel_of(Context& context, NodeId node) {
  const std::shared_ptr<KernelCall>& kernel = context.graphs.node(node).task->kernel;
  if (!kernel) throw Refusal(CudaError::kInvalidValue, say<"graph.node_type">());
  return *kernel;
}

// The values, and after them a pointer to each.
Address show_arguments(Context& context, const KernelCall& call) {
  const std::vector<machine::Parameter>& layout =
      context.modules.kernel(call.function).info->parameters;
  const uint64_t table = (call.parameters.size() / sizeof(Address) + 1) * sizeof(Address);
  const SharedMemory::Block block = context.buffers.lend(table + layout.size() * sizeof(Address));
  std::ranges::copy(call.parameters, block.bytes.begin());
  for (size_t i = 0; i < layout.size(); ++i) {
    const Address value = block.pages.address + layout[i].offset;
    std::memcpy(&block.bytes[table + i * sizeof value], &value, sizeof value);
  }
  return block.pages.address + table;
}

void get_kernel(Context& context, NodeId node, Out<KernelParameters> result) {
  KernelCall& call = kernel_of(context, node);
  if (call.shown_at == 0) call.shown_at = show_arguments(context, call);
  context.put(result,
              {call.function, call.shape.grid, call.shape.block,
               static_cast<uint32_t>(call.shape.dynamic_shared_bytes), 0, call.shown_at, 0});
}

void set_kernel_attribute(Context& context, NodeId node, int32_t id, Address value) {
  Task task = *context.graphs.node(node).task;
  KernelCall call = kernel_of(context, node);
  apply_attribute(call.shape, id, context.get<std::array<uint32_t, 3>>(value));
  task.kernel = std::make_shared<KernelCall>(std::move(call));
  task.run = launcher_of(task.kernel);
  context.graphs.node(node).task = std::make_shared<const Task>(std::move(task));
}

}  // namespace

std::vector<Function> node_functions() {
  return {
      function<add_general<false>>("cudaGraphAddNode"),
      function<add_general<true>>("cudaGraphAddNode_v2"),
      function<add<typed<kKernel>>>("cudaGraphAddKernelNode"),
      function<add<typed<kCopy>>>("cudaGraphAddMemcpyNode"),
      function<add<copy_1d>>("cudaGraphAddMemcpyNode1D"),
      function<add<copy_of_symbol<true>>>("cudaGraphAddMemcpyNodeToSymbol"),
      function<add<copy_of_symbol<false>>>("cudaGraphAddMemcpyNodeFromSymbol"),
      function<add<typed<kFill>>>("cudaGraphAddMemsetNode"),
      function<add<typed<kHost>>>("cudaGraphAddHostNode"),
      function<add<typed<kGraph>>>("cudaGraphAddChildGraphNode"),
      function<add<typed<kEmpty>>>("cudaGraphAddEmptyNode"),
      function<add<typed<kRecordEvent>>>("cudaGraphAddEventRecordNode"),
      function<add<typed<kWaitForEvent>>>("cudaGraphAddEventWaitNode"),
      function<add<typed<kAllocate>>>("cudaGraphAddMemAllocNode"),
      function<add<typed<kFree>>>("cudaGraphAddMemFreeNode"),
      function<get_kernel>("cudaGraphKernelNodeGetParams"),
      function<set_kernel_attribute>("cudaGraphKernelNodeSetAttribute"),
      function<set<general>>("cudaGraphNodeSetParams"),
      function<set<typed<kKernel>>>("cudaGraphKernelNodeSetParams"),
      function<set<typed<kCopy>>>("cudaGraphMemcpyNodeSetParams"),
      function<set<copy_1d>>("cudaGraphMemcpyNodeSetParams1D"),
      function<set<typed<kFill>>>("cudaGraphMemsetNodeSetParams"),
      function<set<typed<kHost>>>("cudaGraphHostNodeSetParams"),
      function<set_in_executable<general>>("cudaGraphExecNodeSetParams"),
      function<set_in_executable<typed<kKernel>>>("cudaGraphExecKernelNodeSetParams"),
      function<set_in_executable<typed<kCopy>>>("cudaGraphExecMemcpyNodeSetParams"),
      function<set_in_executable<copy_1d>>("cudaGraphExecMemcpyNodeSetParams1D"),
      function<set_in_executable<typed<kFill>>>("cudaGraphExecMemsetNodeSetParams"),
      function<set_in_executable<typed<kHost>>>("cudaGraphExecHostNodeSetParams"),
      function<set_in_executable<typed<kGraph>>>("cudaGraphExecChildGraphNodeSetParams"),
  };
}

}  // namespace warpschool::runtime
