// Functions of the program's that run in a stream's order. The child chooses the moment: see its
// callbacks.cc.
#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

void enqueue(Context& context, StreamId stream, Address function, Address data,
             Out<uint64_t> number) {
  context.call.stream = static_cast<uint64_t>(stream);
  if (function == 0) throw Refusal(CudaError::kInvalidValue, say<"memory.null">());
  if (context.captures.takes(stream))
    return submit(context, stream, {.type = TaskType::kHost, .callback = {function, data}});
  const Ticket ticket = context.timeline.enqueue(stream);
  context.put(number, ticket.number);
  context.due_callbacks[ticket.number] = context.timeline.stream(stream).clock;
}

void add_callback(Context& context, StreamId stream, Address function, Address data,
                  Out<uint64_t> number) {
  context.captures.forbid(stream, say<"capture.callback">());
  enqueue(context, stream, function, data, number);
}

void awaited(Context& context, uint64_t number) {
  const auto due = context.due_callbacks.find(number);
  if (due == context.due_callbacks.end()) return;
  context.timeline.wait_for(due->second);
  context.in_flight.open_finished();
}

// Returns the status that the callback is to be given.
CudaError before(Context& context, uint64_t number) {
  const auto due = context.due_callbacks.extract(number);
  if (!due) return context.fault;
  context.begin_callback(due.mapped());
  return context.fault;
}

void after(Context& context) { context.in_flight.take_back(); }

}  // namespace

std::vector<Function> callback_functions() {
  return {
      function<enqueue>("cudaLaunchHostFunc"),
      function<add_callback>("cudaStreamAddCallback"),
      function<awaited>(protocol::kCallbackAwaited, Needs::kBookkeeping),
      function<before>(protocol::kBeforeCallback, Needs::kBookkeeping),
      function<after>(protocol::kAfterCallback, Needs::kBookkeeping),
  };
}

}  // namespace warpschool::runtime
