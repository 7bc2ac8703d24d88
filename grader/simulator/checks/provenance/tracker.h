#pragma once

#include <map>
#include <optional>

#include "simulator/checks/provenance/flow.h"
#include "simulator/checks/provenance/memory_tags.h"

namespace warpschool::provenance {

// Keeps a Record over any number of launches. It makes them several times slower.
class Tracker final : public machine::Observer {
 public:
  // Starts a new record or, with `is_on` false, rests until the next call.
  void clear(bool is_on = true);
  const Record& record() const { return record_; }
  // What gave an element of global memory the bytes that it holds now. Null if no kernel did.
  const Store* last_store(machine::Address element, std::span<const std::byte> bytes);

  bool watches_accesses() const override { return record_.is_complete; }
  bool follows_values() const override { return record_.is_complete; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_step(const machine::Step& step) override;
  void on_step_end(const machine::Step& step) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_shuffle(const machine::Lanes32& sources) override { shuffled_ = sources; }
  void on_local_copy(const machine::Place& place, unsigned lane, machine::Address to,
                     machine::Address from, uint32_t size) override;
  void on_untold_move() override { record_.is_complete = false; }

 private:
  // What a lane has loaded, or has to store, in the present instruction.
  struct Cargo {
    std::array<Tag, 64> tags{};
    uint32_t size = 0;
    uint32_t stored = 0;
  };
  struct AtomicPart {
    machine::Region region;
    machine::AccessStyle style;
    machine::Lanes64 addresses;
    machine::LaneMask lanes = 0;
    machine::Lanes64 found{};
  };

  const Rule& rule_at(const machine::Instruction& instruction);
  RegisterTags& tags_at(const machine::Place& place);
  void note_condition(machine::Slot slot, machine::LaneMask lanes);
  void tag_fillers(const machine::Step& step);
  void finish_shuffle(const machine::Step& step);

  // In tracker_memory.cc.
  void prepare_cargo(const machine::Step& step);
  void finish_load(const machine::Step& step);
  void finish_matrix_load(const machine::Step& step);
  void finish_atomic(const Flow& flow, const AtomicPart& part);

  Record record_;
  MemoryTags memory_{record_};

  // Of the launch.
  const machine::Program* program_ = nullptr;
  std::vector<std::optional<Rule>> rules_;              // By instruction.
  std::vector<const machine::Instruction*> loaded_by_;  // By register: a load that writes it.
  std::map<std::pair<uint32_t, uint32_t>, RegisterTags> registers_;  // By residence and warp.

  // Of the instruction.
  Rule rule_;
  RegisterTags* tags_ = nullptr;
  machine::LaneMask tagged_ = 0;  // The lanes in which a source has a tag.
  std::vector<machine::Lanes64> sources_;
  machine::Lanes32 shuffled_{};
  std::array<Cargo, machine::kWarpSize> cargo_;
  std::optional<uint64_t> copy_request_;
  std::vector<AtomicPart> atomic_parts_;
};

}  // namespace warpschool::provenance
