#include "simulator/checks/shadow.h"

#include <bit>
#include <utility>

#include "simulator/machine/isa/dispatch.h"
#include "simulator/machine/word.h"

namespace warpschool::checks {
namespace {

using machine::kWarpSize;
using machine::Shape;

using machine::kWordSize;
constexpr size_t kFewestDeferred = 64;
constexpr size_t kDeferredAnywhere = 8192;
constexpr uint64_t kBytesForEachDeferred = 128;  // A warp's floats, so that one pass fits.
constexpr size_t kMostDeferred = size_t{1} << 19;
constexpr size_t kLookAhead = 4;  // Requests whose marks the host fetches early.
constexpr unsigned kPartBits = 6;

// Whether each group of lanes touches a run of whole words.
bool lies_in_runs(const ShapedMarks& request) {
  return request.shape && request.width >= kWordSize && request.shape->group_step == request.width;
}

// Calls `action(index of its first word, count, mark_at)` for each run.
template <typename Action>
void for_each_run(const ShapedMarks& request, Action action) {
  const unsigned shift = std::countr_zero(request.width / kWordSize);
  const unsigned lanes = request.shape->group_lanes;
  for (unsigned lane = 0; lane < kWarpSize; lane += lanes) {
    const Mark first = request.model.for_lane(lane, Mark::kWholeWord);
    action((request.start + request.shape->offsets[lane]) / kWordSize,
           (lanes << shift) / Shape::kGroup * Shape::kGroup,
           [=](unsigned word) { return first.for_lane(word >> shift, 0); });
  }
}

bool are_all_own(const Mark* marks, const ShapedMarks& request, Stamp horizon) {
  const Stamp turn_start = request.turn_start;
  uint32_t foreign = 0;
  for_each_run(request, [&](uint32_t first, unsigned count, auto mark_at) {
    const Mark* const run = marks + first;
    for (unsigned word = 0; word < count; ++word) {
      const Mark mark = run[word];
      foreign |=
          (mark.stamp >= horizon) &
          ((mark.stamp < turn_start) | !mark.is_of_same_thread(mark_at(word)) | mark.is_async());
    }
  });
  return foreign == 0;
}

}  // namespace

// The loops over runs, each compiled for the host's vector instructions.
struct Shadow::Vectorized {
  static void test_writes(const Shadow* shadow, const ShapedMarks* access, Stamp horizon,
                          bool* are_own) {
    *are_own = are_all_own(shadow->writes.data(), *access, horizon);
  }

  static void write(Shadow* shadow, const ShapedMarks* request, Stamp horizon, bool* has_written) {
    const auto is_clear = [&](const machine::ZeroedArray<Mark>& marks, Stamp latest) {
      return latest < horizon || are_all_own(marks.data(), *request, horizon);
    };
    *has_written = (!shadow->may_meet_write(*request, horizon) ||
                    is_clear(shadow->writes, shadow->last_write)) &&
                   is_clear(shadow->first_reads, shadow->last_read) &&
                   is_clear(shadow->last_reads, shadow->last_second_read);
    if (!*has_written) return;
    for_each_run(*request, [&](uint32_t first, unsigned count, auto mark_at) {
      Mark* const run = &shadow->writes[first];
      for (unsigned word = 0; word < count; ++word) run[word] = mark_at(word);
    });
    shadow->last_write = request->model.stamp;
  }

