#pragma once

#include <map>
#include <set>
#include <vector>

#include "results/recording.h"
#include "simulator/machine/observer.h"

namespace warpschool::checks {

// Keeps enough requests to draw every line that touches memory.
//
// Launches: each that reaches an access, or goes wrong at one, for the first time.
// Blocks: likewise within their launch, and the first, the last and those that were asked for.
// Requests, for each warp and access: the first kFirstTurns, the last, and each in which a lane
// takes part, or goes wrong, for the first time.
class RequestRecorder final : public machine::Observer {
 public:
  static constexpr uint32_t kFirstTurns = 16;

  explicit RequestRecorder(std::vector<results::Dim3> wanted_blocks = {})
      : wanted_blocks_(std::move(wanted_blocks)) {}

  bool watches_accesses() const override { return true; }
  void on_launch_begin(const machine::LaunchContext& launch) override;
  void on_access(const machine::MemoryAccess& access) override { add(access); }
  void on_bulk_access(const machine::BulkAccess& access) override;
  void on_fault(const machine::MemoryAccess& access, machine::Fault fault) override;
  void on_undefined_load(const machine::MemoryAccess& access) override;
  void on_launch_end(std::span<const machine::Tally> tallies) override;

  // Their `launch` has its names and sizes, and no counts.
  std::vector<results::RecordedLaunch>& launches() { return launches_; }

 private:
  struct AccessKey {
    machine::Site site = machine::kNoSite;
    int called_from = 0;
    machine::AccessKind kind = machine::AccessKind::kLoad;
    machine::Address buffer = 0;
    uint32_t width = 0;

    auto operator<=>(const AccessKey&) const = default;
  };
  struct Turn {
    uint64_t request = 0;
    uint64_t order = 0;
    results::RecordedRequest recorded;
  };
  // The requests of one warp for one access.
  struct Trail {
    std::vector<Turn> turns;
    std::array<machine::LaneMask, 3> seen{};  // Lanes that took part, faulted, were undefined.
    bool may_pair = true;                     // See count_passes.
  };
  struct Block {
    uint64_t number = 0;
    results::Dim3 index;
    std::map<std::pair<size_t, uint32_t>, Trail> trails;  // By access and warp.
  };

  // Null for what is no request of the kernel's own.
  results::RecordedRequest* add(const machine::MemoryAccess& access);
  size_t access_number(const machine::MemoryAccess& access);
  Turn& turn_for(Trail& trail, uint64_t request);
  void retire(Block& block);

  std::vector<results::Dim3> wanted_blocks_;
  std::vector<results::RecordedLaunch> launches_;
  size_t launches_begun_ = 0;
  std::set<std::string> seen_in_launches_;

  // Of the launch that is running.
  const machine::LaunchContext* context_ = nullptr;
  results::RecordedLaunch launch_;
  std::map<AccessKey, size_t> access_numbers_;
  std::map<uint32_t, Block> running_;                // By residence.
  std::set<std::pair<size_t, int>> seen_in_blocks_;  // Accesses, and how they went.
  results::RecordedRequest* latest_ = nullptr;
  uint64_t order_ = 0;
};

// A name for each access that the launch reached, and another for each at which it went wrong.
std::set<std::string> sights_of(const results::RecordedLaunch& launch);

}  // namespace warpschool::checks
