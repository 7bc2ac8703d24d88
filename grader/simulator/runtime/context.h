#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "simulator/checks/checked_device.h"
#include "simulator/runtime/blas/handle.h"
#include "simulator/runtime/blindfold.h"
#include "simulator/runtime/buffers.h"
#include "simulator/runtime/graphs/captures.h"
#include "simulator/runtime/in_flight.h"
#include "simulator/runtime/journal.h"
#include "simulator/runtime/modules.h"
#include "simulator/runtime/settings.h"
#include "simulator/runtime/stream_races.h"
#include "simulator/runtime/timeline.h"

namespace warpschool::runtime {

// A pointer through which a runtime call returns a T.
template <typename T>
struct Out {
  Address address = 0;
};

// A call that fails on purpose, to test what the program does about it.
struct PlannedFailure {
  std::string pattern;      // Of the call's name.
  uint64_t calls_left = 0;  // That match, up to and with that one. None: it has been made.
};

// What the runtime calls of one program share.
struct Context {
  Context(protocol::Channel& channel, SharedMemory& shared, RuntimeSettings given);

  // The program's memory, wherever it is kept. A null pointer is a Refusal.
  void read(Address from, std::span<std::byte> bytes);
  void write(Address to, std::span<const std::byte> bytes);
  template <protocol::Plain T>
  T get(Address from) {
    T value;
    read(from, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <protocol::Plain T>
  void put(Out<T> to, const std::type_identity_t<T>& value) {
    write(to.address, std::as_bytes(std::span(&value, 1)));
  }

  // The host's waits, at which kernels' output appears and a kernel's fault becomes a Refusal.
  void wait_for(StreamId stream);
  void wait_for(EventId event);
  void wait_for_device();
  void flush_kernel_output();
  // A function of the program's is about to run, after the work up to that moment.
  void begin_callback(const Timeline::Clock& moment);

  // Counts work against the limit, and throws Halt beyond it.
  void spend(uint64_t steps);

  const RuntimeSettings settings;
  Guest guest;
  checks::CheckedDevice device;
  Buffers buffers;
  Modules modules;
  Timeline timeline;
  InFlight in_flight;
  Journal journal;
  StreamRaces stream_races{timeline, journal};
  Graphs graphs;
  Captures captures{timeline, graphs};
  std::map<uint64_t, Timeline::Clock> due_callbacks;  // By their tickets' numbers.
  blas::Handles blas_handles;

  results::BlockOrder block_order = results::BlockOrder::kForward;
  std::optional<Blindfold> blindfold;
  std::optional<PlannedFailure> planned_failure;

  Stack site{};  // These three are of the call in progress.
  uint64_t thread = 0;
  results::RuntimeCall call;

  std::map<uint64_t, CudaError> last_errors;  // By thread.
  CudaError fault = CudaError::kSuccess;      // Of a kernel. It lasts, and no more work is done.
  bool fault_is_known = false;                // The host has waited since, so every call fails.
  std::string kernel_output;                  // That no wait has flushed yet.
  Stack kernel_output_site{};
  std::set<std::string> loaded_kernels;
  uint64_t steps_spent = 0;
  uint64_t calls_made = 0;
  bool was_reset = false;
  uint32_t device_flags = 0;
  int32_t cache_preference = 0;
  // By cudaLimit: stack, printf buffer, heap, two of dynamic parallelism, and two of the L2.
  std::array<uint64_t, 7> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

 private:
  void settle();
  bool is_making_progress();

  uint64_t calls_at_last_look_ = 0;
  std::optional<uint64_t> memory_at_last_look_;
};

}  // namespace warpschool::runtime
