#pragma once

#include <atomic>
#include <vector>

#include "simulator/machine/observer.h"

namespace warpschool::machine {

// Who has touched each piece of an allocation that blocks write while they run side by side, and
// what it held before. An access that it grants can race with no other, in the kernel or on the
// host. Several threads may claim at once.
class Ledger {
 public:
  // A piece is `piece_bytes` long: 1, 2 or 4.
  Ledger(const Allocation& allocation, uint32_t piece_bytes);

  static uint64_t bytes_needed(const Allocation& allocation, uint32_t piece_bytes);

  // `round` counts the barriers that the whole block has passed. False if another block, or another
  // thread in this round, has touched one of the pieces, and one of the two writes.
  bool claim(const MemoryAccess& access, uint32_t round);

  // Puts back all that has been written.
  void restore() const;

 private:
  // What is known of one piece. Zeros for one that nobody has touched.
  struct Entry {
    static constexpr uint32_t kSeveralBlocks = ~uint32_t{0};
    static constexpr uint16_t kSeveralThreads = 0xfff;
    static constexpr uint16_t kWritten = 0x4000;
    static constexpr uint16_t kWrittenInRound = 0x8000;

    bool admit(Entry newcomer);
    // Of a sector's entry: that of one of its words.
    Entry for_word(unsigned word) const;

    uint32_t block = 0;  // Its index, plus one.
    uint16_t round = 0;  // Should it wrap round, two rounds are taken for one, which is safe.
    uint16_t thread_and_flags = 0;
  };

  // The unit of locking and of saving.
  struct Page {
    std::atomic_flag lock;
    bool is_saved = false;
    // Mostly eight threads in a row touch the eight words of a sector, and one entry, that of the
    // first thread, stands for all. After any other access the page has an entry for each piece.
    bool is_split = false;
    // Nearly always its bytes have one state, and in a new allocation they are all zero.
    bool has_old_bytes = false;
    bool has_old_states = false;
    ByteState common_state = ByteState::kUndefined;
  };
  class PageLock;

  bool lies_in_sectors(const MemoryAccess& access) const;
  bool claim_pieces(const MemoryAccess& access, LaneMask lanes, Entry of_warp, PageLock& lock);
  void save(size_t page);
  void split(size_t page);

  const Allocation& allocation_;
  unsigned piece_shift_;
  uint64_t lead_;  // From the start of the first page to that of the allocation.
  std::vector<Page> pages_;
  ZeroedArray<Entry> sectors_;  // Only if a piece is a word.
  ZeroedArray<Entry> entries_;
  ZeroedArray<std::byte> old_bytes_;
  ZeroedArray<ByteState> old_states_;
};

}  // namespace warpschool::machine
