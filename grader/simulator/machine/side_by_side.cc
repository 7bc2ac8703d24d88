#include "simulator/machine/side_by_side.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <system_error>
#include <thread>
#include <utility>

#include "simulator/machine/claims.h"
#include "simulator/machine/step_limit.h"

namespace warpschool::machine {
namespace {

// Each attempt but the last learns of one more allocation that is updated in place.
constexpr unsigned kMostAttempts = 16;
// The other threads start after the first cluster or these steps, by when most bets are lost.
constexpr uint64_t kStepsBetweenLooks = 1 << 16;
// With the bytes themselves and their states, that is 8 times the memory in use.
constexpr uint64_t kMemoryPerByteInUse = 6;
constexpr uint64_t kSpareMemory = uint64_t{32} << 20;

// Events that are findings, or whose handling reads memory that has not been claimed.
class Alarm final : public Observer {
  void on_fault(const MemoryAccess& /*access*/, Fault /*fault*/) override { throw NeedsOrder{}; }
  void on_undefined_use(const Place& /*place*/, LaneMask /*lanes*/, Origin /*origin*/,
                        Use /*use*/) override {
    throw NeedsOrder{};
  }
};

// What the threads of one attempt have in common.
struct Attempt {
  DeviceState& device;
  const Program& program;
  const LaunchRequest& request;
  const unsigned threads;
  Claims claims;
  const uint64_t cluster_size = request.cluster_shape().volume();
  const uint64_t clusters = request.grid.volume() / cluster_size;

  alignas(64) std::atomic<bool> is_lost = false;
  alignas(64) std::atomic<uint64_t> next_cluster = 0;
  std::atomic<uint64_t> blocks_finished = 0;
  std::atomic<uint64_t> steps = 0;
};

// One thread's part in an attempt.
class Share final : public Supervisor {
 public:
  // Clusters that follow each other, and where their deferred atomics end.
  struct Batch {
    uint64_t first_cluster = 0;
    size_t first_atomic = 0;
    size_t end_atomic = 0;
    const Claimant* claimant = nullptr;
  };

  Share(Attempt& attempt, std::unique_ptr<Crew> watchers)
      : crew(std::move(watchers)),
        attempt_(attempt),
        claimant_(attempt.claims),
        observers_(with_alarm(crew->observers())),
        grid_(attempt.device, attempt.program, attempt.request, observers_, &claimant_) {}

  // `on_look` is called after the first cluster, and now and then.
  void run(std::function<void()> on_look = {}) noexcept {
    on_look_ = std::move(on_look);
    try {
      grid_.notify(&Observer::on_launch_begin, grid_.context);
      Scheduler scheduler(grid_, *this);
      while (run_batch(scheduler)) continue;
    } catch (...) {
      // Whatever it was, the run in order meets it again, or does without the memory that was
      // short.
      attempt_.is_lost = true;
    }
  }

  const Grid& grid() const { return grid_; }

  std::unique_ptr<Crew> crew;
  std::vector<Batch> batches;

 private:
  std::vector<Observer*> with_alarm(std::vector<Observer*> observers) {
    observers.insert(observers.begin(), &alarm_);
    return observers;
  }

  // Batches shrink towards the end, so that all threads end together.
  bool run_batch(Scheduler& scheduler) {
    const uint64_t taken = std::min(attempt_.next_cluster.load(), attempt_.clusters);
    const uint64_t count = (attempt_.clusters - taken) / (8 * uint64_t{attempt_.threads}) + 1;
    const uint64_t first = attempt_.next_cluster.fetch_add(count);
    if (first >= attempt_.clusters) return false;
    const size_t first_atomic = claimant_.deferred().size();
    for (uint64_t at = first; at < std::min(first + count, attempt_.clusters); ++at) {
      if (!scheduler.run_alone(at) || crew->has_found_something()) throw NeedsOrder{};
      if (at == 0 && on_look_) on_look_();
    }
    batches.push_back({first, first_atomic, claimant_.deferred().size(), &claimant_});
    return true;
  }

  uint64_t review(const Warp& warp, const Standing& standing) override {
    const uint64_t now = grid_.now(warp.block);
    attempt_.blocks_finished +=
        standing.finished - std::exchange(told_finished_, standing.finished);
    const uint64_t all_steps = attempt_.steps += now - std::exchange(told_steps_, now);
    const LaunchRequest& request = attempt_.request;
    if (attempt_.is_lost || (!request.is_patient && all_steps > request.instruction_limit))
      throw NeedsOrder{};
    if (on_look_ && now >= kStepsBetweenLooks) on_look_();
    // A patient limit judges each block by itself, and so says the same here as in order.
    const uint64_t next = request.is_patient ? limit_.review(warp, standing) : UINT64_MAX;
    return std::min(next, now + kStepsBetweenLooks);
  }

