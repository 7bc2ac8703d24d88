#include "simulator/machine/byte_states.h"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace warpschool::machine {

void ByteStates::note_host_write(uint64_t offset, uint64_t size) {
  if (offset <= host_prefix_) {
    host_prefix_ = std::max(host_prefix_, offset + size);
  } else {
    std::memset(array_.data() + offset, static_cast<int>(ByteState::kHost), size);
  }
}

void ByteStates::fill_in() const {
  static std::mutex filling;
  const std::scoped_lock lock(filling);
  std::memset(array_.data(), static_cast<int>(ByteState::kHost), host_prefix());
  std::atomic_ref(host_prefix_).store(0, std::memory_order_release);
}

}  // namespace warpschool::machine
