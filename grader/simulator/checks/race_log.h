#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "simulator/checks/race.h"

namespace warpschool::checks {

// The races of one launch: one for each pair of lines and each sort.
class RaceLog {
 public:
  // `make()` gives the race, if it is new.
  template <typename Make>
  Race& find(machine::Site earlier, machine::Site later, Race::Sort sort, Make make) {
    const uint64_t key = uint64_t{std::min(earlier, later)} << 32 |
                         uint64_t{std::max(earlier, later)} << 8 | static_cast<uint64_t>(sort);
    if (latest_ >= keys_.size() || keys_[latest_] != key)
      latest_ = std::ranges::find(keys_, key) - keys_.begin();
    if (latest_ < races_.size()) return races_[latest_];
    keys_.push_back(key);
    return races_.emplace_back(make());
  }

  bool empty() const { return races_.empty(); }
  std::vector<Race> take() {
    keys_.clear();
    return std::exchange(races_, {});
  }

 private:
  std::vector<Race> races_;
  std::vector<uint64_t> keys_;
  size_t latest_ = 0;
};

}  // namespace warpschool::checks