  static void read(Shadow* shadow, const ShapedMarks* reads, Stamp horizon) {
    const ShapedMarks request = *reads;
    for_each_run(request, [&](uint32_t first, unsigned count, auto mark_at) {
      const Mark* const earlier = &shadow->first_reads[first];
      unsigned superseded = 0;
      for (unsigned word = 0; word < count; ++word)
        superseded += gives_way(earlier[word], mark_at(word), request, horizon);
      if (superseded != 0 && superseded != count) {
        for (unsigned word = 0; word < count; ++word)
          shadow->mark_read(first + word, mark_at(word), request, horizon);
        return;
      }
      Mark* const run = &(superseded != 0 ? shadow->first_reads : shadow->last_reads)[first];
      for (unsigned word = 0; word < count; ++word) run[word] = mark_at(word);
      if (superseded == 0)
        shadow->last_second_read = std::max(shadow->last_second_read, request.model.stamp);
    });
    shadow->last_read = std::max(shadow->last_read, request.model.stamp);
  }
};

Shadow::Shadow(uint64_t bytes, bool may_defer)
    : writes(bytes / kWordSize + 2),
      first_reads(bytes / kWordSize + 2),
      last_reads(bytes / kWordSize + 2),
      may_defer_(may_defer),
      most_deferred_(std::min(kDeferredAnywhere + bytes / kBytesForEachDeferred, kMostDeferred)),
      part_shift_(std::max<unsigned>(std::bit_width(bytes + kWordSize), kPartBits) - kPartBits) {}

void Shadow::add_reads(const ShapedMarks& reads, Stamp horizon) {
  if (!may_defer_) return mark_reads(reads, horizon);
  if (try_to_defer(reads, horizon)) return;
  if (deferred_.size() < most_deferred_) {
    const size_t size = std::min(std::max(8 * deferred_.size(), kFewestDeferred), most_deferred_);
    deferred_.reserve(size);
    deferred_.resize(size);
  } else {
    catch_up(horizon);
  }
  try_to_defer(reads, horizon);
}

void Shadow::catch_up(Stamp horizon) {
  const size_t count = std::exchange(deferred_count_, 0);
  deferred_parts_ = 0;
  if (last_deferred_ < horizon) return;
  for (size_t at = 0; at < count; ++at) {
    if (at + kLookAhead < count) {
      const ShapedMarks& later = deferred_[at + kLookAhead];
      for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kGroup) {
        const uint32_t word = (later.start + later.shape->offsets[lane]) / kWordSize;
        __builtin_prefetch(&first_reads[word]);
        __builtin_prefetch(&last_reads[word]);
      }
    }
    mark_reads(deferred_[at], horizon);
  }
}

void Shadow::mark_reads(const ShapedMarks& reads, Stamp horizon) {
  static const auto read = machine::isa::fastest<&Vectorized::read>();
  if (reads.series) {
    ShapedMarks one = reads;
    one.series = nullptr;
    for (const machine::Repeat& repeat : reads.series->repeats) {
      one.start = reads.start + repeat.distance;
      mark_reads(one, horizon);
    }
    return;
  }
  if (lies_in_runs(reads)) return read(this, &reads, horizon);
  for_each_mark(
      lanes_that_leave_marks(reads), reads.width, reads.model,
      [&](unsigned lane) { return reads.start + reads.shape->offsets[lane]; },
      [&](uint64_t word, Mark mark) { mark_read(word, mark, reads, horizon); });
}

// If all read one address, a word's first read can give way only to the lowest lane or to its own
// thread. Its last read is then that of one of the two highest lanes.
machine::LaneMask Shadow::lanes_that_leave_marks(const ShapedMarks& reads) const {
  using machine::lane_bit;
  const machine::LaneMask lanes = reads.shape->lanes;
  if (lanes != machine::kAllLanes || reads.shape->highest_offset != 0) return lanes;
  machine::LaneMask telling = lane_bit(0) | lane_bit(kWarpSize - 2) | lane_bit(kWarpSize - 1);
  for (uint32_t at = 0; at < reads.width; at += kWordSize)
    telling |= lane_bit(first_reads[(reads.start + at) / kWordSize].thread() % kWarpSize);
  return telling;
}

bool Shadow::has_only_own_writes(const ShapedMarks& access, Stamp horizon) const {
  static const auto test = machine::isa::fastest<&Vectorized::test_writes>();
  bool are_own = false;
  if (lies_in_runs(access)) test(this, &access, horizon, &are_own);
  return are_own;
}

bool Shadow::begin_write(const ShapedMarks& write, Stamp horizon) {
  static const auto try_runs = machine::isa::fastest<&Vectorized::write>();
  const uint64_t parts = write.shape ? parts_of(write) : ~uint64_t{0};
  catch_up_for(write, horizon);
  bool has_written = false;
  if (last_write < horizon) written_parts_ = 0;
  if (lies_in_runs(write) && write.shape->is_one_to_one)
    try_runs(this, &write, horizon, &has_written);
  written_parts_ |= parts;
  return has_written;
}

}  // namespace warpschool::checks
