#include "simulator/runtime/task.h"

#include "simulator/runtime/context.h"

namespace warpschool::runtime {
namespace {

Task memory_task(Context& context, TaskType type, Address base) {
  const auto* found = context.buffers.find(base);
  if (found == nullptr || found->first != base || !found->second.is_of_graph) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"graph.foreign_memory(address)">(context.buffers.describe(base)));
  }
  return {type, [base](Context& later, StreamId stream) {
            later.timeline.enqueue(stream);
            later.buffers.forget_contents(base);
          }};
}

}  // namespace

void submit(Context& context, StreamId stream, Task task) {
  if (!context.captures.takes(stream)) return task.run(context, stream);
  context.captures.add(stream, kept(context, std::move(task)));
  context.call.name.insert(0, "captured ");
}

std::shared_ptr<const Task> kept(Context& context, Task task) {
  task.call = context.call.name;
  task.site = context.site;
  return std::make_shared<const Task>(std::move(task));
}

Task record_task(Context& context, EventId event) {
  context.timeline.event(event);
  return {TaskType::kRecordEvent, [event](Context& later, StreamId stream) {
            later.captures.forget(event);
            later.timeline.record(event, stream);
          }};
}

Task wait_task(Context& context, EventId event) {
  context.timeline.event(event);
  return {TaskType::kWaitForEvent,
          [event](Context& later, StreamId stream) { later.timeline.make_wait(stream, event); }};
}

Task allocation_task(Context& context, Address base) {
  if (auto* found = context.buffers.find(base)) found->second.is_of_graph = true;
  return memory_task(context, TaskType::kAllocate, base);
}

Task free_task(Context& context, Address base) {
  return memory_task(context, TaskType::kFree, base);
}

}  // namespace warpschool::runtime
