#include "simulator/machine/device_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/machine/address_space.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kAlignment = 256;
constexpr uint64_t kWidestGap = uint64_t{64} << 20;
// How far from managed or pinned memory an address still counts as an overrun of it.
constexpr uint64_t kExternalReach = uint64_t{1} << 20;

// Gaps narrow as a program makes more allocations, so that the range lasts.
uint64_t gap_after(uint64_t allocations, uint64_t size, AllocationKind kind) {
  if (kind == AllocationKind::kDeviceHeap || allocations > 32768) return 16 << 10;
  if (allocations > 512) return 1 << 20;
  return std::max(kWidestGap, 2 * size);
}

uint64_t distance(const Allocation& allocation, Address address) {
  if (address < allocation.base) return allocation.base - address;
  const uint64_t offset = address - allocation.base;
  return offset < allocation.size ? 0 : offset - allocation.size;
}

bool in_device_range(Address address) {
  return address >= kDeviceRangeStart && address < kDeviceRangeEnd;
}

}  // namespace

std::optional<Address> DeviceMemory::allocate(uint64_t size, BufferLabel label,
                                              uint64_t misalignment, AllocationKind kind) {
  if (size > capacity_ - bytes_in_use_) return std::nullopt;
  misalignment %= kAlignment;
  const auto start = reserve(size + misalignment, gap_after(serials_, size, kind));
  if (!start) return std::nullopt;

  Allocation allocation{++serials_, *start + misalignment, size, kind, std::move(label)};
  try {
    allocation.owned_bytes = ZeroedArray<std::byte>(size);
    allocation.states = ByteStates(size);
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
  allocation.bytes = allocation.owned_bytes.data();
  bytes_in_use_ += size;
  const Address base = allocation.base;
  allocations_[base] = std::move(allocation);
  return base;
}

// Addresses rise until the range is spent; only then are freed ones used again.
std::optional<Address> DeviceMemory::reserve(uint64_t size, uint64_t gap) {
  const uint64_t span = round_up(size + 2 * gap, kAlignment);
  for (const Address from : {std::max(next_, kAllocationsStart), kAllocationsStart}) {
    for (Address start = from; start + span <= kAllocationsEnd; start += span) {
      if (overlaps_live(start, start + span)) continue;
      forget_freed(start, start + span);
      next_ = start + span;
      return start + gap / kAlignment * kAlignment;
    }
  }
  return std::nullopt;
}

bool DeviceMemory::overlaps_live(Address start, Address end) const {
  if (const Allocation* holder = find(start); holder && !holder->freed) return true;
  return std::any_of(allocations_.lower_bound(start), allocations_.lower_bound(end),
                     [](const auto& entry) { return !entry.second.freed; });
}

void DeviceMemory::forget_freed(Address start, Address end) {
  if (const Allocation* holder = find(start)) start = holder->base;
  allocations_.erase(allocations_.lower_bound(start), allocations_.lower_bound(end));
}

bool DeviceMemory::map_external(Address base, std::span<std::byte> memory, BufferLabel label) {
  const Address end = base + std::max<uint64_t>(memory.size(), 1);
  const bool meets_device_range = base < kDeviceRangeEnd && end > kDeviceRangeStart;
  if (end < base || meets_device_range || overlaps_live(base, end)) return false;
  forget_freed(base, end);

  Allocation allocation{++serials_, base, memory.size(), AllocationKind::kExternal,
                        std::move(label)};
  allocation.bytes = memory.data();
  external_bytes_ += memory.size();
  allocation.states = ByteStates(memory.size());
  allocation.states.note_host_write(0, memory.size());
  allocations_[base] = std::move(allocation);
  return true;
}

bool DeviceMemory::release(Address base) {
  const auto found = allocations_.find(base);
  if (found == allocations_.end() || found->second.freed) return false;
  Allocation& allocation = found->second;
  (allocation.kind == AllocationKind::kExternal ? external_bytes_ : bytes_in_use_) -=
      allocation.size;
  allocation.freed = true;
  allocation.bytes = nullptr;
  allocation.states = {};
  allocation.owned_bytes = {};
  return true;
}

void DeviceMemory::relabel(Address base, BufferLabel label) {
  const auto found = allocations_.find(base);
  if (found != allocations_.end()) found->second.label = std::move(label);
}

const Allocation* DeviceMemory::find(Address address) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const Allocation& allocation = std::prev(after)->second;
  return address - allocation.base < std::max<uint64_t>(allocation.size, 1) ? &allocation : nullptr;
}

