#pragma once

#include <span>
#include <string>

#include "simulator/machine/address_space.h"
#include "simulator/machine/async_events.h"
#include "simulator/machine/program.h"

// What the simulator tells those who watch it: one event per warp instruction.
namespace warpschool::machine {

struct Shape;

struct Place {
  Dim3 block;
  uint64_t block_index = 0;
  uint32_t residence = 0;  // A small number that no other unfinished block has.
  uint32_t warp = 0;
  Site site = kNoSite;
  const Instruction* instruction = nullptr;
  uint64_t cluster = 0;
  uint32_t rank = 0;  // In the cluster, whose blocks have consecutive residences.
};

// An allocation, a shared variable, a local array or the kernel's parameters.
struct Region {
  Space space = Space::kGlobal;
  uint8_t rank = 0;  // Of the block whose shared memory it is.
  Address base = 0;
  uint64_t size = 0;
  const Allocation* allocation = nullptr;
  const SharedVariable* variable = nullptr;
  std::byte* bytes = nullptr;  // Null when there is no such memory.
  ByteState* states = nullptr;
  uint32_t lane_stride = 0;  // Local memory holds a copy for each lane.

  uint64_t offset_of(Address address, unsigned lane) const {
    return address - base + uint64_t{lane} * lane_stride;
  }
};

enum class AccessKind : uint8_t { kLoad, kStore, kAtomic };
enum class Strength : uint8_t {
  kPlain,
  kScreening,  // A plain load that may well be stale: see screening.h.
  kVolatile,
  kAtomic,
  kCompareAndSwap,
};
// kBarrierInit is that of fence.mbarrier_init: the cluster, and no access but mbarrier.init.
enum class Scope : uint8_t { kBlock, kCluster, kDevice, kBarrierInit };

enum class Traffic : uint8_t {
  kOrdinary,
  kMatrixRows,  // ldmatrix, stmatrix: each lane names a row of 16 bytes.
  kAsyncCopy,   // The read that a cp.async makes.
  kBulk,        // Only in a fault: a range of a bulk copy or of an operand of wgmma.
  kImplied,     // No request of its own: a cp.async's write, an mbarrier, a call's argument.
};

// What an instruction's spelling says about its access.
struct AccessStyle {
  AccessKind kind = AccessKind::kLoad;
  Strength strength = Strength::kPlain;
  Traffic traffic = Traffic::kOrdinary;
  ptx::Type type = ptx::Type::b32;
  uint32_t width = 0;         // Bytes per lane: a power of two.
  bool drops_result = false;  // Of an atomic.
};

// The lanes of a request that fall in one region. Most requests have only one such part.
struct MemoryAccess {
  const Place& place;
  const AccessStyle& style;
  const Region& region;
  const Lanes64& addresses;  // Generic.
  LaneMask lanes = 0;
  bool first_part = true;
  bool contiguous = false;            // All 32 lanes, each right after the one before.
  const std::byte* stored = nullptr;  // What a store is about to write: `width` bytes a lane.
  uint64_t request = 0;               // The same in all the parts of one request.
  const Shape* shape = nullptr;       // Of these lanes' addresses, if it is known.
  Address lowest = 0;                 // With a shape: what its offsets are measured from.
};

// Plain loads from shared memory, on one line, that are alike but for a distance in bytes.
struct Repeat {
  const Instruction* instruction = nullptr;
  int32_t distance = 0;
};
struct Series {
  std::vector<Repeat> repeats;  // The first is at distance 0.
  int32_t least = 0;            // Of the distances.
  int32_t most = 0;
};

// What a bulk copy or a wgmma reads or writes in one region, at some time before it is complete.
struct BulkAccess {
  const Place& place;
  unsigned lane = 0;  // That started it.
  Engine engine = Engine::kCopy;
  AccessKind kind = AccessKind::kLoad;
  const Region& region;
  std::span<const Run> runs;
  Operation operation = 0;
  ptx::Type type = ptx::Type::b8;
  bool is_barrier = false;  // The copy only counts its bytes there.
};

// Why an access was suppressed.
enum class Fault : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kNull,
  kNotDeviceMemory,
  kFreed,
  kReadOnly,
  kNotFromMalloc,  // Given to free().
};

