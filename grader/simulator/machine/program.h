#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/machine/lanes.h"
#include "simulator/machine/launch.h"
#include "simulator/ptx/module.h"

// A kernel and every function that it can reach, decoded once into one list of instructions.
namespace warpschool::machine {

class LoadedModule;
class Warp;

// An index into Program::sites: a line of the user's own files.
using Site = uint16_t;
inline constexpr Site kNoSite = 0;
inline constexpr Site kMaxSite = 0x7fff;

struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

// Where an operand lives in a warp's register file. Constants have slots too.
struct Slot {
  static constexpr uint32_t kNeverTainted = 0;
  static constexpr uint32_t kIgnoredTaint = 1;
  static constexpr uint32_t kFirstTaint = 2;

  uint32_t offset = 0;
  uint32_t taint = kNeverTainted;  // Which record says in which lanes it is undefined.
  Storage storage = Storage::kLanes32;
};

// What an instruction does.
class Behaviour {
 public:
  virtual ~Behaviour() = default;
  // `lanes` are the running lanes whose guard is true; there is at least one.
  virtual void execute(Warp& warp, LaneMask lanes) const = 0;
};

enum class Category : uint8_t {
  kOther,
  kBranch,
  kBarrier,
  kShuffle,
  kMma,
  kClusterBarrier,
  kWgmma,
  kBulkCopy,
  kTensorCopy
};

struct Instruction {
  std::unique_ptr<const Behaviour> behaviour;
  // Of a warp's diverged lanes, those at the lowest rank run first, and so they meet again.
  uint32_t rank = 0;
  Site site = kNoSite;  // None in a toolkit function, which runs at the site of its call.
  uint16_t steps = 1;
  // How many instructions from this one on have a site, have no guard, and go straight on.
  uint32_t straight = 0;
  bool guarded = false;
  LaneMask guard_flip = 0;
  Slot guard;
  Category category = Category::kOther;
  uint32_t flops_per_lane = 0;
  const ptx::Instruction* source = nullptr;
  int called_from = 0;  // In an inlined helper of the user's: the outermost line that calls it.
};

// The registers and constants that an instruction names, each list in the order of binding.
struct Operands {
  std::vector<Slot> results;
  std::vector<Slot> sources;
  std::vector<Slot> addresses;
};

// Bytes of a function's argument area, which holds its own parameters and those of its calls.
struct ArgumentSpan {
  uint32_t offset = 0;
  uint32_t size = 0;
};

// A register that holds an address within the running call's local memory.
struct FrameRegister {
  Slot slot;
  uint32_t distance = 0;  // From the start of the argument area.
};

struct Routine {
  const ptx::Function* source = nullptr;
  uint32_t entry = 0;
  bool needs_frame = false;
  uint32_t argument_bytes = 0;
  std::vector<ArgumentSpan> parameters;
  std::vector<ArgumentSpan> results;
  std::vector<uint32_t> local_sizes;
  std::vector<FrameRegister> frame_registers;
  std::vector<Slot> registers;
};

struct SharedVariable {
  std::string name;
  uint32_t offset = 0;
  uint32_t size = 0;
  bool is_dynamic = false;   // Its size comes with the launch.
  bool is_reserved = false;  // The driver's own, which starts as zeros.
};

struct Constant {
  Slot slot;
  uint64_t bits = 0;
};

struct Special {
  Slot slot;
  uint32_t id = 0;  // See special_registers.h.
};

struct Program {
  const LoadedModule* module = nullptr;
  std::vector<Instruction> instructions;
  std::vector<Operands> operands;          // By instruction.
  std::vector<Routine> routines;           // The kernel is the first.
  std::map<Address, uint32_t> routine_at;  // By function pointer.
  std::vector<SharedVariable> shared;      // By plot.
  std::vector<SourceLine> sites{SourceLine{}};
  std::vector<Constant> constants;
  std::vector<Special> specials;
  std::vector<Slot> lasting_registers;  // Those that a thread may read before it has set them.
  uint32_t register_bytes = 0;
  uint32_t taint_count = Slot::kFirstTaint;
};

}  // namespace warpschool::machine
