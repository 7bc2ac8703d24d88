// Allocating, freeing and asking about memory.

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/functions.h"

namespace warpschool::runtime {
namespace {

constexpr uint64_t kPitchAlignment = 512;
constexpr uint32_t kAttachGlobal = 1;
constexpr uint32_t kAttachHost = 2;
constexpr uint64_t kDefaultPool = 0x5'6000'0000;

struct PitchedPointer {
  Address pointer;
  uint64_t pitch, width, height;
};

// The part of cudaPointerAttributes that all versions share.
struct PointerAttributes {
  enum Type : int32_t { kUnregistered, kHost, kDevice, kManaged };

  Type type = kUnregistered;
  int32_t device = 0;
  Address device_pointer = 0;
  Address host_pointer = 0;
};

uint64_t saturating_product(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

uint64_t pitch_for(uint64_t width) {
  return saturating_product(width / kPitchAlignment + (width % kPitchAlignment != 0 ? 1 : 0),
                            kPitchAlignment);
}

Address allocate_traced(Context& context, Place place, Out<Address> result, uint64_t size) {
  if (result.address == 0) {
    throw Refusal(CudaError::kInvalidValue, say<"memory.no_result">());
  }
  context.call.bytes = size;
  try {
    context.call.object = context.buffers.allocate(place, size, context.site);
  } catch (const Refusal&) {
    context.put(result, 0);
    throw;
  }
  context.put(result, context.call.object);
  if (auto* made = context.buffers.find(context.call.object)) made->second.holder = result.address;
  return context.call.object;
}

template <Place kPlace>
void allocate(Context& context, Out<Address> result, uint64_t size) {
  allocate_traced(context, kPlace, result, size);
}

void allocate_managed(Context& context, Out<Address> result, uint64_t size, uint32_t flags) {
  if (flags != kAttachGlobal && flags != kAttachHost) {
    throw Refusal(CudaError::kInvalidValue, say<"memory.managed_flags">());
  }
  allocate<Place::kManaged>(context, result, size);
}

void allocate_in_stream(Context& context, Out<Address> result, uint64_t size, StreamId stream) {
  context.call.stream = static_cast<uint64_t>(stream);
  const bool is_captured = context.captures.takes(stream);
  if (!is_captured) context.timeline.enqueue(stream);
  const Address base = allocate_traced(context, Place::kDevice, result, size);
  if (is_captured && base != 0) submit(context, stream, allocation_task(context, base));
}

void allocate_pitched(Context& context, Out<Address> result, Out<uint64_t> pitch, uint64_t width,
                      uint64_t height) {
  context.put(pitch, pitch_for(width));
  allocate<Place::kDevice>(context, result, saturating_product(pitch_for(width), height));
}

void allocate_3d(Context& context, Out<PitchedPointer> result, uint64_t width, uint64_t height,
                 uint64_t depth) {
  const uint64_t size = saturating_product(saturating_product(pitch_for(width), height), depth);
  const Address base = allocate_traced(context, Place::kDevice, {result.address}, size);
  context.put(result, {base, pitch_for(width), width, height});
}

Phrase how_to_free(Place place) {
  switch (place) {
    case Place::kPageable:
      return say<"free.pageable">();
    case Place::kRegistered:
      return say<"free.registered">();
    case Place::kPinned:
      return say<"free.pinned">();
    case Place::kManaged:
    case Place::kDevice:
      break;
  }
  return say<"free.device">();
}

void release(Context& context, Address pointer, std::initializer_list<Place> places,
             CudaError error = CudaError::kInvalidValue) {
  context.call.object = pointer;
  const auto* found = context.buffers.find(pointer);
  const Phrase given = context.buffers.describe(pointer);
  if (found == nullptr && is_reserved(pointer)) {
    throw Refusal(error, say<"free.unknown(address, was_reset)">(given, context.was_reset));
  }
  if (const Place place = context.buffers.place_of(pointer);
      found == nullptr || std::ranges::count(places, place) == 0) {
    throw Refusal(error, say<"free.wrong_call(address, remedy)">(given, how_to_free(place)));
  }
  if (found->first != pointer || found->second.is_variable) {
    throw Refusal(error, say<"free.not_a_base(address)">(given));
  }
  context.stream_races.forget({pointer, found->second.size});
  if (found->second.is_of_graph) return context.buffers.forget_contents(pointer);
  context.buffers.release(pointer);
}

void free_device(Context& context, Address pointer) {
  context.wait_for_device();
  if (pointer != 0) release(context, pointer, {Place::kDevice, Place::kManaged});
}

void free_host(Context& context, Address pointer) {
  context.wait_for_device();
  if (pointer != 0) release(context, pointer, {Place::kPinned});
}

void free_in_stream(Context& context, Address pointer, StreamId stream) {
  context.call.stream = static_cast<uint64_t>(stream);
  if (context.captures.takes(stream) && pointer != 0)
    return submit(context, stream, free_task(context, pointer));
  context.timeline.enqueue(stream);
  if (pointer != 0) release(context, pointer, {Place::kDevice});
}

void register_host(Context& context, Address pointer, uint64_t size) {
  context.call.object = pointer;
  context.call.bytes = size;
  context.buffers.register_host({pointer, size}, context.site);
}

void unregister_host(Context& context, Address pointer) {
  context.wait_for_device();
  release(context, pointer, {Place::kRegistered}, CudaError::kHostMemoryNotRegistered);
}

void get_device_pointer(Context& context, Out<Address> result, Address pointer) {
  auto* found = context.buffers.find(pointer);
  if (found == nullptr || found->second.place == Place::kDevice) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"memory.no_device_pointer(address)">(context.buffers.describe(pointer)));
  }
  found->second.seen_by_kernels = true;
  context.put(result, pointer);
}

void get_memory_info(Context& context, Out<uint64_t> free, Out<uint64_t> total) {
  const machine::DeviceMemory& memory = context.device.memory();
  if (free.address != 0) context.put(free, memory.capacity() - memory.bytes_in_use());
  if (total.address != 0) context.put(total, memory.capacity());
}

void get_pointer_attributes(Context& context, Out<PointerAttributes> result, Address pointer) {
  constexpr int32_t kNoDevice = -2;
  const machine::Allocation* allocation = context.device.memory().find(pointer);
  const Place place = context.buffers.place_of(pointer);
  if (allocation == nullptr || allocation->freed) {
    context.put(result, {PointerAttributes::kUnregistered, kNoDevice, 0, pointer});
  } else if (place == Place::kDevice) {
    context.put(result, {PointerAttributes::kDevice, 0, pointer, 0});
  } else {
    const auto type =
        place == Place::kManaged ? PointerAttributes::kManaged : PointerAttributes::kHost;
    context.put(result, {type, 0, pointer, pointer});
  }
}

// A prefetch or advice has no effect to simulate, but only managed memory can be given one.
void check_managed(Context& context, Address pointer, uint64_t size) {
  if (context.buffers.place_of(pointer) != Place::kManaged) {
    throw Refusal(CudaError::kInvalidValue,
                  say<"memory.not_managed(address)">(context.buffers.describe(pointer)));
  }
  context.buffers.require({pointer, size}, say<"role.buffer">());
}

void get_default_pool(Context& context, Out<uint64_t> pool) { context.put(pool, kDefaultPool); }

}  // namespace

