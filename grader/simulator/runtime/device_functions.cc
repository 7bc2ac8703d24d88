// Errors, and the device as a whole.

#include "results/say.h"
#include "simulator/runtime/device_properties.h"
#include "simulator/runtime/functions.h"
#include "simulator/runtime/leaks.h"

namespace warpschool::runtime {
namespace {

constexpr int32_t kFourByteBanks = 1;

CudaError peek_at_last_error(Context& context) {
  const auto last = context.last_errors.find(context.thread);
  if (last == context.last_errors.end()) return CudaError::kSuccess;
  context.journal.notice(last->second);
  return last->second;
}

CudaError get_last_error(Context& context) {
  const CudaError error = peek_at_last_error(context);
  context.last_errors.erase(context.thread);
  return error;
}

void look_up_error(Context& context, int32_t error) { context.journal.notice(CudaError{error}); }

template <int32_t kValue>
void answer(Context& context, Out<int32_t> result) {
  context.put(result, kValue);
}

void get_version(Context& context, Out<int32_t> version) {
  context.put(version, context.settings.toolkit_version);
}

template <int kToolkitMajor>
void get_properties(Context& context, Address properties, int32_t device) {
  check_device(context, device);
  const std::string bytes = device_properties(context.modules.target(), kToolkitMajor);
  context.write(properties, std::as_bytes(std::span(bytes)));
}

void get_attribute(Context& context, Out<int32_t> result, int32_t attribute, int32_t device) {
  check_device(context, device);
  const std::optional<int32_t> value = device_attribute(context.modules.target(), attribute);
  if (!value) {
    throw Refusal(CudaError::kInvalidValue, say<"device.no_attribute(attribute)">(attribute));
  }
  context.put(result, *value);
}

uint64_t& limit_of(Context& context, uint32_t limit) {
  if (limit < context.limits.size()) return context.limits.at(limit);
  throw Refusal(CudaError::kInvalidValue, say<"device.no_limit(limit)">(limit));
}

void set_limit(Context& context, uint32_t limit, uint64_t value) {
  limit_of(context, limit) = value;
}

void get_limit(Context& context, Out<uint64_t> value, uint32_t limit) {
  context.put(value, limit_of(context, limit));
}

void set_flags(Context& context, uint32_t flags) { context.device_flags = flags; }
void get_flags(Context& context, Out<uint32_t> flags) { context.put(flags, context.device_flags); }

void set_cache(Context& context, int32_t preference) { context.cache_preference = preference; }
void get_cache(Context& context, Out<int32_t> preference) {
  context.put(preference, context.cache_preference);
}

void can_access_peer(Context& context, Out<int32_t> can, int32_t device, int32_t peer) {
  check_device(context, device);
  check_device(context, peer);
  context.put(can, 0);
}

void enable_peer_access(Context& context, int32_t peer) {
  check_device(context, peer);
  throw Refusal(CudaError::kPeerAccessUnsupported, say<"device.no_peer">());
}

void disable_peer_access(Context& context, int32_t peer) {
  check_device(context, peer);
  throw Refusal(CudaError::kPeerAccessNotEnabled, say<"device.no_peer">());
}

void synchronize(Context& context) { context.wait_for_device(); }

void reset(Context& context) {
  context.fault = CudaError::kSuccess;
  context.fault_is_known = false;
  context.wait_for_device();
  warn_of_leaks(context, true);
  context.buffers.release_all();
  context.timeline.reset();
  context.captures.clear();
  context.graphs.clear();
  context.blas_handles.live.clear();
  context.stream_races.forget({0, UINT64_MAX});
  context.was_reset = true;
}

}  // namespace

void check_device(Context& /*context*/, int32_t device) {
  if (device == 0) return;
  throw Refusal(CudaError::kInvalidDevice, say<"device.unknown(device)">(device));
}

std::vector<Function> device_functions() {
  return {
      function<get_last_error>("cudaGetLastError", Needs::kNothing),
      function<peek_at_last_error>("cudaPeekAtLastError", Needs::kNothing),
      function<look_up_error>("cudaGetErrorName", Needs::kBookkeeping),
      function<look_up_error>("cudaGetErrorString", Needs::kBookkeeping),
      function<answer<1>>("cudaGetDeviceCount", Needs::kNothing),
      function<answer<0>>("cudaGetDevice", Needs::kNothing),
      function<answer<0>>("cudaChooseDevice", Needs::kNothing),
      function<check_device>("cudaSetDevice", Needs::kNothing),
      function<check_device>("cudaInitDevice"),
      function<get_version>("cudaDriverGetVersion", Needs::kNothing),
      function<get_version>("cudaRuntimeGetVersion", Needs::kNothing),
      function<get_properties<12>>("cudaGetDeviceProperties_v2", Needs::kNothing),
      function<get_properties<13>>("cudaGetDeviceProperties", Needs::kNothing),
      function<get_attribute>("cudaDeviceGetAttribute", Needs::kNothing),
      function<set_limit>("cudaDeviceSetLimit"),
      function<get_limit>("cudaDeviceGetLimit"),
      function<set_flags>("cudaSetDeviceFlags"),
      function<get_flags>("cudaGetDeviceFlags"),
      function<set_cache>("cudaDeviceSetCacheConfig"),
      function<get_cache>("cudaDeviceGetCacheConfig"),
      function<accept_hint>("cudaDeviceSetSharedMemConfig"),
      function<answer<kFourByteBanks>>("cudaDeviceGetSharedMemConfig"),
      function<can_access_peer>("cudaDeviceCanAccessPeer"),
      function<enable_peer_access>("cudaDeviceEnablePeerAccess"),
      function<disable_peer_access>("cudaDeviceDisablePeerAccess"),
      function<accept_hint>("cudaProfilerStart"),
      function<accept_hint>("cudaProfilerStop"),
      function<synchronize>("cudaDeviceSynchronize"),
      function<synchronize>("cudaThreadSynchronize"),
      function<synchronize>(protocol::kEndOfEntry, Needs::kBookkeeping),
      function<reset>("cudaDeviceReset", Needs::kNothing),
      function<reset>("cudaThreadExit", Needs::kNothing),
  };
}

}  // namespace warpschool::runtime