const Allocation* DeviceMemory::closest(Address address) const {
  const auto next = allocations_.upper_bound(address);
  const Allocation* after = next == allocations_.end() ? nullptr : &next->second;
  const Allocation* before = next == allocations_.begin() ? nullptr : &std::prev(next)->second;
  if (!before || !after) return before ? before : after;
  return distance(*before, address) <= distance(*after, address) ? before : after;
}

const Allocation* DeviceMemory::nearest(Address address) const {
  const Allocation* neighbour = closest(address);
  if (!neighbour) return nullptr;
  const bool external = neighbour->kind == AllocationKind::kExternal;
  if (distance(*neighbour, address) <= (external ? kExternalReach : kWidestGap)) return neighbour;

  // An unsigned index just below zero wraps round to 2^32 elements past the start.
  for (const uint64_t element_size : {1, 2, 4, 8, 12, 16}) {
    const Address unwrapped = address - element_size * kWindowSize;
    const Allocation* source = closest(unwrapped);
    if (distance(*source, unwrapped) <= kExternalReach) return source;
  }
  return in_device_range(address) && !external ? neighbour : nullptr;
}

Allocation* DeviceMemory::nearest(Address address) {
  const Allocation* found = std::as_const(*this).nearest(address);
  return found ? &allocations_.at(found->base) : nullptr;
}

const Allocation* DeviceMemory::live(Address address, uint64_t size) const {
  const Allocation* allocation = closest(address);
  return allocation && !allocation->freed && allocation->contains(address, size) ? allocation
                                                                                 : nullptr;
}

std::byte* DeviceMemory::overwrite(Address to, uint64_t size) {
  const Allocation* found = live(to, size);
  if (!found) return nullptr;
  Allocation& target = allocations_.at(found->base);
  target.states.note_host_write(to - target.base, size);
  return target.bytes + (to - target.base);
}

bool DeviceMemory::write(Address to, std::span<const std::byte> bytes) {
  std::byte* const target = overwrite(to, bytes.size());
  if (target) std::copy_n(bytes.data(), bytes.size(), target);
  return target != nullptr;
}

bool DeviceMemory::read(Address from, std::span<std::byte> bytes) const {
  const Allocation* source = live(from, bytes.size());
  if (!source) return false;
  std::copy_n(source->bytes + (from - source->base), bytes.size(), bytes.begin());
  return true;
}

bool DeviceMemory::copy(Address to, Address from, uint64_t size) {
  const Allocation* target = live(to, size);
  const Allocation* source = live(from, size);
  if (!target || !source) return false;
  if (size == 0) return true;
  std::memmove(target->bytes + (to - target->base), source->bytes + (from - source->base), size);

  ByteState* states = &target->states[to - target->base];
  std::memmove(states, &source->states[from - source->base], size);
  const bool always_defined = target->kind == AllocationKind::kExternal;
  std::transform(states, states + size, states, [=](ByteState state) {
    if (always_defined) return ByteState::kHost;
    return is_defined(state) ? state : ByteState::kUndefined;
  });
  return true;
}

bool DeviceMemory::fill(Address to, std::byte value, uint64_t size) {
  std::byte* const target = overwrite(to, size);
  if (target) std::memset(target, static_cast<int>(value), size);
  return target != nullptr;
}

uint64_t DeviceMemory::digest() const {
  uint64_t digest = 0;
  for (const auto& [base, allocation] : allocations_) {
    if (allocation.freed) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(allocation.bytes), allocation.size);
    digest = 31 * digest + std::hash<std::string_view>{}(bytes);
  }
  return digest;
}

std::span<const ByteState> DeviceMemory::states(Address from, uint64_t size) const {
  const Allocation* source = live(from, size);
  if (!source) return {};
  return {&source->states[from - source->base], size};
}

}  // namespace warpschool::machine
