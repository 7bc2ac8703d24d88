#include "simulator/runtime/context.h"

#include <algorithm>

#include "results/say.h"

namespace warpschool::runtime {
namespace {

constexpr uint64_t kMostCallsWithoutChange = 8000;  // A launch counts as four.

// Where the grader keeps a host pointer's bytes. Null if the child does.
std::byte* shared_bytes(Buffers& buffers, Range range) {
  if (range.address == 0) throw Refusal(CudaError::kInvalidValue, say<"memory.null">());
  if (!is_reserved(range.address) || buffers.place_of(range.address) == Place::kDevice) {
    return nullptr;
  }
  const machine::Allocation& buffer = buffers.require(range, say<"role.argument">());
  return buffer.bytes + (range.address - buffer.base);
}

}  // namespace

Context::Context(protocol::Channel& channel, SharedMemory& shared, RuntimeSettings given)
    : settings(std::move(given)),
      guest(channel, settings.guest),
      buffers(guest, device.memory(), shared),
      modules(guest, device, settings),
      in_flight(guest, timeline) {}

void Context::read(Address from, std::span<std::byte> bytes) {
  if (const std::byte* shared = shared_bytes(buffers, {from, bytes.size()})) {
    std::copy_n(shared, bytes.size(), bytes.data());
  } else {
    guest.read(from, bytes);
  }
}

void Context::write(Address to, std::span<const std::byte> bytes) {
  if (std::byte* shared = shared_bytes(buffers, {to, bytes.size()})) {
    std::ranges::copy(bytes, shared);
  } else {
    guest.write(to, bytes);
  }
}

void Context::wait_for(StreamId stream) {
  timeline.wait_for(stream);
  settle();
}

void Context::wait_for(EventId event) {
  timeline.wait_for(event);
  settle();
}

void Context::wait_for_device() {
  timeline.wait_for_device();
  settle();
}

void Context::settle() {
  if (fault != CudaError::kSuccess) timeline.wait_for_device();
  in_flight.open_finished();
  flush_kernel_output();
  if (fault == CudaError::kSuccess) return;
  fault_is_known = true;
  throw Refusal(fault, {});
}

void Context::flush_kernel_output() {
  if (!kernel_output.empty()) guest.print(std::exchange(kernel_output, ""));
}

void Context::begin_callback(const Timeline::Clock& moment) {
  flush_kernel_output();
  in_flight.lend(moment);
  timeline.note_callback(moment);
}

void Context::spend(uint64_t steps) {
  if (steps <= settings.total_steps - steps_spent) {
    steps_spent += steps;
  } else if (settings.is_patient && is_making_progress()) {
    steps_spent = 0;
  } else {
    throw Halt(results::FindingKind::kTimeout,
               say<"host.endless_work(steps)">(settings.total_steps));
  }
}

// A timing loop also repeats work that changes nothing, but not thousands of times.
bool Context::is_making_progress() {
  if (calls_made - calls_at_last_look_ < kMostCallsWithoutChange) return true;
  calls_at_last_look_ = calls_made;
  const uint64_t digest = device.memory().digest();
  return std::exchange(memory_at_last_look_, digest) != digest;
}

}  // namespace warpschool::runtime
