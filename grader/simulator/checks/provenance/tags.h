#pragma once

#include <deque>
#include <unordered_map>

#include "simulator/checks/provenance/record.h"
#include "simulator/machine/program.h"

// Every byte of the machine has a tag, which goes wherever the byte goes.
namespace warpschool::provenance {

// A byte of a value of the record. Zero for a byte that owes nothing to inputs or fillers.
using Tag = uint32_t;
inline constexpr unsigned kWidestValue = 8;
using Tags = std::array<Tag, kWidestValue>;  // Of one lane of a register.

constexpr ValueId value_in(Tag tag) { return tag / kWidestValue; }
constexpr Tag tag_of(ValueId value, unsigned byte) {
  return value == 0 ? 0 : value * kWidestValue + byte;
}
constexpr Tags tags_of(ValueId value, unsigned size) {
  Tags tags{};
  for (unsigned byte = 0; byte < kWidestValue; ++byte)
    tags[byte] = byte < size ? tag_of(value, byte) : 0;
  return tags;
}

// Of one warp. Most registers hold indices, and take no room here.
class RegisterTags {
 public:
  void reset(const machine::Program& program) {
    registers_.assign(program.taint_count, {});
    used_ = 0;
  }

  machine::LaneMask tagged(machine::Slot slot) const { return registers_[slot.taint].tagged; }
  void clear(machine::Slot slot, machine::LaneMask lanes) {
    registers_[slot.taint].tagged &= ~lanes;
  }

  const Tags& get(machine::Slot slot, unsigned lane) const {
    static constexpr Tags kNone{};
    const Register& held = registers_[slot.taint];
    return machine::has_lane(held.tagged, lane) ? held.lanes[lane] : kNone;
  }

  void set(machine::Slot slot, unsigned lane, const Tags& tags) {
    Tag any = 0;
    for (const Tag tag : tags) any |= tag;
    if (any == 0) return clear(slot, machine::lane_bit(lane));
    Register& held = registers_[slot.taint];
    if (held.lanes == nullptr) {
      if (used_ == pool_.size()) pool_.emplace_back();
      held.lanes = pool_[used_++].data();
    }
    held.lanes[lane] = tags;
    held.tagged |= machine::lane_bit(lane);
  }

 private:
  struct Register {
    machine::LaneMask tagged = 0;
    Tags* lanes = nullptr;
  };

  std::vector<Register> registers_;  // By Slot::taint, which numbers them.
  std::deque<std::array<Tags, machine::kWarpSize>> pool_;
  size_t used_ = 0;
};

// A cell for each byte of memory that is touched. Those of one aligned access are adjacent.
template <typename Cell>
class SparseMemory {
 public:
  Cell* at(machine::Address address) {
    if (last_ == nullptr || address / kPageSize != last_page_) {
      last_page_ = address / kPageSize;
      last_ = pages_[last_page_].data();
    }
    return last_ + address % kPageSize;
  }

  void clear() {
    pages_.clear();
    last_ = nullptr;
  }

 private:
  static constexpr size_t kPageSize = 256;

  std::unordered_map<uint64_t, std::array<Cell, kPageSize>> pages_;
  uint64_t last_page_ = 0;
  Cell* last_ = nullptr;
};

}  // namespace warpschool::provenance
