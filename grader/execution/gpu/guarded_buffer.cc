#include "execution/gpu/guarded_buffer.h"

#include <algorithm>

#include "results/say.h"

namespace warpschool::gpu {
namespace {

using results::say;

constexpr uint64_t kBandBytes = uint64_t{64} << 10;
constexpr uint16_t kPoison = 0x7FF7;
constexpr uint16_t kFirstBandPattern = 0xFFF1;
constexpr size_t kBandPatterns = 14;

std::byte byte_of(const protocol::GpuFill& fill, uint64_t offset) {
  return static_cast<std::byte>(fill.pattern >> ((fill.address + offset) % 2 * 8));
}

bool intact(const protocol::GpuFill& fill, std::span<const std::byte> contents, uint64_t from,
            uint64_t count) {
  for (uint64_t offset = from; offset < from + count; ++offset) {
    if (contents[offset] != byte_of(fill, offset)) return false;
  }
  return true;
}

}  // namespace

uint64_t GuardedBuffer::allocation_bytes(const sessions::BufferSpec& spec) {
  return spec.misalignment + spec.bytes() + 2 * kBandBytes;
}

GuardedBuffer::GuardedBuffer(sessions::BufferSpec spec, sessions::DeviceAddress allocation,
                             size_t number)
    : spec_(std::move(spec)),
      address_(allocation + kBandBytes + spec_.misalignment),
      band_pattern_(kFirstBandPattern + number % kBandPatterns) {}

protocol::GpuFill GuardedBuffer::poison() const { return {address_, spec_.bytes(), kPoison}; }

std::array<protocol::GpuFill, 2> GuardedBuffer::bands() const {
  const uint64_t bytes = kBandBytes - kBandBytes % spec_.element_size;
  return {
      {{address_ - bytes, bytes, band_pattern_}, {address_ + spec_.bytes(), bytes, band_pattern_}}};
}

std::vector<sessions::Writer> GuardedBuffer::writers(std::span<const std::byte> contents) const {
  std::vector<sessions::Writer> writers(contents.size(), sessions::Writer::kKernel);
  const size_t size = spec_.element_size;
  // The poison is no valid result of a wider type, but any byte or short can be one.
  const sessions::Writer nobody = size < sizeof(float) && !is_floating_point(spec_)
                                      ? sessions::Writer::kPerhapsNobody
                                      : sessions::Writer::kNobody;
  const protocol::GpuFill fill = poison();
  for (size_t offset = 0; offset < contents.size(); offset += size) {
    if (contents[offset] != byte_of(fill, offset) || !intact(fill, contents, offset, size))
      continue;
    std::fill_n(&writers[offset], size, nobody);
  }
  return writers;
}

std::optional<results::Finding> GuardedBuffer::damage(const protocol::GpuFill& band,
                                                      std::span<const std::byte> contents) const {
  const auto size = static_cast<int64_t>(spec_.element_size);
  std::optional<int64_t> first;
  uint64_t count = 0;
  for (uint64_t offset = 0; offset < contents.size(); offset += size) {
    if (intact(band, contents, offset, size)) continue;
    if (!first) first = static_cast<int64_t>(band.address + offset - address_) / size;
    ++count;
  }
  if (!first) return std::nullopt;
  return results::Finding{
      .kind = results::FindingKind::kOutOfBounds,
      .message = say<"gpu.overrun(before, buffer, extent)">(
          *first < 0, spec_.name,
          say<"extent.typed(count, type)">(spec_.count, spec_.element_name)),
      .count = count,
      .buffer = spec_.name,
      .index = first,
      .notes = {say<"gpu.guard_band(changed, buffer, index)">(count, spec_.name, *first)}};
}

bool is_floating_point(const sessions::BufferSpec& spec) {
  return std::ranges::any_of(std::array{"float", "double", "half"}, [&](const char* word) {
    return spec.element_name.find(word) != std::string::npos;
  });
}

}  // namespace warpschool::gpu
