#include "simulator/runtime/footprint.h"

#include <algorithm>
#include <bit>

namespace warpschool::runtime {
namespace {

constexpr uint64_t kWordBits = 64;

}  // namespace

void Footprint::Bitmap::make_room(size_t count) {
  if (!words) words = machine::ZeroedArray<uint64_t>(word_count = count);
}

void Footprint::Bitmap::set(uint64_t offset, uint64_t size) {
  start = std::min(start, offset);
  end = std::max(end, offset + size);
  while (size > 0) {
    const uint64_t count = std::min(size, kWordBits - offset % kWordBits);
    words[offset / kWordBits] |= UINT64_MAX >> (kWordBits - count) << (offset % kWordBits);
    offset += count;
    size -= count;
  }
}

uint64_t Footprint::Bitmap::find(uint64_t from, bool value) const {
  for (; from < end; from += kWordBits - from % kWordBits) {
    const uint64_t word = words[from / kWordBits];
    const uint64_t matches = (value ? word : ~word) >> (from % kWordBits);
    if (matches != 0) return std::min(end, from + std::countr_zero(matches));
  }
  return end;
}

Footprint::Bitmap* Footprint::bitmap_of(const machine::Allocation* allocation,
                                        machine::AccessKind kind) {
  if (allocation == nullptr || allocation->kind == machine::AllocationKind::kDeviceHeap ||
      (allocation->kind == machine::AllocationKind::kDevice && !everywhere_)) {
    return nullptr;
  }
  Bitmap& bitmap = bitmaps_[{allocation->base, kind}];
  bitmap.make_room(allocation->size / kWordBits + 1);
  return &bitmap;
}

void Footprint::absorb(const Observer& twin) {
  for (const auto& [key, theirs] : static_cast<const Footprint&>(twin).bitmaps_) {
    Bitmap& ours = bitmaps_[key];
    ours.make_room(theirs.word_count);
    ours.start = std::min(ours.start, theirs.start);
    ours.end = std::max(ours.end, theirs.end);
    for (uint64_t word = theirs.start / kWordBits; word * kWordBits < theirs.end; ++word)
      ours.words[word] |= theirs.words[word];
  }
}

void Footprint::on_bulk_access(const machine::BulkAccess& access) {
  if (Bitmap* bitmap = bitmap_of(access.region.allocation, access.kind)) {
    for (const machine::Run run : access.runs) bitmap->set(run.offset, run.size);
  }
}

void Footprint::on_access(const machine::MemoryAccess& access) {
  const machine::Allocation* allocation = access.region.allocation;
  Bitmap* bitmap = bitmap_of(allocation, access.style.kind);
  if (bitmap == nullptr) return;
  const auto mark = [&](Address address, uint64_t size) {
    if (allocation->contains(address, size)) bitmap->set(address - allocation->base, size);
  };
  if (access.contiguous) {
    mark(access.addresses[0], uint64_t{access.style.width} * machine::kWarpSize);
  } else {
    for (const unsigned lane : machine::EachBit(access.lanes)) {
      mark(access.addresses[lane], access.style.width);
    }
  }
}

void Footprint::for_each_run(const machine::DeviceMemory& memory, const Visit& visit) const {
  for (const auto& [key, bitmap] : bitmaps_) {
    const machine::Allocation* allocation = memory.find(key.first);
    if (allocation == nullptr || allocation->freed) continue;
    for (uint64_t first = bitmap.start; first < bitmap.end;) {
      const uint64_t last = bitmap.find(first, false);
      if (!visit(*allocation, key.second, {allocation->base + first, last - first})) break;
      first = bitmap.find(last, true);
    }
  }
}

}  // namespace warpschool::runtime
