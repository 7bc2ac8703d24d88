#include "simulator/checks/lost_update.h"

#include <algorithm>

namespace warpschool::checks {
namespace {

using machine::Instruction;

constexpr ptrdiff_t kLongestUpdate = 64;  // Instructions.

bool is_branch(const Instruction& instruction) {
  return instruction.category == machine::Category::kBranch;
}

}  // namespace

bool PendingUpdate::may_begin(const machine::Program& program, const machine::Place& load) {
  const Instruction* const last = &program.instructions.back();
  const Instruction* const end =
      load.instruction + std::min(kLongestUpdate, last - load.instruction);
  return std::any_of(load.instruction, std::find_if(load.instruction, end, is_branch),
                     [](const Instruction& next) { return next.source->opcode == "st"; });
}

void PendingUpdate::begin(const machine::MemoryAccess& load) {
  place_ = load.place;
  addresses_ = load.addresses;
  writes_ = {};
}

std::optional<Mark> PendingUpdate::lost_to(const machine::MemoryAccess& store,
                                           unsigned lane) const {
  const machine::Place& place = store.place;
  const bool follows = writes_[lane] && place.block_index == place_.block_index &&
                       place.warp == place_.warp && store.addresses[lane] == addresses_[lane] &&
                       place.instruction > place_.instruction &&
                       std::none_of(place_.instruction, place.instruction, is_branch);
  return follows ? writes_[lane] : std::nullopt;
}

}  // namespace warpschool::checks
