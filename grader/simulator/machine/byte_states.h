#pragma once

#include <atomic>
#include <cstdint>

#include "simulator/machine/zeroed_array.h"

namespace warpschool::machine {

// Who last wrote a byte. kKernelUndefined: a kernel, with a value that was itself undefined.
enum class ByteState : uint8_t { kUndefined = 0, kKernelUndefined = 1, kHost = 2, kKernel = 3 };

inline constexpr uint8_t kDefinedBit = 2;
constexpr bool is_defined(ByteState state) {
  return (static_cast<uint8_t>(state) & kDefinedBit) != 0;
}

// The state of each byte of an allocation. An input is copied in whole and then only read, so what
// the host has written from the start on is only counted, until someone asks for the array.
class ByteStates {
 public:
  ByteStates() = default;
  explicit ByteStates(uint64_t size) : array_(size) {}

  // Not during a launch, whose threads may call all the rest at once.
  void note_host_write(uint64_t offset, uint64_t size);

  ByteState* data() const {
    if (host_prefix() != 0) fill_in();
    return array_.data();
  }
  ByteState& operator[](uint64_t offset) const { return data()[offset]; }

  // So many bytes from the start are the host's, whatever `data_as_it_is` says of them.
  uint64_t host_prefix() const {
    return std::atomic_ref(host_prefix_).load(std::memory_order_acquire);
  }
  ByteState* data_as_it_is() const { return array_.data(); }

 private:
  void fill_in() const;

  ZeroedArray<ByteState> array_;
  mutable uint64_t host_prefix_ = 0;
};

}  // namespace warpschool::machine
