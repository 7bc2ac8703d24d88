#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "simulator/runtime/launch_shape.h"
#include "simulator/runtime/timeline.h"

namespace warpschool::runtime {

struct Context;
struct Step;

// cudaGraphNodeType
enum class TaskType : int32_t {
  kKernel,
  kCopy,
  kFill,
  kHost,
  kGraph,
  kEmpty,
  kWaitForEvent,
  kRecordEvent,
  kAllocate = 10,
  kFree,
};

struct KernelCall {
  Address function = 0;
  LaunchShape shape;
  std::vector<std::byte> parameters;
  Address shown_at = 0;  // Where the program has been shown the parameters, if it has asked.
};

// Work whose arguments have been read and checked. A stream does it at once, and a graph keeps it.
struct Task {
  TaskType type = TaskType::kEmpty;
  std::function<void(Context&, StreamId)> run;  // None if it is empty, a callback or a graph.
  protocol::Callback callback;
  std::shared_ptr<const std::vector<Step>> child;
  std::shared_ptr<KernelCall> kernel;
  std::string call;  // These two are of the call that made it.
  Stack site{};
};

// Does the task in the stream, or adds it to the graph that the stream is being captured into.
void submit(Context& context, StreamId stream, Task task);

// The task, marked as made by the call in progress.
std::shared_ptr<const Task> kept(Context& context, Task task);

Task launch_task(Context& context, Address function, const LaunchShape& shape, Address arguments);
decltype(Task::run) launcher_of(std::shared_ptr<const KernelCall> call);
Task record_task(Context& context, EventId event);
Task wait_task(Context& context, EventId event);
// Memory of a graph has one address for all its launches, and starts undefined in each.
Task allocation_task(Context& context, Address base);
Task free_task(Context& context, Address base);

}  // namespace warpschool::runtime
