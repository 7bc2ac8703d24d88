#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "simulator/machine/byte_states.h"
#include "simulator/machine/launch.h"

namespace warpschool::machine {

// Every allocation of `allocate`, and the generic windows onto shared and local memory, lie in this
// range. The child should keep it unmapped. It fits a 39-bit address space.
inline constexpr Address kDeviceRangeStart = 0x10'0000'0000;
inline constexpr Address kDeviceRangeEnd = 0x40'0000'0000;

enum class AllocationKind : uint8_t {
  kDevice,    // cudaMalloc, or a lesson's buffer.
  kExternal,  // Managed or pinned.
  kGlobalVariable,
  kConstantVariable,
  kDeviceHeap,  // malloc in a kernel.
};

// How findings speak of a buffer. All of it is optional.
struct BufferLabel {
  std::string name;           // "out". Without one it is "argument 2 of add".
  std::string element_name;   // "float". Without one it is taken from the access.
  uint32_t element_size = 0;  // 0: unknown.
};

struct Allocation {
  uint64_t serial = 0;  // Unlike an address, it is never used again.
  Address base = 0;
  uint64_t size = 0;
  AllocationKind kind = AllocationKind::kDevice;
  BufferLabel label;
  bool freed = false;
  std::byte* bytes = nullptr;  // Null once freed.
  ByteStates states;
  ZeroedArray<std::byte> owned_bytes;

  bool contains(Address address, uint64_t length) const {
    return address - base <= size && length <= size - (address - base);
  }
};

// The global and constant memory of a simulated device.
class DeviceMemory {
 public:
  static constexpr uint64_t kDefaultCapacity = uint64_t{2} << 30;

  explicit DeviceMemory(uint64_t capacity = kDefaultCapacity) : capacity_(capacity) {}

  // Undefined bytes, `misalignment` past a 256-byte boundary. Nothing when memory has run out.
  std::optional<Address> allocate(uint64_t size, BufferLabel label = {}, uint64_t misalignment = 0,
                                  AllocationKind kind = AllocationKind::kDevice);
  // Shows the caller's memory to kernels at `base`, as initialised, until `release`.
  // False if it would overlap a live allocation or the device's range.
  bool map_external(Address base, std::span<std::byte> memory, BufferLabel label = {});
  // False unless `base` starts a live allocation. The range is remembered as freed.
  bool release(Address base);
  void relabel(Address base, BufferLabel label);

  // The allocation, live or freed, that holds this byte. An empty one holds its base.
  const Allocation* find(Address address) const;
  // As `find`, or else the allocation that `address` has most likely strayed from.
  const Allocation* nearest(Address address) const;
  Allocation* nearest(Address address);

  // The host's accesses. Each does nothing and returns false unless every range lies within one
  // live allocation. `copy` carries along whether a byte is defined, and who wrote it.
  bool write(Address to, std::span<const std::byte> bytes);
  bool read(Address from, std::span<std::byte> bytes) const;
  bool copy(Address to, Address from, uint64_t size);
  bool fill(Address to, std::byte value, uint64_t size);
  // For the host to write into at once. Null unless the range lies within one live allocation.
  std::byte* overwrite(Address to, uint64_t size);
  // Empty unless the range lies within one live allocation.
  std::span<const ByteState> states(Address from, uint64_t size) const;

  uint64_t capacity() const { return capacity_; }
  uint64_t bytes_in_use() const { return bytes_in_use_; }
  // With managed and pinned memory.
  uint64_t bytes_visible() const { return bytes_in_use_ + external_bytes_; }
  // Of all that the live allocations hold. It tells whether anything has changed.
  uint64_t digest() const;

 private:
  const Allocation* live(Address address, uint64_t size) const;
  const Allocation* closest(Address address) const;
  std::optional<Address> reserve(uint64_t size, uint64_t gap);
  void forget_freed(Address start, Address end);
  bool overlaps_live(Address start, Address end) const;

  uint64_t capacity_;
  uint64_t bytes_in_use_ = 0;
  uint64_t external_bytes_ = 0;
  uint64_t serials_ = 0;
  Address next_ = 0;
  std::map<Address, Allocation> allocations_;
};

}  // namespace warpschool::machine
