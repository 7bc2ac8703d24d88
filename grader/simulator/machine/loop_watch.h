#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "simulator/machine/grid.h"

namespace warpschool::machine {

// Tells a long loop from an endless one. In a long one, the two sides of a comparison that can end
// it keep coming closer together. Only the outermost loop that is going round counts.
class LoopWatch {
 public:
  enum class Trend : uint8_t { kNoNearer, kNewLoop, kNearer, kSteadilyNearer };

  explicit LoopWatch(const Grid& grid) : grid_(grid), executions_(count_executions()) {}

  // Since the last look, or the start of the watch, which is `steps` ago.
  Trend look(std::span<const std::unique_ptr<Cluster>> clusters, uint64_t steps);

 private:
  struct Record {
    double smallest_gap = 0;
    bool has_shrunk = false;  // At the latest look.
  };

  std::vector<uint64_t> count_executions() const;

  const Grid& grid_;
  std::vector<uint64_t> executions_;  // By instruction.
  // By the rank of the loop's last instruction, and the comparison.
  std::map<std::pair<uint32_t, uint32_t>, Record> records_;
};

}  // namespace warpschool::machine