// Where an undefined value came from.
struct Origin {
  // kWgmma: a result that has not been waited for. No observer sees it, and `site` is a tag.
  enum class Source : uint8_t { kRegister, kLoad, kShuffle, kWgmma };

  Site site = kNoSite;
  Source source = Source::kRegister;
  // False while it may be a structure's padding, and has only been copied.
  bool certain = false;
  // Not zero if only some bytes of a value of this size are undefined. Whatever may pick out the
  // others makes it defined.
  uint8_t partly_of = 0;

  bool operator==(const Origin&) const = default;
};

enum class Use : uint8_t { kBranch, kAddress, kAtomic, kGlobalStore, kPrinted };

// Lanes of one warp that wait at a barrier or at a warp-wide instruction.
struct Waiters {
  Place place;
  LaneMask lanes = 0;
};

// One bit a warp.
struct BarrierPassage {
  uint32_t arrived = 0;
  uint32_t waited = 0;
  bool whole_block = false;
};

// Why a launch ended early.
struct Stop {
  enum class Cause : uint8_t {
    kAssert,  // `text` is the condition.
    kTrap,
    kStackOverflow,
    kBadCall,      // Through a pointer to no function.
    kUnsupported,  // `text` names what.
    kEndlessLoop,
    kEndlessWait,  // A loop that polls memory.
    kTooLong,      // Blocks were still finishing when the limit came.
    kLongLoop,     // A loop was still getting nearer to its end.
    kDeadlock,     // After on_deadlock.
    kMisuse,       // After on_misuse.
  };
  Cause cause = Cause::kTrap;
  Place place;
  LaneMask lanes = 0;
  std::string text;
  uint64_t blocks_finished = 0;
  uint64_t blocks_started = 0;
  std::optional<StuckBarrier> barrier;  // That a kEndlessWait is at.
};

// How often one instruction ran at one site.
struct Tally {
  const Instruction* instruction = nullptr;
  Site site = kNoSite;
  uint64_t warps = 0;
  uint64_t threads = 0;
  uint64_t masked_threads = 0;      // Those whose guard was false.
  uint64_t overlapped_threads = 0;  // Those that ran it while a cp.async was pending.
  uint64_t overlapped_bytes = 0;    // For each of those, the bytes that its warp had on their way.
  uint64_t divergences = 0;
  uint64_t last_looped = 0;  // The step at which it last branched backwards.

  void add(const Tally& other);
};

class Registers;
struct DeviceState;

// One instruction of a warp.
struct Step {
  const Place& place;
  LaneMask running = 0;
  LaneMask lanes = 0;  // Those whose guard is true.
  const Operands& operands;
  const Registers& registers;
};

struct LaunchContext {
  const LaunchRequest& request;
  const Program& program;
  const DeviceMemory& memory;
  // Other blocks run on other threads, and races in global memory are ruled out without observers.
  bool is_side_by_side = false;
  uint32_t shared_bytes = 0;      // All that a block has, padding included.
  DeviceState* device = nullptr;  // Only for `rehearse`.
};

class Observer {
 public:
  virtual ~Observer() = default;

  // Accesses are too frequent to tell those who do not ask.
  virtual bool watches_accesses() const { return false; }

  // For an observer that lets blocks run side by side: another like it, for another thread, and how
  // to take over what that one has seen.
  virtual std::unique_ptr<Observer> twin() const { return nullptr; }
  virtual void absorb(const Observer& /*twin*/) {}

  // The context lives until on_launch_end has returned.
  virtual void on_launch_begin(const LaunchContext& /*launch*/) {}
  virtual void on_launch_end(std::span<const Tally> /*tallies*/) {}
  virtual void on_stop(const Stop& /*stop*/) {}

  // Before the access takes effect.
  virtual void on_access(const MemoryAccess& /*access*/) {}
  // Before the first of them. Unless it is overridden, it calls on_access for each.
  virtual void on_load_series(const MemoryAccess& first, const Series& series);
  virtual void on_bulk_access(const BulkAccess& /*access*/) {}
  // The region is the one that the lanes were most likely aiming at, if there is any.
  virtual void on_fault(const MemoryAccess& /*access*/, Fault /*fault*/) {}

