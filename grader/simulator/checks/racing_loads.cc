#include "simulator/checks/racing_loads.h"

#include <algorithm>

#include "simulator/checks/value_trail.h"
#include "simulator/machine/rehearsal.h"
#include "simulator/machine/word.h"

namespace warpschool::checks {
namespace {

using machine::kWordSize;
constexpr size_t kMostBlocks = 8;
// For each block. In Triton, surplus threads load all of a row that is updated in place.
constexpr size_t kMostWords = 65536;

// Marks what a rehearsal loads from memory that the launch has since overwritten.
class Overwritten final : public ValueTrail {
 public:
  explicit Overwritten(const RacingLoads::WasWritten& was_written) : was_written_(was_written) {}

 private:
  machine::LaneMask marks_load(const machine::MemoryAccess& access) override {
    if (!access.region.allocation) return 0;
    return machine::lanes_where(access.lanes, [&](unsigned lane) {
      for (uint64_t offset = 0; offset < access.style.width; offset += kWordSize) {
        if (was_written_(*access.region.allocation, access.addresses[lane] + offset)) return true;
      }
      return false;
    });
  }

  const RacingLoads::WasWritten& was_written_;
};

}  // namespace

// Marks what any thread but its writer loads of a word: the race check remembers only two readers.
class RacingLoads::Trail final : public ValueTrail {
 public:
  Trail(machine::Site site, const Writers& writers, const ValueTrail& doubts)
      : ValueTrail(&doubts), site_(site), writers_(writers) {}

  bool has_marked() const { return has_marked_; }

 private:
  machine::LaneMask marks_load(const machine::MemoryAccess& access) override {
    const machine::Place& place = access.place;
    if (place.site != site_) return 0;
    const machine::LaneMask lanes = machine::lanes_where(access.lanes, [&](unsigned lane) {
      const machine::Address address = access.addresses[lane];
      const Thread reader{place.block_index, place.warp * machine::kWarpSize + lane};
      return std::any_of(writers_.lower_bound(address / kWordSize),
                         writers_.upper_bound((address + access.style.width - 1) / kWordSize),
                         [&](const auto& word) { return word.second != reader; });
    });
    has_marked_ |= lanes != 0;
    return lanes;
  }

  machine::Site site_;
  const Writers& writers_;
  bool has_marked_ = false;
};

void RacingLoads::add(machine::Site site, uint64_t reading_block, Thread writer,
                      machine::Address address, uint32_t width) {
  if (has_given_up_) return;
  if (!blocks_.empty() && site != site_) return give_up();
  site_ = site;
  Writers& writers = blocks_[reading_block];
  for (uint64_t word = address / kWordSize; word * kWordSize < address + width; ++word)
    writers[word] = writer;
  if (writers.size() > kMostWords) return give_up();
  if (blocks_.size() > kMostBlocks) blocks_.erase(std::next(blocks_.begin(), kMostBlocks / 2));
}

void RacingLoads::give_up() {
  has_given_up_ = true;
  blocks_.clear();
}

bool RacingLoads::are_all_dropped(const machine::LaunchContext& launch,
                                  const WasWritten& was_written) const {
  return !blocks_.empty() && std::ranges::all_of(blocks_, [&](const auto& block) {
    Overwritten overwritten(was_written);
    Trail trail(site_, block.second, overwritten);
    return machine::rehearse(launch, block.first, {&overwritten, &trail}) && trail.has_marked() &&
           !trail.has_mattered();
  });
}

}  // namespace warpschool::checks
