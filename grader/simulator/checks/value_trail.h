#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "simulator/checks/choice.h"
#include "simulator/checks/provenance/rule.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

// Follows some marked values, and all that is computed from them, through the rehearsal of a block.
// It answers a question about a finding after the launch, so correct programs never pay for it.
class ValueTrail : public machine::Observer {
 public:
  // `doubts` is rehearsed alongside, and marks the values that may have been otherwise in the
  // launch. What they decide may then have gone either way.
  explicit ValueTrail(const ValueTrail* doubts = nullptr) : doubts_(doubts) {}

  // Whether a marked value has decided a branch that is no Choice, become an address, reached
  // global memory, or gone where it cannot be followed.
  bool has_mattered() const { return has_mattered_; }

  bool watches_accesses() const final { return true; }
  bool follows_values() const final { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) final;
  void on_step(const machine::Step& step) final;
  void on_step_end(const machine::Step& step) final;
  void on_access(const machine::MemoryAccess& access) final;
  void on_shuffle(const machine::Lanes32& sources) final { shuffled_ = sources; }
  void on_local_copy(const machine::Place& place, unsigned lane, machine::Address to,
                     machine::Address from, uint32_t size) final;
  void on_untold_move() final { has_mattered_ = true; }

 protected:
  // The lanes whose result is to be marked: of an instruction before it runs, and of a load.
  virtual machine::LaneMask marks_step(const machine::Step& /*step*/) { return 0; }
  virtual machine::LaneMask marks_load(const machine::MemoryAccess& /*access*/) { return 0; }

  // Of the present instruction.
  machine::LaneMask marked_addresses() const { return addresses_; }

 private:
  // An address, and for local memory the thread.
  using Byte = std::pair<machine::Address, unsigned>;

  machine::LaneMask& marks(const machine::Place& place, machine::Slot slot);
  machine::LaneMask doubted(const machine::Place& place, machine::Slot slot) const;
  machine::LaneMask marks_of_sources(const machine::Step& step);
  bool begins_choice(const machine::Place& place, machine::LaneMask lanes);
  void end_choices(const machine::Step& step);
  void mark(Byte byte, bool is_marked);

  const ValueTrail* doubts_;
  const machine::Program* program_ = nullptr;
  std::vector<std::optional<provenance::Rule::Kind>> kinds_;  // By instruction.
  std::vector<machine::LaneMask> registers_;                  // By warp and register.
  std::set<Byte> bytes_;
  std::array<machine::LaneMask, machine::kMaxWarps> holders_{};  // Lanes that have had a mark.
  std::map<uint32_t, std::optional<Choice>> choices_;            // By instruction.
  // By warp: the lanes that are on their way through a choice which a marked value has made.
  std::array<std::map<const Choice*, machine::LaneMask>, machine::kMaxWarps> choosing_;
  bool has_mattered_ = false;

  // Of the present instruction.
  provenance::Rule::Kind kind_{};
  machine::LaneMask addresses_ = 0;
  machine::LaneMask values_ = 0;
  machine::Lanes32 shuffled_{};
};

}  // namespace warpschool::checks
