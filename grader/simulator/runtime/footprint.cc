#include "simulator/runtime/footprint.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <climits>
#include <mutex>

namespace warpschool::runtime {
namespace {

constexpr uint64_t kWordBits = 64;

}  // namespace

struct Footprint::Store {
  std::mutex mutex;
  std::map<Key, machine::ZeroedArray<uint64_t>> words;
};

Footprint::Footprint(bool everywhere)
    : everywhere_(everywhere), store_(std::make_shared<Store>()) {}

uint64_t Footprint::most_bytes(const machine::DeviceMemory& memory) {
  constexpr uint64_t kKinds = 3;
  return kKinds * memory.bytes_visible() / CHAR_BIT;
}

std::unique_ptr<machine::Observer> Footprint::twin() const {
  auto twin = std::make_unique<Footprint>(everywhere_);
  if (std::shared_ptr<Store> common = store_of_twins_.lock()) twin->store_ = std::move(common);
  store_of_twins_ = twin->store_;
  return twin;
}

void Footprint::Bitmap::set(uint64_t offset, uint64_t size) {
  start = std::min(start, offset);
  end = std::max(end, offset + size);
  while (size > 0) {
    const uint64_t count = std::min(size, kWordBits - offset % kWordBits);
    const uint64_t bits = UINT64_MAX >> (kWordBits - count) << (offset % kWordBits);
    const std::atomic_ref word(words[offset / kWordBits]);
    if ((word.load(std::memory_order_relaxed) & bits) != bits)
      word.fetch_or(bits, std::memory_order_relaxed);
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
  const Key key{allocation->base, kind};
  Bitmap& bitmap = bitmaps_[key];
  if (bitmap.words == nullptr) {
    const std::scoped_lock lock(store_->mutex);
    bitmap.words =
        store_->words.try_emplace(key, allocation->size / kWordBits + 1).first->second.data();
  }
  return &bitmap;
}

// This one is either another twin, or their model, which has seen nothing itself.
void Footprint::absorb(const Observer& twin) {
  const auto& other = static_cast<const Footprint&>(twin);
  store_ = other.store_;
  for (const auto& [key, theirs] : other.bitmaps_) {
    Bitmap& ours = bitmaps_[key];
    ours = {theirs.words, std::min(ours.start, theirs.start), std::max(ours.end, theirs.end)};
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
