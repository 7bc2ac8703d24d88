#pragma once

#include <map>
#include <utility>

#include "simulator/machine/program.h"

namespace warpschool::machine {

// Lays out a program's register file.
class SlotAllocator {
 public:
  explicit SlotAllocator(Program& program) : program_(program) {}

  Slot new_register(Storage storage);
  // Another register, in the room of one that is no longer needed.
  Slot new_register_over(Slot dead);
  // The same slot each time.
  Slot constant(uint64_t bits, Storage storage);
  Slot special(uint32_t id, Storage storage);
  Slot sink(Storage storage);

 private:
  Slot place(Storage storage, uint32_t taint);

  Program& program_;
  uint32_t next_mask_ = 0;  // Predicates are packed into the room of one register.
  std::map<std::pair<uint64_t, Storage>, Slot> constants_;
  std::map<std::pair<uint32_t, Storage>, Slot> specials_;
  std::map<Storage, Slot> sinks_;
};

}  // namespace warpschool::machine
