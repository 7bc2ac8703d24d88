#pragma once

#include <vector>

#include "results/finding.h"

namespace warpschool::checks {

// Within a launch, an earlier stage is more likely the cause and a later one its consequence.
enum class Stage : uint8_t { kBadAddress, kEarlyLoad, kDivergence, kRace, kUndefined, kStop };

// Adds the finding, or counts it with an earlier one of its kind at the same lines.
void fold(std::vector<results::Finding>& findings, results::Finding finding);

// Collects findings: causes first, and one for each kind at each line or pair of lines.
class FindingLog {
 public:
  void add(Stage stage, results::Finding finding);
  // Checks that share a stage tell of each finding as it first happens, and add it later.
  void note_occurrence(const results::Finding& finding) { occurrences_.push_back(finding); }
  // Drops those of the launch that others explain, and folds the rest into the earlier launches'.
  void end_launch();
  std::vector<results::Finding> take();
  bool has_any_of_launch() const { return !of_launch_.empty(); }

 private:
  struct Entry {
    Stage stage;
    results::Finding finding;
  };

  bool is_explained(const Entry& entry) const;

  std::vector<Entry> of_launch_;
  std::vector<results::Finding> occurrences_;
  std::vector<results::Finding> findings_;
};

}  // namespace warpschool::checks
