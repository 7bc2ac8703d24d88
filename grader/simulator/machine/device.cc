#include "simulator/machine/device.h"

#include <algorithm>
#include <stdexcept>

#include "simulator/machine/scheduler.h"
#include "simulator/ptx/parser.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kSyncWorkspaceBytes = 64;
// About half a millisecond, which is several times what it takes to start a thread.
constexpr double kStepsWorthAThread = 200'000;

double threads_in(const LaunchRequest& request) {
  return static_cast<double>(request.grid.volume()) * static_cast<double>(request.block.volume());
}

Ending ending_of(Stop::Cause cause) {
  switch (cause) {
    case Stop::Cause::kAssert:
      return Ending::kAssert;
    case Stop::Cause::kTrap:
    case Stop::Cause::kStackOverflow:
    case Stop::Cause::kBadCall:
    case Stop::Cause::kMisuse:
      return Ending::kTrap;
    case Stop::Cause::kUnsupported:
      return Ending::kUnsupported;
    default:
      return Ending::kTimeout;
  }
}

bool is_made_of_clusters(const LaunchRequest& request) {
  const Dim3 cluster = request.cluster_shape();
  const Dim3 grid = request.grid;
  return cluster.volume() != 0 && cluster.volume() < kMaxRanks && grid.x % cluster.x == 0 &&
         grid.y % cluster.y == 0 && grid.z % cluster.z == 0;
}

void check_shape(const LaunchRequest& request) {
  const uint64_t threads = request.block.volume();
  if (!request.kernel || threads == 0 || threads > uint64_t{kMaxWarps} * kWarpSize ||
      request.dynamic_shared_bytes > kMaxVariableSize / 2 || !is_made_of_clusters(request)) {
    throw std::invalid_argument("the simulator was given a launch that no GPU accepts");
  }
}

}  // namespace

ModuleId Device::load_module(std::string_view text, const std::vector<SourceFile>& sources) {
  const auto id = static_cast<ModuleId>(modules_.size());
  modules_.emplace_back(id, ptx::parse(text), sources, state_.memory);
  return id;
}

const LoadedModule* Device::find_module(ModuleId module) const {
  const auto index = static_cast<size_t>(module);
  return index < modules_.size() ? &modules_[index] : nullptr;
}

const KernelInfo* Device::find_kernel(ModuleId module, std::string_view symbol) const {
  const LoadedModule* loaded = find_module(module);
  return loaded ? loaded->find_kernel(symbol) : nullptr;
}

const Allocation* Device::find_variable(ModuleId module, std::string_view symbol) const {
  const LoadedModule* loaded = find_module(module);
  const auto address = loaded ? loaded->find_variable(symbol) : std::nullopt;
  return address ? state_.memory.find(*address) : nullptr;
}

Address Device::fresh_sync_workspace() {
  if (sync_workspace_ == 0) {
    sync_workspace_ =
        state_.memory
            .allocate(kSyncWorkspaceBytes, {"grid.sync"}, 0, AllocationKind::kGlobalVariable)
            .value_or(0);
  }
  state_.memory.fill(sync_workspace_, std::byte{0}, kSyncWorkspaceBytes);
  return sync_workspace_;
}

const Program& Device::program_for(const LaunchRequest& request) {
  return modules_.at(static_cast<size_t>(request.kernel->module)).program_of(*request.kernel);
}

unsigned Device::threads_for(const LaunchRequest& request) const {
  check_shape(request);
  // A ledger keeps a block's index in 32 bits.
  if (request.cooperative || request.block_order != results::BlockOrder::kForward ||
      request.grid.volume() >= UINT32_MAX) {
    return 1;
  }
  const uint64_t most =
      std::min<uint64_t>(request.jobs, request.grid.volume() / request.cluster_shape().volume());
  const auto known = experience_.find(request.kernel);
  if (known == experience_.end()) return most;
  if (known->second.launches_to_skip > 0) return 1;
  const double steps = known->second.steps_per_thread * threads_in(request);
  return static_cast<unsigned>(std::min(static_cast<double>(most), steps / kStepsWorthAThread));
}

void Device::note_end(const LaunchRequest& request, uint64_t steps) {
  state_.clock += steps;
  Experience& experience = experience_[request.kernel];
  experience.steps_per_thread = static_cast<double>(steps) / std::max(threads_in(request), 1.0);
  if (experience.launches_to_skip > 0) --experience.launches_to_skip;
}

std::optional<JointRun> Device::launch_side_by_side(const LaunchRequest& request,
                                                    const MakeCrew& make_crew) {
  const unsigned threads = std::max(threads_for(request), 1U);
  std::optional<JointRun> run =
      run_side_by_side(state_, program_for(request), request, threads, make_crew);
  Experience& experience = experience_[request.kernel];
  experience.failures = run ? 0 : experience.failures + 1;
  if (run) {
    note_end(request, run->steps);
  } else {
    experience.launches_to_skip = uint64_t{1} << experience.failures;
  }
  return run;
}

RunResult Device::launch(const LaunchRequest& request, std::span<Observer* const> observers) {
  check_shape(request);
  Grid grid(state_, program_for(request), request, observers);
  if (request.cooperative) grid.sync_workspace = fresh_sync_workspace();

  grid.notify(&Observer::on_launch_begin, grid.context);
  const std::optional<Stop> stop = run_grid(grid);
  if (stop) grid.notify(&Observer::on_stop, *stop);
  const std::vector<Tally> tallies = grid.tallies();
  grid.notify(&Observer::on_launch_end, std::span(tallies));

  note_end(request, grid.steps);
  return {stop ? ending_of(stop->cause) : Ending::kFinished, std::move(grid.output), grid.steps,
          grid.span};
}

}  // namespace warpschool::machine
