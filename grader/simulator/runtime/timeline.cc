#include "simulator/runtime/timeline.h"

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {
namespace {

constexpr uint32_t kNonBlocking = 1;
constexpr uint64_t kStepsOfAnyWork = 1000;
// Past this many streams with unfinished work, all of it is taken as finished, to bound the cost.
constexpr size_t kMaxBusyStreams = 128;

// cudaStreamLegacy and cudaStreamPerThread. The first orders more, so it accuses no more programs.
StreamId canonical(StreamId id) { return id <= StreamId{2} ? StreamId::kDefault : id; }

}  // namespace

StreamId Timeline::create_stream(uint32_t flags, int32_t priority) {
  const StreamId id{next_handle()};
  streams_[id] = {flags, priority};
  has_several_streams_ = true;
  return id;
}

void Timeline::destroy_stream(StreamId id) {
  if (canonical(id) == StreamId::kDefault) {
    throw Refusal(CudaError::kInvalidResourceHandle, say<"stream.default">());
  }
  find(id);
  streams_.erase(id);
}

const Timeline::Stream& Timeline::stream(StreamId id) { return find(id); }

EventId Timeline::create_event(uint32_t flags) {
  const EventId id{next_handle()};
  events_[id] = {flags};
  return id;
}

void Timeline::destroy_event(EventId id) {
  find(id);
  events_.erase(id);
}

const Timeline::Event& Timeline::event(EventId id) { return find(id); }

Ticket Timeline::enqueue(StreamId id, uint64_t steps) {
  id = canonical(id);
  Stream& stream = find(id);
  const bool blocking = (stream.flags & kNonBlocking) == 0;
  if (id == StreamId::kDefault) {
    join(stream.clock, blocking_);
  } else if (blocking) {
    join(stream.clock, find(StreamId::kDefault).clock);
  }
  stream.clock[id] = ++tickets_;
  if (blocking) join(blocking_, stream.clock);
  if (std::max(blocking_.size(), stream.clock.size()) > kMaxBusyStreams) wait_for_device();
  time_ += kStepsOfAnyWork + steps;
  return {id, tickets_};
}

void Timeline::record(EventId event, StreamId stream) {
  Event& recorded = find(event);
  recorded.ticket = enqueue(stream);
  recorded.clock = find(stream).clock;
  recorded.time = time_;
  recorded.recorded = true;
}

void Timeline::make_wait(StreamId stream, EventId event) {
  join(find(stream).clock, find(event).clock);
  enqueue(stream);
}

void Timeline::wait_for(StreamId id) {
  enqueue(id);
  join(host_, find(id).clock);
}

void Timeline::wait_for(EventId id) { join(host_, find(id).clock); }

void Timeline::wait_for_device() {
  finished_up_to_ = tickets_;
  host_.clear();
  blocking_.clear();
}

bool Timeline::is_finished(Ticket ticket) const {
  const auto known = host_.find(ticket.stream);
  return ticket.number <= (known == host_.end() ? finished_up_to_ : known->second);
}

bool Timeline::comes_before(Ticket ticket, StreamId stream) const {
  const Clock& clock = streams_.at(stream).clock;
  const auto known = clock.find(ticket.stream);
  return is_finished(ticket) || (known != clock.end() && ticket.number <= known->second);
}

Timeline::Stream& Timeline::find(StreamId id) {
  const auto found = streams_.find(canonical(id));
  if (found != streams_.end()) return found->second;
  throw Refusal(CudaError::kInvalidResourceHandle, say<"stream.unknown">());
}

Timeline::Event& Timeline::find(EventId id) {
  const auto found = events_.find(id);
  if (found != events_.end()) return found->second;
  throw Refusal(CudaError::kInvalidResourceHandle, say<"event.unknown">());
}

// Leaves out finished work, which keeps clocks as small as the number of busy streams.
void Timeline::join(Clock& into, const Clock& other) const {
  if (&into != &host_) {
    std::erase_if(into, [&](const auto& last) { return is_finished({last.first, last.second}); });
  }
  for (const auto& [stream, number] : other) {
    if (!is_finished({stream, number})) into[stream] = std::max(into[stream], number);
  }
}

// Far from small integers, which a program may pass as a handle by mistake.
uint64_t Timeline::next_handle() { return 0x5'7000'0000 + 16 * ++handles_; }

}  // namespace warpschool::runtime
