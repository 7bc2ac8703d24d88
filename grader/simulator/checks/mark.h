#pragma once

#include "simulator/checks/sync_graph.h"
#include "simulator/machine/program.h"

namespace warpschool::checks {

// How an access was made, from the weakest way to the strongest.
enum class Manner : uint8_t {
  kPlain,
  kCopied,  // By a cp.async, which needs no proxy fence before wgmma reads it.
  kAsync,   // By a bulk copy or wgmma, and so not over when its thread goes on. See async_order.h.
  kAgreed,  // A plain store of the value that another thread had just stored.
  kVolatile,
  kFlag,  // Volatile and used for signalling, or a relaxed, acquiring or releasing access.
  kAtomic,
  kCompareAndSwap,
};

static_assert((static_cast<int>(Manner::kCopied) & ~static_cast<int>(Manner::kAgreed)) == 0);

// One access to one word, in eight bytes. Its block follows from its stamp.
class Mark {
 public:
  static constexpr uint32_t kWholeWord = 0xf;

  Mark(Stamp when, unsigned thread, Manner manner, machine::Site site)
      : stamp(when),
        fields_(thread | static_cast<uint32_t>(manner) << kMannerShift |
                uint32_t{site} << kSiteShift) {}

  // From the mark of a warp's first thread, which has no bytes.
  Mark for_lane(unsigned lane, uint32_t bytes) const { return with(lane | bytes << kBytesShift); }
  // From a plain or a copied one.
  Mark agreed() const { return with(static_cast<uint32_t>(Manner::kAgreed) << kMannerShift); }

  unsigned thread() const { return fields_ % (1U << kBytesShift); }
  uint32_t bytes() const { return (fields_ >> kBytesShift) & kWholeWord; }  // One bit each.
  Manner manner() const {
    return static_cast<Manner>(fields_ % (1U << kSiteShift) >> kMannerShift);
  }
  // These two keep to 32 bits, so that loops over them are vectorised well.
  bool is_of_same_thread(Mark other) const {
    return (fields_ ^ other.fields_) % (1U << kBytesShift) == 0;
  }
  bool is_async() const {
    return fields_ % (1U << kSiteShift) >> kMannerShift == static_cast<uint32_t>(Manner::kAsync);
  }
  machine::Site site() const { return fields_ >> kSiteShift; }
  bool operator==(const Mark&) const = default;

  Stamp stamp;

 private:
  static constexpr unsigned kBytesShift = 10;
  static constexpr unsigned kMannerShift = 14;
  static constexpr unsigned kSiteShift = 17;

  Mark with(uint32_t bits) const {
    Mark mark = *this;
    mark.fields_ |= bits;
    return mark;
  }

  uint32_t fields_;
};

}  // namespace warpschool::checks
