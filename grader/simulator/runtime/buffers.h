#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/machine/device_memory.h"
#include "simulator/runtime/guest.h"
#include "simulator/runtime/refusal.h"
#include "simulator/runtime/shared_memory.h"

namespace warpschool::runtime {

enum class Place : uint8_t { kPageable, kRegistered, kPinned, kManaged, kDevice };

// Until its source line is looked up, a buffer goes by this and a number: "buffer#3".
inline constexpr std::string_view kUnnamedBuffer = "buffer#";

// Whether the grader holds the bytes at this address, as it does all but the child's own.
inline bool is_reserved(Address address) {
  return address >= protocol::kReservedStart && address < protocol::kReservedEnd;
}

// The memory that a program gets from the runtime. What cannot be done is a Refusal.
class Buffers {
 public:
  struct Buffer {
    Place place = Place::kDevice;
    uint64_t size = 0;
    bool is_variable = false;       // __managed__
    bool seen_by_kernels = false;   // Registered memory whose device pointer was asked for.
    bool is_of_graph = false;       // Freeing it only ends its contents, until the next launch.
    Address holder = 0;             // The pointer that was set to it.
    std::vector<std::byte> mirror;  // What kernels see of registered memory.
  };

  Buffers(Guest& guest, machine::DeviceMemory& memory, SharedMemory& shared)
      : guest_(guest), memory_(memory), shared_(shared) {}

  Address allocate(Place place, uint64_t size, const Stack& site);
  void register_host(Range range, const Stack& site);
  // Moves a variable of the device's into memory that the child sees at the same address.
  void share_variable(Address base);
  void release(Address base);
  void release_all();
  void forget_contents(Address base);
  // Host memory for something that the runtime shows the program. It lasts as long as the program.
  SharedMemory::Block lend(uint64_t size);

  // The program's live buffer that holds this byte, with its base. Null for a lesson's buffer.
  std::pair<const Address, Buffer>* find(Address address);
  std::map<Address, Buffer>& all() { return buffers_; }
  bool has_host_memory() const { return buffers_.size() > device_buffers_; }
  Place place_of(Address address);

  // The live allocation that holds all of a reserved range. `role` is "the source", for instance.
  machine::Allocation& require(Range range, const Phrase& role);
  // "device memory (`out`)", "host memory", "a null pointer".
  Phrase describe(Address address);

  // Element n is the call that allocated "buffer#n".
  const std::vector<Stack>& sites() const { return sites_; }

 private:
  machine::BufferLabel label_for(const Stack& site);
  std::optional<Address> allocate_shared(uint64_t size, const machine::BufferLabel& label);

  Guest& guest_;
  machine::DeviceMemory& memory_;
  SharedMemory& shared_;
  std::map<Address, Buffer> buffers_;
  size_t device_buffers_ = 0;
  std::vector<Stack> sites_;
  std::map<Stack, size_t> site_numbers_;
};

}  // namespace warpschool::runtime
