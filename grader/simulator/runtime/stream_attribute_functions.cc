// A stream's attributes, which are kept and checked, and change nothing that is simulated.
#include <algorithm>

#include "simulator/runtime/device_properties.h"
#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

using Value = std::array<uint32_t, 16>;  // cudaStreamAttrValue

// cudaStreamAttrID
enum Id : int32_t {
  kWindow = 1,
  kSynchronization = 3,
  kPriority = 8,
  kDomainMap = 9,
  kDomain = 10
};

// cudaAccessPolicyWindow
struct Window {
  static constexpr uint32_t kPersisting = 2;

  Address start;
  uint64_t bytes;
  float hit_ratio;
  uint32_t on_hit, on_miss;
};

void check_id(Id id) {
  if (std::ranges::count(std::array{kWindow, kSynchronization, kPriority, kDomainMap, kDomain},
                         id) == 0)
    throw Refusal(CudaError::kInvalidValue, say<"device.no_attribute(attribute)">(int32_t{id}));
}

void check_window(const Window& window) {
  if (window.bytes > kLargestAccessWindow) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"stream.large_window(bytes, most)">(window.bytes, kLargestAccessWindow));
  }
  const bool is_share = window.hit_ratio >= 0 && window.hit_ratio <= 1;
  if (window.bytes != 0 &&
      (!is_share || window.on_hit > Window::kPersisting || window.on_miss >= Window::kPersisting)) {
    throw Refusal(CudaError::kInvalidValue, say<"stream.window">());
  }
}

void set_stream_attribute(Context& context, StreamId id, Id attribute, Address given) {
  Timeline::Stream& stream = context.timeline.stream(id);
  check_id(attribute);
  if (attribute == kWindow) check_window(context.get<Window>(given));
  const auto value = context.get<Value>(given);
  stream.attributes[attribute] = value;
  if (attribute == kPriority)
    stream.priority = std::clamp(static_cast<int32_t>(value[0]), Timeline::kGreatestPriority, 0);
}

void get_stream_attribute(Context& context, StreamId id, Id attribute, Out<Value> result) {
  constexpr uint32_t kUnset = UINT32_MAX;
  Timeline::Stream& stream = context.timeline.stream(id);
  check_id(attribute);
  Value value = stream.attributes[attribute];
  if (attribute == kPriority) value[0] = stream.priority;
  if (attribute == kSynchronization && value[0] == 0) value[0] = kUnset;
  context.put(result, value);
}

void copy_attributes(Context& context, StreamId to, StreamId from) {
  context.timeline.stream(to).attributes = context.timeline.stream(from).attributes;
  context.timeline.stream(to).priority = context.timeline.stream(from).priority;
}

void get_stream_flags(Context& context, StreamId stream, Out<uint32_t> flags) {
  context.put(flags, context.timeline.stream(stream).flags);
}

void get_priority(Context& context, StreamId stream, Out<int32_t> priority) {
  context.put(priority, context.timeline.stream(stream).priority);
}

void get_id(Context& context, StreamId stream, Out<StreamId> id) {
  context.timeline.stream(stream);
  context.put(id, context.timeline.resolve(stream));
}

void get_device(Context& context, StreamId stream, Out<int32_t> device) {
  context.timeline.stream(stream);
  context.put(device, 0);
}

}  // namespace

std::vector<Function> stream_attribute_functions() {
  return {
      function<set_stream_attribute>("cudaStreamSetAttribute"),
      function<get_stream_attribute>("cudaStreamGetAttribute"),
      function<copy_attributes>("cudaStreamCopyAttributes"),
      function<get_stream_flags>("cudaStreamGetFlags"),
      function<get_priority>("cudaStreamGetPriority"),
      function<get_id>("cudaStreamGetId"),
      function<get_device>("cudaStreamGetDevice"),
      function<accept_hint>("cudaCtxResetPersistingL2Cache"),
  };
}

}  // namespace warpschool::runtime
