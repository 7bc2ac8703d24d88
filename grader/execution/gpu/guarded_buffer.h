#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "execution/protocol/gpu_messages.h"
#include "execution/sessions/session.h"

namespace warpschool::gpu {

bool is_floating_point(const sessions::BufferSpec& spec);

// A lesson's buffer on a card, between two bands that nothing should write.
class GuardedBuffer {
 public:
  static uint64_t allocation_bytes(const sessions::BufferSpec& spec);

  // `number` tells its bands from its neighbours', so that copying one band over another shows.
  GuardedBuffer(sessions::BufferSpec spec, sessions::DeviceAddress allocation, size_t number);

  const sessions::BufferSpec& spec() const { return spec_; }
  sessions::DeviceAddress address() const { return address_; }

  // What the lesson wrote to a buffer that calls update in place, kept for replaying them.
  std::optional<sessions::DeviceAddress> original;

  // Every pattern is a NaN as a half, a bfloat16, a float and a double.
  protocol::GpuFill poison() const;
  std::array<protocol::GpuFill, 2> bands() const;

  // For the buffer's contents: kNobody where an element is still poison.
  std::vector<sessions::Writer> writers(std::span<const std::byte> contents) const;

  // The out-of-bounds finding, if one of bands() no longer holds its pattern.
  std::optional<results::Finding> damage(const protocol::GpuFill& band,
                                         std::span<const std::byte> contents) const;

 private:
  sessions::BufferSpec spec_;
  sessions::DeviceAddress address_;
  uint16_t band_pattern_;
};

}  // namespace warpschool::gpu
