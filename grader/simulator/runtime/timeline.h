#pragma once

#include <cstdint>
#include <map>

namespace warpschool::runtime {

enum class StreamId : uint64_t { kDefault = 0 };
enum class EventId : uint64_t {};

// Names one piece of work in a stream.
struct Ticket {
  StreamId stream{};
  uint64_t number = 0;
};

// The simulator does all work at once. This tracks which of it a GPU would be sure to have
// finished, given what the host has waited for. An unknown handle is a Refusal.
class Timeline {
 public:
  // For each stream, its last ticket that comes before some moment.
  using Clock = std::map<StreamId, uint64_t>;

  struct Stream {
    uint32_t flags = 0;
    int32_t priority = 0;
    Clock clock;
  };

  struct Event {
    uint32_t flags = 0;
    bool recorded = false;
    Ticket ticket;
    uint64_t time = 0;  // In steps.
    Clock clock;
  };

  StreamId create_stream(uint32_t flags, int32_t priority);
  void destroy_stream(StreamId id);
  const Stream& stream(StreamId id);

  EventId create_event(uint32_t flags);
  void destroy_event(EventId id);
  const Event& event(EventId id);

  Ticket enqueue(StreamId id, uint64_t steps = 0);
  void record(EventId event, StreamId stream);
  void make_wait(StreamId stream, EventId event);

  // The host's waits.
  void wait_for(StreamId id);
  void wait_for(EventId id);
  void wait_for_device();

  bool is_finished(Ticket ticket) const;
  // Whether a GPU would finish that work before it starts the stream's latest.
  bool comes_before(Ticket ticket, StreamId stream) const;
  // Whether the program has ever created one.
  bool has_several_streams() const { return has_several_streams_; }

 private:
  Stream& find(StreamId id);
  Event& find(EventId id);
  void join(Clock& into, const Clock& other) const;
  uint64_t next_handle();

  std::map<StreamId, Stream> streams_{{StreamId::kDefault, {}}};
  std::map<EventId, Event> events_;
  Clock blocking_;  // The work of all streams that the default stream waits for.
  Clock host_;
  uint64_t finished_up_to_ = 0;  // In every stream.
  uint64_t tickets_ = 0;
  uint64_t handles_ = 0;
  uint64_t time_ = 0;
  bool has_several_streams_ = false;
};

}  // namespace warpschool::runtime
