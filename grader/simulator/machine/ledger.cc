#include "simulator/machine/ledger.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>

#include "simulator/machine/shape.h"
#include "simulator/machine/word.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kSectorBytes = uint64_t{kWordSize} * Shape::kGroup;

uint64_t sectors_for(uint64_t bytes, uint32_t piece_bytes) {
  return piece_bytes == kWordSize ? bytes / kSectorBytes : 0;
}

template <typename T>
bool is_all_alike(const T* items, size_t count) {
  return std::memcmp(items, items + 1, count - 1) == 0;
}

// A fresh page that is first read and then written faults twice, and interrupts all other cores.
void touch_for_writing(void* byte) {
  std::atomic_ref(*static_cast<uint8_t*>(byte)).fetch_add(0, std::memory_order_relaxed);
}

}  // namespace

// Holds at most one page at a time.
class Ledger::PageLock {
 public:
  explicit PageLock(Ledger& ledger) : ledger_(ledger) {}
  PageLock(const PageLock&) = delete;
  PageLock& operator=(const PageLock&) = delete;
  ~PageLock() { release(); }

  const Page& hold(size_t page) {
    if (held_ == &ledger_.pages_[page]) return *held_;
    release();
    held_ = &ledger_.pages_[page];
    while (held_->lock.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
    if (!held_->is_saved) ledger_.save(page);
    return *held_;
  }

 private:
  void release() {
    if (held_) held_->lock.clear(std::memory_order_release);
  }

  Ledger& ledger_;
  Page* held_ = nullptr;
};

Ledger::Ledger(const Allocation& allocation, uint32_t piece_bytes)
    : allocation_(allocation),
      piece_shift_(std::countr_zero(piece_bytes)),
      lead_(allocation.base % kPageBytes),
      pages_((lead_ + allocation.size) / kPageBytes + 1),
      sectors_(sectors_for(pages_.size() * kPageBytes, piece_bytes)),
      entries_(pages_.size() * kPageBytes / piece_bytes),
      old_bytes_(allocation.size),
      old_states_(allocation.size) {
  allocation.states.data();  // From now on the loads of an input look at them too.
}

uint64_t Ledger::bytes_needed(const Allocation& allocation, uint32_t piece_bytes) {
  return allocation.size * (sizeof(Entry) / piece_bytes + 2) +
         sectors_for(allocation.size, piece_bytes) * sizeof(Entry);
}

Ledger::Entry Ledger::Entry::for_word(unsigned word) const {
  Entry entry = *this;
  entry.thread_and_flags |= word;  // This leaves kSeveralThreads as it is.
  return entry;
}

bool Ledger::Entry::admit(Entry newcomer) {
  const bool writes = (newcomer.thread_and_flags & kWritten) != 0;
  if (block == 0) {
    *this = newcomer;
  } else if (block != newcomer.block) {
    if (writes || (thread_and_flags & kWritten) != 0) return false;
    block = kSeveralBlocks;
  } else if (round != newcomer.round) {
    round = newcomer.round;
    thread_and_flags = newcomer.thread_and_flags | (thread_and_flags & kWritten);
  } else if (((thread_and_flags ^ newcomer.thread_and_flags) & kSeveralThreads) == 0) {
    thread_and_flags |= newcomer.thread_and_flags;
  } else {
    if (writes || (thread_and_flags & kWrittenInRound) != 0) return false;
    thread_and_flags |= kSeveralThreads;
  }
  return true;
}

bool Ledger::claim(const MemoryAccess& access, uint32_t round) {
  const bool writes = access.style.kind != AccessKind::kLoad;
  const Entry of_warp{
      static_cast<uint32_t>(access.place.block_index + 1), static_cast<uint16_t>(round),
      static_cast<uint16_t>(access.place.warp * kWarpSize |
                            (writes ? Entry::kWritten | Entry::kWrittenInRound : 0))};
  PageLock lock(*this);
  if (!lies_in_sectors(access)) return claim_pieces(access, access.lanes, of_warp, lock);
  for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup) {
    const uint64_t offset = access.addresses[lane] - allocation_.base + lead_;
    Entry first = of_warp;
    first.thread_and_flags |= lane;
    const bool is_granted =
        lock.hold(offset / kPageBytes).is_split
            ? claim_pieces(access, lanes_below(Shape::kGroup) << lane, of_warp, lock)
            : sectors_[offset / kSectorBytes].admit(first);
    if (!is_granted) return false;
  }
  return true;
}

