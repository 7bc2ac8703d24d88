// Streams and events.

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

constexpr uint32_t kStreamFlags = 0x1;
constexpr uint32_t kEventFlags = 0x7;
constexpr uint32_t kDisableTiming = 0x2;
constexpr uint32_t kExternal = 0x1;  // In a capture, a record or a wait becomes a node.
constexpr double kMillisecondsPerStep = 1e-6;

void check_flags(uint32_t flags, uint32_t known) {
  if ((flags & ~known) == 0) return;
  throw Refusal(CudaError::kInvalidValue, say<"stream.flags(flags)">(flags));
}

StreamId traced(Context& context, StreamId stream) {
  context.call.stream = static_cast<uint64_t>(stream);
  return stream;
}

EventId traced(Context& context, EventId event) {
  context.call.object = static_cast<uint64_t>(event);
  return event;
}

void create_stream_with_priority(Context& context, Out<StreamId> result, uint32_t flags,
                                 int32_t priority) {
  check_flags(flags, kStreamFlags);
  priority = std::clamp(priority, Timeline::kGreatestPriority, 0);
  context.put(result, traced(context, context.timeline.create_stream(flags, priority)));
}

void create_stream_with_flags(Context& context, Out<StreamId> result, uint32_t flags) {
  create_stream_with_priority(context, result, flags, 0);
}

void create_stream(Context& context, Out<StreamId> result) {
  create_stream_with_flags(context, result, 0);
}

void destroy_stream(Context& context, StreamId stream) {
  context.timeline.destroy_stream(traced(context, stream));
}

void wait_for_stream(Context& context, StreamId stream) {
  context.captures.check_wait(traced(context, stream));
  context.wait_for(stream);
}

void wait_for_event(Context& context, EventId event) {
  context.captures.check_wait(traced(context, event));
  context.wait_for(event);
}

template <typename Id>
void query(Context& context, Id id) {
  context.captures.check_wait(traced(context, id));
  if (!context.timeline.poll(id)) throw Refusal(CudaError::kNotReady, {});
  context.wait_for(id);
}

void make_stream_wait(Context& context, StreamId stream, EventId event, uint32_t flags) {
  traced(context, stream);
  traced(context, event);
  if ((flags & kExternal) != 0 || !context.captures.make_wait(stream, event))
    submit(context, stream, wait_task(context, event));
}

void get_priority_range(Context& context, Out<int32_t> least, Out<int32_t> greatest) {
  if (least.address != 0) context.put(least, 0);
  if (greatest.address != 0) context.put(greatest, Timeline::kGreatestPriority);
}

void create_event_with_flags(Context& context, Out<EventId> result, uint32_t flags) {
  check_flags(flags, kEventFlags);
  context.put(result, traced(context, context.timeline.create_event(flags)));
}

void create_event(Context& context, Out<EventId> result) {
  create_event_with_flags(context, result, 0);
}

void destroy_event(Context& context, EventId event) {
  context.timeline.destroy_event(traced(context, event));
}

void record_event_with_flags(Context& context, EventId event, StreamId stream, uint32_t flags) {
  traced(context, stream);
  traced(context, event);
  if ((flags & kExternal) != 0 || !context.captures.record(event, stream))
    submit(context, stream, record_task(context, event));
}

void record_event(Context& context, EventId event, StreamId stream) {
  record_event_with_flags(context, event, stream, 0);
}

const Timeline::Event& timed_event(Context& context, EventId id, bool is_start) {
  const Timeline::Event& event = context.timeline.event(id);
  context.captures.check_wait(id);
  if ((event.flags & kDisableTiming) != 0) {
    throw Refusal(CudaError::kInvalidResourceHandle, say<"event.untimed(is_start)">(is_start));
  }
  if (!event.recorded) {
    throw Refusal(CudaError::kInvalidResourceHandle, say<"event.unrecorded(is_start)">(is_start));
  }
  return event;
}

void elapsed_time(Context& context, Out<float> result, EventId start_id, EventId end_id) {
  context.call.other = static_cast<uint64_t>(end_id);
  const Timeline::Event& start = timed_event(context, traced(context, start_id), true);
  const Timeline::Event& end = timed_event(context, end_id, false);
  if (!context.timeline.is_finished(start.ticket) || !context.timeline.is_finished(end.ticket)) {
    // A program that polls gets its answer the next time.
    context.wait_for(start_id);
    context.wait_for(end_id);
    throw Refusal(CudaError::kNotReady, say<"event.not_ready">());
  }
  const auto steps = static_cast<int64_t>(end.time - start.time);
  const auto milliseconds = static_cast<float>(static_cast<double>(steps) * kMillisecondsPerStep);
  context.put(result, milliseconds);
  context.call.value = milliseconds;
  context.journal.gave_event_time = true;
}

}  // namespace

std::vector<Function> stream_functions() {
  return {
      function<create_stream>("cudaStreamCreate"),
      function<create_stream_with_flags>("cudaStreamCreateWithFlags"),
      function<create_stream_with_priority>("cudaStreamCreateWithPriority"),
      function<destroy_stream>("cudaStreamDestroy"),
      function<wait_for_stream>("cudaStreamSynchronize"),
      function<query<StreamId>>("cudaStreamQuery"),
      function<make_stream_wait>("cudaStreamWaitEvent"),
      function<get_priority_range>("cudaDeviceGetStreamPriorityRange"),
      function<create_event>("cudaEventCreate"),
      function<create_event_with_flags>("cudaEventCreateWithFlags"),
      function<destroy_event>("cudaEventDestroy"),
      function<record_event>("cudaEventRecord"),
      function<record_event_with_flags>("cudaEventRecordWithFlags"),
      function<wait_for_event>("cudaEventSynchronize"),
      function<query<EventId>>("cudaEventQuery"),
      function<elapsed_time>("cudaEventElapsedTime"),
      function<elapsed_time>("cudaEventElapsedTime_v2"),
  };
}

}  // namespace warpschool::runtime
