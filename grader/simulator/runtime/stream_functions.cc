// Streams and events.

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

constexpr uint32_t kStreamFlags = 0x1;
constexpr uint32_t kEventFlags = 0x7;
constexpr uint32_t kDisableTiming = 0x2;
constexpr int32_t kGreatestPriority = -5;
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
  priority = std::clamp(priority, kGreatestPriority, 0);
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

// Also a query, which finds the work done, and a callback, which runs after it.
void wait_for_stream(Context& context, StreamId stream) {
  context.wait_for(traced(context, stream));
}

void make_stream_wait(Context& context, StreamId stream, EventId event) {
  context.timeline.make_wait(traced(context, stream), traced(context, event));
}

void get_stream_flags(Context& context, StreamId stream, Out<uint32_t> flags) {
  context.put(flags, context.timeline.stream(stream).flags);
}

void get_stream_priority(Context& context, StreamId stream, Out<int32_t> priority) {
  context.put(priority, context.timeline.stream(stream).priority);
}

void is_capturing(Context& context, StreamId stream, Out<int32_t> status) {
  context.timeline.stream(stream);
  context.put(status, 0);
}

void get_priority_range(Context& context, Out<int32_t> least, Out<int32_t> greatest) {
  if (least.address != 0) context.put(least, 0);
  if (greatest.address != 0) context.put(greatest, kGreatestPriority);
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

void record_event(Context& context, EventId event, StreamId stream) {
  context.timeline.record(traced(context, event), traced(context, stream));
}

void wait_for_event(Context& context, EventId event) { context.wait_for(traced(context, event)); }

const Timeline::Event& timed_event(Context& context, EventId id, bool is_start) {
  const Timeline::Event& event = context.timeline.event(id);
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
      function<wait_for_stream>("cudaStreamQuery"),
      function<wait_for_stream>("cudaStreamAddCallback"),
      function<wait_for_stream>("cudaLaunchHostFunc"),
      function<make_stream_wait>("cudaStreamWaitEvent"),
      function<get_stream_flags>("cudaStreamGetFlags"),
      function<get_stream_priority>("cudaStreamGetPriority"),
      function<is_capturing>("cudaStreamIsCapturing"),
      function<get_priority_range>("cudaDeviceGetStreamPriorityRange"),
      function<create_event>("cudaEventCreate"),
      function<create_event_with_flags>("cudaEventCreateWithFlags"),
      function<destroy_event>("cudaEventDestroy"),
      function<record_event>("cudaEventRecord"),
      function<record_event>("cudaEventRecordWithFlags"),
      function<wait_for_event>("cudaEventSynchronize"),
      function<wait_for_event>("cudaEventQuery"),
      function<elapsed_time>("cudaEventElapsedTime"),
      function<elapsed_time>("cudaEventElapsedTime_v2"),
  };
}

}  // namespace warpschool::runtime