bool Ledger::lies_in_sectors(const MemoryAccess& access) const {
  if (!access.shape || access.shape->group_step != kWordSize || access.style.width != kWordSize ||
      1U << piece_shift_ != kWordSize) {
    return false;
  }
  Address bits = 0;
  for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup) bits |= access.addresses[lane];
  return bits % kSectorBytes == 0;
}

bool Ledger::claim_pieces(const MemoryAccess& access, LaneMask lanes, Entry of_warp,
                          PageLock& lock) {
  const unsigned shift = piece_shift_;
  const uint32_t pieces = std::max(access.style.width >> shift, 1U);
  const Address origin = allocation_.base - lead_;
  Entry* const entries = entries_.data();
  for (const unsigned lane : EachBit(lanes)) {
    // It is aligned, and so lies in one page.
    const uint64_t offset = access.addresses[lane] - origin;
    if (!lock.hold(offset / kPageBytes).is_split) split(offset / kPageBytes);
    Entry newcomer = of_warp;
    newcomer.thread_and_flags |= lane;
    Entry* const first = entries + (offset >> shift);
    for (Entry* entry = first; entry != first + pieces; ++entry) {
      if (!entry->admit(newcomer)) return false;
    }
  }
  return true;
}

// Nobody has a claim in the page yet, so nobody else reads or writes it.
void Ledger::save(size_t page) {
  const uint64_t start = std::max(page * kPageBytes, lead_) - lead_;
  const uint64_t size = std::min((page + 1) * kPageBytes - lead_, allocation_.size) - start;
  std::byte* const bytes = allocation_.bytes + start;
  ByteState* const states = &allocation_.states[start];
  const bool host_may_write = allocation_.kind == AllocationKind::kExternal;
  for (const uint64_t at : {uint64_t{0}, size - 1}) {
    if (!host_may_write) touch_for_writing(bytes + at);
    touch_for_writing(states + at);
  }
  touch_for_writing(&sectors_[sectors_for(page * kPageBytes, 1U << piece_shift_)]);

  Page& saved = pages_[page];
  saved.is_saved = true;
  saved.has_old_bytes = *bytes != std::byte{0} || !is_all_alike(bytes, size);
  saved.has_old_states = !is_all_alike(states, size);
  saved.common_state = *states;
  if (saved.has_old_bytes) std::copy_n(bytes, size, &old_bytes_[start]);
  if (saved.has_old_states) std::copy_n(states, size, &old_states_[start]);
}

void Ledger::split(size_t page) {
  pages_[page].is_split = true;
  Entry* const entries = &entries_[page * kPageBytes >> piece_shift_];
  touch_for_writing(entries);
  for (size_t index = 0; index < sectors_for(kPageBytes, 1U << piece_shift_); ++index) {
    const Entry sector = sectors_[page * kPageBytes / kSectorBytes + index];
    for (unsigned word = 0; word < Shape::kGroup && sector.block != 0; ++word)
      entries[index * Shape::kGroup + word] = sector.for_word(word);
  }
}

void Ledger::restore() const {
  for (size_t page = 0; page < pages_.size(); ++page) {
    const Page& saved = pages_[page];
    if (!saved.is_saved) continue;
    const uint64_t end = std::min((page + 1) * kPageBytes - lead_, allocation_.size);
    for (uint64_t at = std::max(page * kPageBytes, lead_) - lead_; at < end; ++at) {
      const Entry entry = saved.is_split ? entries_[(at + lead_) >> piece_shift_]
                                         : sectors_[(at + lead_) / kSectorBytes];
      if ((entry.thread_and_flags & Entry::kWritten) == 0) continue;
      allocation_.bytes[at] = saved.has_old_bytes ? old_bytes_[at] : std::byte{0};
      allocation_.states[at] = saved.has_old_states ? old_states_[at] : saved.common_state;
    }
  }
}

}  // namespace warpschool::machine
