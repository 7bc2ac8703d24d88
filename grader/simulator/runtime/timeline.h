#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace warpschool::runtime {

// kDefault is one of the other two, as the caller was compiled.
enum class StreamId : uint64_t { kDefault = 0, kLegacy = 1, kPerThread = 2 };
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
  static constexpr uint32_t kNonBlocking = 1;
  static constexpr int32_t kGreatestPriority = -5;

  // For each stream, its last ticket that comes before some moment.
  using Clock = std::map<StreamId, uint64_t>;

  // How often the host has asked whether the same work is done.
  struct Polls {
    uint64_t ticket = 0;
    uint32_t count = 0;
  };

  struct Stream {
    uint32_t flags = 0;
    int32_t priority = 0;
    bool is_branch = false;  // Of a graph. The program does not know of it.
    Clock clock;
    Polls polls;
    std::map<int32_t, std::array<uint32_t, 16>> attributes;

    bool is_blocking() const { return (flags & kNonBlocking) == 0; }
  };

  struct Event {
    uint32_t flags = 0;
    bool recorded = false;
    Ticket ticket;
    uint64_t time = 0;  // In steps.
    Clock clock;
    Polls polls;
  };

  // Decides what kDefault and kPerThread stand for, until the next call.
  void set_caller(uint64_t thread, bool defaults_to_own_stream);
  StreamId resolve(StreamId id);
  // Destroys all streams and events, as cudaDeviceReset does.
  void reset();

  StreamId create_stream(uint32_t flags, int32_t priority);
  void destroy_stream(StreamId id);
  Stream& stream(StreamId id) { return find(id); }

  EventId create_event(uint32_t flags);
  void destroy_event(EventId id);
  const Event& event(EventId id);

  Ticket enqueue(StreamId id, uint64_t steps = 0);
  void record(EventId event, StreamId stream);
  void make_wait(StreamId stream, EventId event);
  // The stream's later work comes after that moment.
  void make_follow(StreamId stream, const Clock& moment) { join(find(stream).clock, moment); }

  // The host's waits.
  void wait_for(StreamId id);
  void wait_for(EventId id);
  void wait_for(const Clock& moment) { join(host_, moment); }
  void wait_for_device();
  // Whether a query finds the work done. Unfinished work is done only after a few queries, so that
  // a loop ends, and a single query is no wait.
  bool poll(StreamId id);
  bool poll(EventId id);

  // A callback has run at that moment, and may have told the host so in some way of its own. That
  // cannot have been before the present call, so for new work it counts from the end of that call.
  void note_callback(const Clock& moment) { join(signalled_, moment); }
  void end_call() { signalled_earlier_ = signalled_; }
  bool may_be_signalled(Ticket ticket) const { return is_within(ticket, signalled_); }
  bool may_be_signalled_earlier(Ticket ticket) const {
    return is_within(ticket, signalled_earlier_);
  }

  static bool is_within(Ticket ticket, const Clock& moment);
  bool is_in_branch(Ticket ticket) const;
  bool is_finished(Ticket ticket) const;
  // Whether a GPU would finish that work before it starts the stream's latest.
  bool comes_before(Ticket ticket, StreamId stream) const;
  // Whether the program has ever created one.
  bool has_several_streams() const { return has_several_streams_; }

 private:
  Stream& find(StreamId id);
  Event& find(EventId id);
  void join(Clock& into, const Clock& other) const;
  bool poll(const Clock& moment, Polls& polls) const;
  uint64_t next_handle();

  std::map<StreamId, Stream> streams_{{StreamId::kLegacy, {}}};
  std::map<uint64_t, StreamId> own_streams_;  // By thread.
  uint64_t caller_ = 0;
  bool defaults_to_own_stream_ = false;
  std::map<EventId, Event> events_;
  Clock blocking_;  // The work of all streams that the default stream waits for.
  Clock host_;
  Clock signalled_;
  Clock signalled_earlier_;
  uint64_t last_handle_reset_ = 0;
  uint64_t finished_up_to_ = 0;  // In every stream.
  uint64_t tickets_ = 0;
  uint64_t handles_ = 0;
  uint64_t time_ = 0;
  bool has_several_streams_ = false;
};

}  // namespace warpschool::runtime
