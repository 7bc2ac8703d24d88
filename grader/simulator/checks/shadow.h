#pragma once

#include <algorithm>
#include <vector>

#include "simulator/checks/mark.h"
#include "simulator/machine/observer.h"
#include "simulator/machine/shape.h"
#include "simulator/machine/word.h"
#include "simulator/machine/zeroed_array.h"

namespace warpschool::checks {

// Calls `action(index of the word, mark)` for all that the lanes touch. `model` is the mark of the
// warp's first thread, and `offset_of(lane)` is in bytes.
template <typename Offset, typename Action>
void for_each_mark(machine::LaneMask lanes, uint32_t width, Mark model, Offset offset_of,
                   Action action) {
  using machine::kWordSize;
  if (width == kWordSize && lanes == machine::kAllLanes) {
    for (unsigned lane = 0; lane < machine::kWarpSize; ++lane) {
      action(offset_of(lane) / kWordSize, model.for_lane(lane, Mark::kWholeWord));
    }
    return;
  }
  const uint32_t bytes = machine::lanes_below(std::min(width, kWordSize));
  const uint32_t words = std::max(width / kWordSize, 1U);
  for (const unsigned lane : machine::EachBit(lanes)) {
    const uint64_t offset = offset_of(lane);
    const Mark mark = model.for_lane(lane, bytes << (offset % kWordSize));
    for (uint32_t word = 0; word < words; ++word) action(offset / kWordSize + word, mark);
  }
}

// The marks of a whole request, and what Ordering said when it was made.
struct ShapedMarks {
  const machine::Shape* shape = nullptr;  // Null if it has none. Then `start` means nothing.
  uint32_t start = 0;                     // The offset of its lowest byte in the shadow.
  uint32_t width = 0;
  Mark model{0, 0, Manner::kPlain, machine::kNoSite};  // Of the warp's first thread, and no bytes.
  Stamp turn_start = 0;
  Stamp last_barrier = 0;
  const machine::Series* series = nullptr;  // If it stands for all the loads of one.
};

// What the race check remembers of an allocation, or of a block's shared memory: for each word the
// last write and two reads. A `horizon` is the stamp before which all is ordered before the
// present.
//
// The marks of a read matter only if its words are written before the horizon has passed it, and
// mostly they are not. So reads wait in a list, as whole requests, until such a write comes.
class Shadow {
 public:
  // `may_defer` must be false if the horizon can ever move back.
  Shadow(uint64_t bytes, bool may_defer);

  void add_reads(const ShapedMarks& reads, Stamp horizon);
  // The quick part of `add_reads`. False if it has not added them.
  bool try_to_defer(const ShapedMarks& reads, Stamp horizon) {
    if (last_deferred_ < horizon) {
      deferred_count_ = 0;
      deferred_parts_ = 0;
    }
    if (deferred_count_ == deferred_.size()) return false;
    deferred_[deferred_count_++] = reads;
    deferred_parts_ |= parts_of(reads);
    last_deferred_ = reads.model.stamp;
    return true;
  }

  // Puts the waiting reads into the arrays, if any of them may touch the words of this access.
  void catch_up_for(const ShapedMarks& access, Stamp horizon) {
    if (!access.shape || (deferred_parts_ & parts_of(access)) != 0) catch_up(horizon);
  }
  // False if none of its words has been written since the horizon.
  bool may_meet_write(const ShapedMarks& access, Stamp horizon) const {
    return last_write >= horizon &&
           (!access.shape || !may_defer_ || (written_parts_ & parts_of(access)) != 0);
  }
  // Comes before any change to `writes`. True if it has made that change too, as it does where the
  // words have no marks since the horizon but those of the threads that now write them.
  bool begin_write(const ShapedMarks& write, Stamp horizon);
  // No reads of the word may be waiting.
  void mark_read(uint64_t word, Mark mark, const ShapedMarks& request, Stamp horizon) {
    const bool superseded = gives_way(first_reads[word], mark, request, horizon);
    (superseded ? first_reads : last_reads)[word] = mark;
    last_read = std::max(last_read, mark.stamp);
    if (!superseded) last_second_read = std::max(last_second_read, mark.stamp);
  }

  // Enough of a read's lanes to leave the marks that all of them would.
  machine::LaneMask lanes_that_leave_marks(const ShapedMarks& reads) const;

  // Whether each of the words was last written beyond the horizon, or by the thread that has it
  // now. It looks at many words at once, and also says false where it cannot.
  bool has_only_own_writes(const ShapedMarks& access, Stamp horizon) const;

  // Apart, so that memory which is only read or only written pays for nothing else.
  machine::ZeroedArray<Mark> writes;
  machine::ZeroedArray<Mark> first_reads;  // Kept for as long as it is not ordered before the rest.
  machine::ZeroedArray<Mark> last_reads;
  Stamp last_write = 0;
  Stamp last_read = 0;  // These two are of the reads in the arrays.
  Stamp last_second_read = 0;
  // Shared memory that a neighbour or a bulk access has used, which no __syncthreads() orders.
  bool is_open = false;

 private:
  struct Vectorized;

  // Without branches, so that loops over it are vectorised.
  static bool gives_way(Mark first, Mark later, const ShapedMarks& request, Stamp horizon) {
    const bool is_ordered = (first.stamp < request.last_barrier) | first.is_of_same_thread(later);
    return (first.stamp < horizon) |
           ((first.stamp >= request.turn_start) & is_ordered & !first.is_async());
  }
  // One bit for each 64th of the memory, from the first that the request touches to the last.
  uint64_t parts_of(const ShapedMarks& request) const {
    const uint32_t first = request.start + (request.series ? request.series->least : 0);
    const uint32_t last = request.start + (request.series ? request.series->most : 0) +
                          request.shape->highest_offset + request.width - 1;
    return (uint64_t{2} << (last >> part_shift_)) - (uint64_t{1} << (first >> part_shift_));
  }
  void catch_up(Stamp horizon);
  void mark_reads(const ShapedMarks& reads, Stamp horizon);

  std::vector<ShapedMarks> deferred_;
  size_t deferred_count_ = 0;
  uint64_t deferred_parts_ = 0;
  Stamp last_deferred_ = 0;
  uint64_t written_parts_ = 0;  // Since the horizon.
  bool may_defer_;
  size_t most_deferred_;
  unsigned part_shift_;
};

}  // namespace warpschool::checks