  // These five are told only if some observer follows values. A step's accesses come between its
  // two events.
  virtual bool follows_values() const { return false; }
  virtual void on_step(const Step& /*step*/) {}
  virtual void on_step_end(const Step& /*step*/) {}
  // The lane that each lane reads.
  virtual void on_shuffle(const Lanes32& /*sources*/) {}
  // A call's argument or result, in one lane's local memory.
  virtual void on_local_copy(const Place& /*place*/, unsigned /*lane*/, Address /*to*/,
                             Address /*from*/, uint32_t /*size*/) {}
  // Values have moved in a way that no event describes.
  virtual void on_untold_move() {}

  virtual void on_undefined_load(const MemoryAccess& /*access*/) {}
  // Whether the undefined element, `size` bytes at `offset` in what these lanes load, may be a
  // structure's padding. The answer only labels the value: see Origin::certain.
  virtual bool takes_for_padding(const MemoryAccess& /*access*/, LaneMask /*lanes*/,
                                 uint32_t /*offset*/, uint32_t /*size*/) const {
    return false;
  }
  // Whether the elements that this access loads, `size` bytes each, are single numbers.
  virtual bool takes_for_numbers(const MemoryAccess& /*access*/, uint32_t /*size*/) const {
    return false;
  }
  virtual void on_load_before_copy(const MemoryAccess& /*access*/) {}
  virtual void on_undefined_use(const Place& /*place*/, LaneMask /*lanes*/, Origin /*origin*/,
                                Use /*use*/) {}

  virtual void on_fence(const Place& /*place*/, LaneMask /*lanes*/, Scope /*scope*/) {}
  virtual void on_warp_sync(const Place& /*place*/, LaneMask /*members*/) {}
  virtual void on_barrier(const Place& /*place*/, const BarrierPassage& /*passage*/) {}
  virtual void on_arrival(const Place& /*place*/, LaneMask /*lanes*/, Gate /*gate*/,
                          Arrival /*arrival*/) {}
  virtual void on_phase_end(const Place& /*place*/, Gate /*gate*/) {}
  // The lanes have seen the end of the gate's latest phase.
  virtual void on_passage(const Place& /*place*/, LaneMask /*lanes*/, Gate /*gate*/) {}
  // The same, by a test that acquires nothing until the lanes' next fence.
  virtual void on_relaxed_passage(const Place& /*place*/, LaneMask /*lanes*/, Gate /*gate*/) {}
  // An operation is complete: for those who pass the gate, or for the lanes that have waited.
  virtual void on_signalled(const Place& /*place*/, Operation /*operation*/, Gate /*gate*/) {}
  virtual void on_awaited(const Place& /*place*/, LaneMask /*lanes*/, Operation /*operation*/) {}
  virtual void on_proxy_fence(const Place& /*place*/, LaneMask /*lanes*/) {}
  // All four warps of the warpgroup are about to start a wgmma. PTX promises no order for this.
  virtual void on_warpgroup_meeting(const Place& /*place*/) {}
  // Only for a block that has others in its cluster.
  virtual void on_block_begin(const Place& /*place*/) {}
  virtual void on_block_end(const Place& /*place*/) {}
  virtual void on_misuse(const Place& /*place*/, LaneMask /*lanes*/, const Misuse& /*misuse*/) {}

  // A block-wide barrier was completed by threads at different instructions.
  virtual void on_split_barrier(std::span<const Waiters> /*waiters*/) {}
  // The warp has come to a block-wide barrier without these lanes, which were at its previous one.
  virtual void on_lanes_gone(const Place& /*place*/, LaneMask /*lanes*/,
                             const Instruction* /*previous*/) {}
  virtual void on_deadlock(std::span<const Waiters> /*waiters*/) {}
  virtual void on_lanes_outside_mask(const Place& /*place*/, LaneMask /*lanes*/,
                                     LaneMask /*mask*/) {}
  // A matrix instruction ran with only these lanes.
  virtual void on_partial_warp(const Place& /*place*/, LaneMask /*lanes*/) {}
};

}  // namespace warpschool::machine
