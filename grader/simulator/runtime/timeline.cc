#include "simulator/runtime/timeline.h"

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {
namespace {

constexpr uint64_t kStepsOfAnyWork = 1000;
// Past this many streams with unfinished work, all of it is taken as finished, to bound the cost.
constexpr size_t kMaxBusyStreams = 128;

constexpr uint32_t kPollsUntilDone = 4;
// Far from small integers, which a program may pass as a handle by mistake.
constexpr uint64_t kFirstHandle = 0x5'7000'0000;

void refuse_if_reset(uint64_t handle, uint64_t last_reset, bool is_stream) {
  if (handle < kFirstHandle || handle > last_reset) return;
  throw Refusal(is_stream ? CudaError::kInvalidResourceHandle : CudaError::kContextIsDestroyed,
                say<"handle.reset(is_stream)">(is_stream));
}

}  // namespace

void Timeline::set_caller(uint64_t thread, bool defaults_to_own_stream) {
  caller_ = thread;
  defaults_to_own_stream_ = defaults_to_own_stream;
}

StreamId Timeline::resolve(StreamId id) {
  if (id == StreamId::kDefault && !defaults_to_own_stream_) return StreamId::kLegacy;
  if (id != StreamId::kDefault && id != StreamId::kPerThread) return id;
  if (!own_streams_.contains(caller_)) own_streams_[caller_] = create_stream(0, 0);
  return own_streams_[caller_];
}

void Timeline::reset() {
  wait_for_device();
  streams_ = {{StreamId::kLegacy, {}}};
  own_streams_.clear();
  events_.clear();
  last_handle_reset_ = next_handle();
}

StreamId Timeline::create_stream(uint32_t flags, int32_t priority) {
  const StreamId id{next_handle()};
  streams_[id] = {flags, priority};
  has_several_streams_ = true;
  return id;
}

void Timeline::destroy_stream(StreamId id) {
  if (id <= StreamId::kPerThread) {
    throw Refusal(CudaError::kInvalidResourceHandle, say<"stream.default">());
  }
  find(id);
  streams_.erase(id);
}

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
  id = resolve(id);
  Stream& stream = find(id);
  const bool blocking = stream.is_blocking();
  if (id == StreamId::kLegacy) {
    join(stream.clock, blocking_);
  } else if (blocking) {
    join(stream.clock, find(StreamId::kLegacy).clock);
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

bool Timeline::poll(StreamId id) {
  Stream& stream = find(id);
  return poll(resolve(id) == StreamId::kLegacy ? blocking_ : stream.clock, stream.polls);
}

bool Timeline::poll(EventId id) { return poll(find(id).clock, find(id).polls); }

bool Timeline::poll(const Clock& moment, Polls& polls) const {
  uint64_t latest = 0;
  for (const auto& [stream, number] : moment) {
    if (!is_finished({stream, number})) latest = std::max(latest, number);
  }
  if (latest != polls.ticket) polls = {latest};
  return latest == 0 || ++polls.count >= kPollsUntilDone;
}

bool Timeline::is_within(Ticket ticket, const Clock& moment) {
  const auto known = moment.find(ticket.stream);
  return known != moment.end() && ticket.number <= known->second;
}

bool Timeline::is_in_branch(Ticket ticket) const {
  const auto found = streams_.find(ticket.stream);
  return found != streams_.end() && found->second.is_branch;
}

bool Timeline::comes_before(Ticket ticket, StreamId stream) const {
  return is_finished(ticket) || is_within(ticket, streams_.at(stream).clock);
}

Timeline::Stream& Timeline::find(StreamId id) {
  const auto found = streams_.find(resolve(id));
  if (found != streams_.end()) return found->second;
  refuse_if_reset(static_cast<uint64_t>(id), last_handle_reset_, true);
  throw Refusal(CudaError::kInvalidResourceHandle, say<"stream.unknown">());
}

Timeline::Event& Timeline::find(EventId id) {
  const auto found = events_.find(id);
  if (found != events_.end()) return found->second;
  refuse_if_reset(static_cast<uint64_t>(id), last_handle_reset_, false);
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

uint64_t Timeline::next_handle() { return kFirstHandle + 16 * ++handles_; }

}  // namespace warpschool::runtime
