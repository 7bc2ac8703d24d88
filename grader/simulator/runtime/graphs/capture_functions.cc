// Capturing a stream's work into a graph.
#include <algorithm>

#include "simulator/runtime/functions.h"
#include "simulator/runtime/graphs/node_lists.h"

namespace warpschool::runtime {
namespace {

// cudaStreamCaptureStatus
enum class Status : int32_t { kNone, kActive, kInvalid };

CaptureMode checked(CaptureMode mode) {
  if (mode <= CaptureMode::kRelaxed) return mode;
  throw Refusal(CudaError::kInvalidValue, say<"stream.flags(flags)">(static_cast<uint32_t>(mode)));
}

void begin(Context& context, StreamId stream, CaptureMode mode) {
  context.call.stream = static_cast<uint64_t>(stream);
  context.captures.begin(stream, checked(mode), context.thread);
}

void end(Context& context, StreamId stream, Out<GraphId> graph) {
  context.call.stream = static_cast<uint64_t>(stream);
  if (graph.address != 0) context.put(graph, GraphId{});
  const GraphId made = context.captures.end(stream, context.thread);
  if (graph.address != 0) context.put(graph, made);
}

void exchange_mode(Context& context, Out<CaptureMode> mode) {
  const CaptureMode given = checked(context.get<CaptureMode>(mode.address));
  context.put(mode, std::exchange(context.captures.mode_of(context.thread), given));
}

void get_status(Context& context, StreamId stream, Out<Status> status) {
  context.timeline.stream(stream);
  const Capture* capture = context.captures.of(stream);
  const Status of_capture = capture && capture->is_invalid ? Status::kInvalid : Status::kActive;
  context.put(status, capture ? of_capture : Status::kNone);
}

template <bool kLast>
void get_info(Context& context, StreamId stream, Out<Status> status, Out<GraphId> number,
              Out<GraphId> graph, Out<Address> nodes, Address sixth, Address seventh) {
  get_status(context, stream, status);
  Capture* const capture = context.captures.of(stream);
  if (capture == nullptr) return;
  const std::vector<NodeId>& tail = capture->tails[context.timeline.resolve(stream)];
  const Out<uint64_t> count{after_edge_data(context, kLast, sixth, seventh)};
  if (number.address != 0) context.put(number, capture->graph);
  if (graph.address != 0) context.put(graph, capture->graph);
  if (count.address != 0) context.put(count, tail.size());
  if (nodes.address == 0) return;
  const SharedMemory::Block block = context.buffers.lend(std::span(tail).size_bytes());
  std::ranges::copy(std::as_bytes(std::span(tail)), block.bytes.begin());
  context.put(nodes, block.pages.address);
}

template <bool kLast>
void update_dependencies(Context& context, StreamId stream, Address array, uint64_t third,
                         uint64_t fourth, uint64_t fifth) {
  if (!context.captures.takes(stream))
    throw Refusal(CudaError::kIllegalState, say<"capture.none">());
  Capture& capture = *context.captures.of(stream);
  const std::vector<NodeId> nodes =
      read_nodes(context, array, after_edge_data(context, kLast, third, fourth));
  check_dependencies(context.graphs.graph(capture.graph), nodes);
  const bool replaces = (after_edge_data(context, kLast, fourth, fifth) & 1) != 0;
  std::vector<NodeId>& tail = capture.tails[context.timeline.resolve(stream)];
  std::erase_if(tail,
                [&](NodeId node) { return replaces || std::ranges::count(nodes, node) != 0; });
  tail.insert(tail.end(), nodes.begin(), nodes.end());
}

}  // namespace

std::vector<Function> capture_functions() {
  return {
      function<begin>("cudaStreamBeginCapture"),
      function<end>("cudaStreamEndCapture"),
      function<exchange_mode>("cudaThreadExchangeStreamCaptureMode"),
      function<get_status>("cudaStreamIsCapturing"),
      function<get_info<false>>("cudaStreamGetCaptureInfo"),
      function<get_info<false>>("cudaStreamGetCaptureInfo_v2"),
      function<get_info<true>>("cudaStreamGetCaptureInfo_v3"),
      function<update_dependencies<false>>("cudaStreamUpdateCaptureDependencies"),
      function<update_dependencies<true>>("cudaStreamUpdateCaptureDependencies_v2"),
  };
}

}  // namespace warpschool::runtime
