#pragma once

#include <vector>

#include "simulator/checks/line_findings.h"

namespace warpschool::checks {

// A warning for `extern __shared__` arrays that are used as if they were apart: a word is stored
// through one name, overwritten through another, and then loaded through the first.
class AliasCheck final : public Check {
 public:
  using Check::Check;

  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

 private:
  using Name = const ptx::Variable*;

  struct Word {
    Name last = nullptr;    // That it was stored through.
    Name before = nullptr;  // The latest other name that it was stored through.
    machine::Site site = machine::kNoSite;
    machine::Site site_before = machine::kNoSite;
  };
  struct Memory {
    std::optional<uint64_t> block;
    std::vector<Word> words;
  };

  void warn(const machine::Place& place, unsigned lane, const Word& word);

  std::vector<Name> names_;       // By instruction: the array that its address comes from.
  std::vector<Memory> memories_;  // By residence.
  LineFindings warnings_;
};

}  // namespace warpschool::checks
