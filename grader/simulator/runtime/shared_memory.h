#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>

#include "simulator/runtime/guest.h"
#include "support/descriptor.h"

namespace warpschool::runtime {

uint64_t page_size();
inline uint64_t page_floor(uint64_t address) { return address / page_size() * page_size(); }
inline uint64_t page_ceiling(uint64_t address) { return page_floor(address + page_size() - 1); }

// Memory that both the grader and the child can map, for pinned and managed allocations.
class SharedMemory {
 public:
  struct Block {
    Range pages;                 // Where the child is to see it.
    uint64_t offset = 0;         // In the file.
    std::span<std::byte> bytes;  // Our own view.
  };

  SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  int descriptor() const { return file_.get(); }

  // Zeroed pages with a gap after them. Nothing when memory has run out.
  std::optional<Block> allocate(uint64_t size);
  // Returns the pages that the block had.
  Range release(Address address);

 private:
  std::optional<uint64_t> find_room(uint64_t from, uint64_t size) const;

  support::Descriptor file_;
  std::map<uint64_t, std::span<std::byte>> blocks_;  // By offset.
  uint64_t next_offset_ = 0;
  uint64_t bytes_in_use_ = 0;
};

}  // namespace warpschool::runtime
