#pragma once

#include "simulator/checks/provenance/tags.h"
#include "simulator/machine/observer.h"

namespace warpschool::provenance {

// The tags of global, shared and local memory, and the record's loads and stores.
class MemoryTags {
 public:
  explicit MemoryTags(Record& record) : record_(record) {}

  void begin_launch(machine::Dim3 grid, machine::Dim3 block);
  void clear();

  // Each takes one lane of an access that has not taken effect yet, and a tag for each byte.
  void load(const machine::MemoryAccess& access, unsigned lane, Line line, Tag* tags);
  void store(const machine::MemoryAccess& access, unsigned lane, Line line, const Tag* tags,
             const std::byte* bytes);
  void copy_local(const machine::Place& place, unsigned lane, machine::Address to,
                  machine::Address from, uint32_t size);

  // None unless a kernel's store gave the element these bytes.
  StoreId last_store(machine::Address element, std::span<const std::byte> bytes);

 private:
  // The host writes unseen, so a cell counts only while its byte is still in memory.
  struct Cell {
    Tag tag = 0;
    StoreId store = 0;
    std::byte byte{};
  };

  Tag* private_tags(const machine::Place& place, unsigned lane, machine::Address address);
  Thread thread_at(const machine::Place& place, unsigned lane) const;

  Record& record_;
  machine::Dim3 grid_;
  machine::Dim3 block_;
  SparseMemory<Cell> global_;
  SparseMemory<Tag> private_;  // The shared memory of each block, and the local of each thread.
};

}  // namespace warpschool::provenance