  Attempt& attempt_;
  Claimant claimant_;
  Alarm alarm_;
  std::vector<Observer*> observers_;
  Grid grid_;
  StepLimit limit_{grid_, {}};
  std::function<void()> on_look_;
  uint64_t told_finished_ = 0;
  uint64_t told_steps_ = 0;
};

using Shares = std::deque<Share>;

void run_shares(Attempt& attempt, const MakeCrew& make_crew, Shares& shares) {
  std::vector<std::jthread> helpers;
  bool has_called_for_help = false;
  const auto call_for_help = [&] {
    try {
      while (shares.size() < attempt.threads && attempt.next_cluster < attempt.clusters) {
        Share& share = shares.emplace_back(attempt, make_crew());
        helpers.emplace_back([&share] { share.run(); });
      }
    } catch (const std::system_error&) {
      shares.pop_back();  // The system allows no more threads.
    }
  };
  shares.emplace_back(attempt, make_crew()).run([&] {
    if (!std::exchange(has_called_for_help, true)) call_for_help();
    const LaunchRequest& request = attempt.request;
    if (request.on_progress) request.on_progress({request, attempt.blocks_finished, attempt.steps});
  });
}

std::vector<Tally> joint_tallies(const Shares& shares) {
  std::map<std::pair<const Instruction*, Site>, Tally> sums;
  for (const Share& share : shares) {
    for (const Tally& tally : share.grid().tallies()) {
      const auto [sum, is_new] = sums.try_emplace({tally.instruction, tally.site}, tally);
      if (!is_new) sum->second.add(tally);
    }
  }
  std::vector<Tally> tallies;
  tallies.reserve(sums.size());
  for (const auto& [key, tally] : sums) tallies.push_back(tally);
  return tallies;
}

// In the order of their blocks, on which the last bits of a float sum depend.
void apply_deferred_atomics(const Shares& shares) {
  std::vector<Share::Batch> batches;
  for (const Share& share : shares) std::ranges::copy(share.batches, std::back_inserter(batches));
  std::ranges::sort(batches, {}, &Share::Batch::first_cluster);
  for (const Share::Batch& batch : batches) {
    const std::deque<DeferredAtomic>& atomics = batch.claimant->deferred();
    for (size_t at = batch.first_atomic; at < batch.end_atomic; ++at) atomics[at].apply();
  }
}

// Nothing if a run in order could have ended otherwise.
std::optional<JointRun> conclude(const Attempt& attempt, Shares& shares) {
  if (attempt.is_lost) return std::nullopt;
  JointRun run;
  OriginCodes origins;
  for (const Share& share : shares) {
    run.steps += share.grid().steps;
    run.span = std::max(run.span, share.grid().span);
    origins.absorb(share.grid().origins);
  }
  const LaunchRequest& request = attempt.request;
  if (origins.is_full() || (!request.is_patient && run.steps > request.instruction_limit))
    return std::nullopt;

  Share& first = shares.front();
  for (Share& share : shares) {
    if (&share == &first) continue;
    first.crew->absorb(*share.crew);
    share.grid().notify(&Observer::on_launch_end, std::span<const Tally>());
    if (share.crew->has_found_something()) return std::nullopt;
  }
  const std::vector<Tally> tallies = joint_tallies(shares);
  first.grid().notify(&Observer::on_launch_end, std::span(tallies));
  if (first.crew->has_found_something()) return std::nullopt;
  apply_deferred_atomics(shares);
  run.crew = std::move(first.crew);
  return run;
}

}  // namespace

std::optional<JointRun> run_side_by_side(DeviceState& device, const Program& program,
                                         const LaunchRequest& request, unsigned threads,
                                         const MakeCrew& make_crew) {
  const uint64_t allowed = kMemoryPerByteInUse * device.memory.bytes_visible() + kSpareMemory;
  const uint64_t memory = allowed - std::min(allowed, request.memory_set_aside);
  LedgerPlan plan;
  uint64_t blocks_wasted = 0;
  for (unsigned attempts = 0; attempts < kMostAttempts; ++attempts) {
    Attempt attempt{device, program, request, threads, Claims(plan, memory)};
    Shares shares;
    run_shares(attempt, make_crew, shares);
    if (std::optional<JointRun> run = conclude(attempt, shares)) return run;
    attempt.claims.restore_memory();
    blocks_wasted += attempt.blocks_finished;
    if (attempt.claims.plan() == plan || blocks_wasted > request.grid.volume()) break;
    plan = attempt.claims.plan();
  }
  return std::nullopt;
}

}  // namespace warpschool::machine
