#pragma once

#include <algorithm>
#include <vector>

#include "results/say.h"
#include "simulator/checks/check.h"
#include "simulator/checks/thread_set.h"

namespace warpschool::checks {

// One finding for each source line: written at its first occurrence, then counted in threads.
class LineFindings {
 public:
  // The first note that `write()` gives is completed with the count: "...; 240 threads".
  template <typename Write>
  void add(machine::Site site, const machine::Place& place, machine::LaneMask lanes, Write write) {
    auto entry = std::ranges::find(entries_, site, &Entry::site);
    if (entry == entries_.end()) entry = entries_.insert(entry, {site, write()});
    entry->threads.add(place, lanes);
  }

  std::vector<Finding> take() {
    std::vector<Finding> findings;
    for (Entry& entry : entries_) {
      entry.finding.count = entry.threads.threads();
      Phrase& note = entry.finding.notes.at(0);
      note = say<"with_threads(note, threads)">(note, entry.finding.count);
      findings.push_back(std::move(entry.finding));
    }
    entries_.clear();
    return findings;
  }

 private:
  struct Entry {
    machine::Site site;
    Finding finding;
    ThreadSet threads;
  };
  std::vector<Entry> entries_;
};

}  // namespace warpschool::checks