std::vector<Function> memory_functions() {
  return {
      function<allocate<Place::kDevice>>("cudaMalloc"),
      function<allocate<Place::kPinned>>("cudaMallocHost"),
      function<allocate<Place::kPinned>>("cudaHostAlloc"),
      function<allocate_managed>("cudaMallocManaged"),
      function<allocate_in_stream>("cudaMallocAsync"),
      function<allocate_pitched>("cudaMallocPitch"),
      function<allocate_3d>("cudaMalloc3D"),
      function<free_device>("cudaFree"),
      function<free_host>("cudaFreeHost"),
      function<free_in_stream>("cudaFreeAsync"),
      function<register_host>("cudaHostRegister"),
      function<unregister_host>("cudaHostUnregister"),
      function<get_device_pointer>("cudaHostGetDevicePointer"),
      function<get_memory_info>("cudaMemGetInfo"),
      function<get_pointer_attributes>("cudaPointerGetAttributes"),
      function<check_managed>("cudaMemPrefetchAsync"),
      function<check_managed>("cudaMemPrefetchAsync_v2"),
      function<check_managed>("cudaMemAdvise"),
      function<check_managed>("cudaMemAdvise_v2"),
      function<accept_hint>("cudaStreamAttachMemAsync"),
      function<get_default_pool>("cudaDeviceGetDefaultMemPool"),
      function<accept_hint>("cudaMemPoolSetAttribute"),
      function<accept_hint>("cudaMemPoolTrimTo"),
  };
}

}  // namespace warpschool::runtime
