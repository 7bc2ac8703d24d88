#pragma once

#include <list>
#include <string_view>

#include "simulator/runtime/graphs/graphs.h"
#include "simulator/runtime/refusal.h"

namespace warpschool::runtime {

// cudaStreamCaptureMode
enum class CaptureMode : uint32_t { kGlobal, kThreadLocal, kRelaxed };

struct Capture {
  GraphId graph{};
  StreamId origin{};
  CaptureMode mode = CaptureMode::kGlobal;
  uint64_t thread = 0;
  bool is_invalid = false;
  // For each stream that takes part: the nodes that its next work depends on.
  std::map<StreamId, std::vector<NodeId>> tails;
};

// The streams whose work goes into a graph. A call that a capture forbids is a Refusal, and most
// such calls also invalidate the capture.
class Captures {
 public:
  Captures(Timeline& timeline, Graphs& graphs) : timeline_(timeline), graphs_(graphs) {}

  void begin(StreamId stream, CaptureMode mode, uint64_t thread);
  GraphId end(StreamId stream, uint64_t thread);
  // Null if the stream is not being captured.
  Capture* of(StreamId stream);

  // To be asked before any work is put into a stream: whether it is to be added here instead.
  bool takes(StreamId stream);
  void add(StreamId stream, std::shared_ptr<const Task> task);
  // Each returns false if no capture is concerned, and the caller is to do as usual.
  bool record(EventId event, StreamId stream);
  bool make_wait(StreamId stream, EventId event);
  void forget(EventId event) { events_.erase(event); }

  // For what cannot be captured.
  void forbid(StreamId stream, const Phrase& why);
  // Before the host waits for something, and before any call.
  void check_wait(StreamId stream);
  void check_wait(EventId event);
  void check_call(std::string_view name, uint64_t first_argument, uint64_t thread);

  CaptureMode& mode_of(uint64_t thread) { return thread_modes_[thread]; }
  void clear();

 private:
  struct CapturedEvent {
    GraphId graph{};
    std::vector<NodeId> nodes;
  };

  Capture* capture_of(const CapturedEvent& event);
  bool is_joined(const Capture& capture);

  Timeline& timeline_;
  Graphs& graphs_;
  std::list<Capture> captures_;
  std::map<EventId, CapturedEvent> events_;  // Those last recorded in a capture.
  std::map<uint64_t, CaptureMode> thread_modes_;
};

}  // namespace warpschool::runtime
