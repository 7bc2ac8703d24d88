#include "simulator/runtime/graphs/captures.h"

#include <algorithm>
#include <set>

namespace warpschool::runtime {
namespace {

// They would take effect at once and not in the graph, so only a relaxed capture allows them.
constexpr auto kUnsafeCalls = std::to_array<std::string_view>(
    {"cudaMalloc", "cudaMallocHost", "cudaHostAlloc", "cudaMallocManaged", "cudaMallocPitch",
     "cudaMalloc3D", "cudaFree", "cudaFreeHost", "cudaHostRegister", "cudaHostUnregister",
     "cudaStreamSynchronize", "cudaStreamQuery", "cudaEventSynchronize", "cudaEventQuery"});

[[noreturn]] void invalidate(Capture& capture, CudaError error, Phrase why) {
  capture.is_invalid = true;
  throw Refusal(error, std::move(why));
}

}  // namespace

void Captures::begin(StreamId stream, CaptureMode mode, uint64_t thread) {
  timeline_.stream(stream);
  stream = timeline_.resolve(stream);
  if (stream == StreamId::kLegacy)
    throw Refusal(CudaError::kCaptureUnsupported, say<"capture.legacy">());
  if (of(stream) != nullptr) throw Refusal(CudaError::kIllegalState, say<"capture.twice">());
  captures_.push_back({graphs_.create(), stream, mode, thread, false, {{stream, {}}}});
}

GraphId Captures::end(StreamId stream, uint64_t thread) {
  Capture* const found = of(stream);
  if (found == nullptr) throw Refusal(CudaError::kIllegalState, say<"capture.none">());
  if (found->origin != timeline_.resolve(stream))
    invalidate(*found, CudaError::kCaptureUnmatched, say<"capture.other_stream">());
  const Capture capture = *found;
  captures_.remove_if([&](const Capture& each) { return &each == found; });
  if (capture.is_invalid) throw Refusal(CudaError::kCaptureInvalidated, {});
  if (capture.thread != thread && capture.mode != CaptureMode::kRelaxed)
    throw Refusal(CudaError::kCaptureWrongThread, say<"capture.other_thread">());
  if (!is_joined(capture)) throw Refusal(CudaError::kCaptureUnjoined, say<"capture.unjoined">());
  return capture.graph;
}

bool Captures::is_joined(const Capture& capture) {
  const Graph& graph = graphs_.graph(capture.graph);
  std::set<NodeId> reached;
  for (std::vector<NodeId> open = capture.tails.at(capture.origin); !open.empty();) {
    const NodeId node = open.back();
    open.pop_back();
    if (reached.insert(node).second && graph.contains(node))
      std::ranges::copy(graph.at(node).parents, std::back_inserter(open));
  }
  return std::ranges::all_of(capture.tails, [&](const auto& tail) {
    return std::ranges::all_of(tail.second, [&](NodeId node) { return reached.contains(node); });
  });
}

Capture* Captures::of(StreamId stream) {
  for (Capture& capture : captures_) {
    if (capture.tails.contains(timeline_.resolve(stream))) return &capture;
  }
  return nullptr;
}

bool Captures::takes(StreamId stream) {
  if (const Capture* capture = of(stream)) {
    if (capture->is_invalid) throw Refusal(CudaError::kCaptureInvalidated, {});
    return true;
  }
  for (Capture& capture : captures_) {
    if (timeline_.resolve(stream) == StreamId::kLegacy &&
        timeline_.stream(capture.origin).is_blocking())
      invalidate(capture, CudaError::kCaptureImplicit, say<"capture.implicit">());
  }
  return false;
}

void Captures::add(StreamId stream, std::shared_ptr<const Task> task) {
  Capture& capture = *of(stream);
  std::vector<NodeId>& tail = capture.tails[timeline_.resolve(stream)];
  tail = {graphs_.add(capture.graph, tail, std::move(task))};
}

bool Captures::record(EventId event, StreamId stream) {
  timeline_.event(event);
  if (!takes(stream)) return false;
  Capture& capture = *of(stream);
  events_[event] = {capture.graph, capture.tails[timeline_.resolve(stream)]};
  return true;
}

Capture* Captures::capture_of(const CapturedEvent& event) {
  const auto found = std::ranges::find(captures_, event.graph, &Capture::graph);
  return found == captures_.end() ? nullptr : &*found;
}

bool Captures::make_wait(StreamId stream, EventId event) {
  timeline_.stream(stream);
  const bool is_recorded = timeline_.event(event).recorded;
  Capture* const own = takes(stream) ? of(stream) : nullptr;
  const auto captured = events_.find(event);
  if (captured == events_.end()) {
    if (own && is_recorded)
      invalidate(*own, CudaError::kCaptureIsolation, say<"capture.isolation">());
    return own != nullptr;
  }
  Capture* const capture = capture_of(captured->second);
  if (capture == nullptr) throw Refusal(CudaError::kInvalidValue, say<"capture.event">());
  if (own && own != capture) invalidate(*own, CudaError::kCaptureMerge, say<"capture.merge">());
  if (timeline_.resolve(stream) == StreamId::kLegacy)
    invalidate(*capture, CudaError::kCaptureImplicit, say<"capture.implicit">());
  std::vector<NodeId>& tail = capture->tails[timeline_.resolve(stream)];
  for (const NodeId node : captured->second.nodes) {
    if (std::ranges::count(tail, node) == 0) tail.push_back(node);
  }
  return true;
}

void Captures::forbid(StreamId stream, const Phrase& why) {
  if (takes(stream)) invalidate(*of(stream), CudaError::kCaptureUnsupported, why);
}

void Captures::check_wait(StreamId stream) {
  if (takes(stream)) forbid(stream, say<"capture.wait">());
}

void Captures::check_wait(EventId event) {
  const auto captured = events_.find(event);
  if (captured == events_.end()) return;
  if (Capture* capture = capture_of(captured->second))
    invalidate(*capture, CudaError::kCapturedEvent, say<"capture.event">());
  throw Refusal(CudaError::kInvalidValue, say<"capture.event">());
}

void Captures::check_call(std::string_view name, uint64_t first_argument, uint64_t thread) {
  // A wait for a captured event has an error of its own.
  if (name.starts_with("cudaEvent") && events_.contains(EventId{first_argument})) return;
  for (Capture& capture : captures_) {
    if (name == "cudaDeviceSynchronize")
      invalidate(capture, CudaError::kCaptureUnsupported, say<"capture.wait">());
    const CaptureMode own = mode_of(thread);
    const bool binds = capture.thread == thread
                           ? own != CaptureMode::kRelaxed && capture.mode != CaptureMode::kRelaxed
                           : own == CaptureMode::kGlobal && capture.mode == CaptureMode::kGlobal;
    if (!binds || std::ranges::count(kUnsafeCalls, name) == 0) continue;
    const bool waits = name.ends_with("Synchronize") || name.ends_with("Query");
    invalidate(capture, CudaError::kCaptureUnsupported,
               waits ? say<"capture.wait">() : say<"capture.unsafe">());
  }
}

void Captures::clear() {
  captures_.clear();
  events_.clear();
}

}  // namespace warpschool::runtime
