#include "simulator/checks/profiler.h"

#include <algorithm>
#include <map>

#include "simulator/checks/buffer.h"
#include "simulator/target/target.h"

namespace warpschool::checks {
namespace {

using results::Counter;
using results::Counters;
using enum results::Counter;
using machine::AccessKind;
using machine::Space;

constexpr uint32_t kWidestCounted = 16;

Counter by_width(Counter narrowest, uint32_t width) {
  return static_cast<Counter>(static_cast<int>(narrowest) +
                              std::countr_zero(std::min(width, kWidestCounted)));
}

uint64_t bytes_of(const machine::MemoryAccess& access) {
  return uint64_t{machine::lane_count(access.lanes)} * access.style.width;
}

bool is_remote(const machine::Region& region, const machine::Place& place) {
  return region.space == Space::kShared && region.rank != place.rank;
}

void count_global(const machine::MemoryAccess& access, uint32_t sectors, Counters& counters) {
  const bool stores = access.style.kind == AccessKind::kStore;
  counters[stores ? kGlobalStoreRequests : kGlobalLoadRequests] += access.first_part;
  counters[by_width(stores ? kGlobalStores1 : kGlobalLoads1, access.style.width)] +=
      access.first_part;
  counters[stores ? kGlobalStoreSectors : kGlobalLoadSectors] += sectors;
  counters[stores ? kGlobalStoreBytes : kGlobalLoadBytes] += bytes_of(access);
  if (access.style.traffic == machine::Traffic::kAsyncCopy) {
    counters[kAsyncCopyRequests] += access.first_part;
    counters[kAsyncCopyBytes] += bytes_of(access);
  }
}

// A buffer may end within a sector, which the lanes that stay inside have already paid for.
uint32_t sectors_of_faults(const machine::MemoryAccess& access) {
  const machine::Address end = access.region.base + access.region.size;
  const machine::LaneMask in_last = machine::lanes_where(machine::kAllLanes, [&](unsigned lane) {
    return access.addresses[lane] / target::kSectorBytes == end / target::kSectorBytes;
  });
  const machine::LaneMask inside =
      machine::lanes_where(in_last, [&](unsigned lane) { return access.addresses[lane] < end; });
  const bool is_paid = (in_last & access.lanes) != 0 && (inside & ~access.lanes) != 0;
  return count_sectors(access.addresses, access.lanes) - (is_paid ? 1 : 0);
}

void count_shared(const machine::MemoryAccess& access, BankCost cost, Counters& counters,
                  uint64_t times = 1) {
  const bool stores = access.style.kind == AccessKind::kStore;
  counters[stores ? kSharedStoreRequests : kSharedLoadRequests] += times * access.first_part;
  counters[stores ? kSharedStoreBytes : kSharedLoadBytes] += times * bytes_of(access);
  counters[stores ? kSharedStoreConflicts : kSharedLoadConflicts] += times * cost.conflicts;
}

void count_instruction(const machine::Tally& tally, Counters& counters) {
  const machine::Instruction& instruction = *tally.instruction;
  counters[kWarpInstructions] += tally.warps;
  counters[kThreadInstructions] += tally.threads;
  counters[kFlops] += (tally.threads - tally.masked_threads) * instruction.flops_per_lane;
  counters[kOverlappedFlops] += tally.overlapped_threads * instruction.flops_per_lane;
  counters[kOverlappedFlopBytes] += tally.overlapped_bytes * instruction.flops_per_lane;
  counters[kDivergentBranches] += tally.divergences;
  const auto count = [&](Counter counter, auto... categories) {
    if ((... || (instruction.category == categories))) counters[counter] += tally.warps;
  };
  using machine::Category;
  count(kBranches, Category::kBranch);
  count(kBarriers, Category::kBarrier);
  count(kShuffles, Category::kShuffle);
  count(kMmaInstructions, Category::kMma, Category::kWgmma);
  count(kWgmmaInstructions, Category::kWgmma);
  count(kClusterBarriers, Category::kClusterBarrier);
  const uint64_t acting_threads = tally.threads - tally.masked_threads;
  if (instruction.category == Category::kTensorCopy) counters[kTensorCopies] += acting_threads;
  if (instruction.category == Category::kTensorCopy || instruction.category == Category::kBulkCopy)
    counters[kBulkCopies] += acting_threads;
}

// For each site in an inlined helper, the line of the call that diverged most there, or else ran
// most. 0 for the other sites.
std::vector<int> busiest_callers(std::span<const machine::Tally> tallies, size_t sites) {
  using Load = std::pair<uint64_t, uint64_t>;
  std::map<std::pair<machine::Site, int>, Load> loads;
  for (const machine::Tally& tally : tallies) {
    Load& load = loads[{tally.site, tally.instruction->called_from}];
    load = {load.first + tally.divergences, load.second + tally.warps};
  }
  std::vector<int> callers(sites);
  std::vector<Load> most(sites);
  for (const auto& [call, load] : loads) {
    if (load <= most[call.first]) continue;
    most[call.first] = load;
    callers[call.first] = call.second;
  }
  return callers;
}

}  // namespace

void Profiler::on_launch_begin(const machine::LaunchContext& launch) {
  launch_ = &launch;
  lines_.clear();
  lines_.resize(launch.program.sites.size());
  costs_ = {};
  result_ = {.kernel = launch.request.kernel->name,
             .symbol = launch.request.kernel->symbol,
             .grid = launch.request.grid,
             .block = launch.request.block,
             .shared_bytes = launch.request.shared_bytes()};
}

void Profiler::on_access(const machine::MemoryAccess& access) {
  if (access.style.traffic == machine::Traffic::kImplied) return;
  Counters& counters = lines_[access.place.site].counters;
  const Space space = access.region.space;
  if (is_remote(access.region, access.place)) counters[kRemoteSharedBytes] += bytes_of(access);
  if (access.style.kind == AccessKind::kAtomic) {
    counters[space == Space::kShared ? kSharedAtomics : kGlobalAtomics] +=
        machine::lane_count(access.lanes);
  } else if (space == Space::kGlobal) {
    const uint32_t sectors = costs_.sectors_of(access);
    count_global(access, sectors, counters);
    keep(access, sectors);
  } else if (space == Space::kShared) {
    const BankCost cost = costs_.passes_of(access);
    count_shared(access, cost, counters);
    keep(access, cost.passes);
  } else if (space == Space::kLocal) {
    const bool stores = access.style.kind == AccessKind::kStore;
    counters[stores ? kLocalStoreRequests : kLocalLoadRequests] += access.first_part;
  }
}

// They all cost the same, since they lie whole words apart.
void Profiler::on_load_series(const machine::MemoryAccess& first, const machine::Series& series) {
  const BankCost cost = costs_.passes_of(first);
  count_shared(first, cost, lines_[first.place.site].counters, series.repeats.size());
  keep(first, cost.passes);
}

// A copy is one request of global memory. What it and wgmma do in shared memory is no warp's
// request.
void Profiler::on_bulk_access(const machine::BulkAccess& access) {
  if (access.is_barrier) return;
  Counters& counters = lines_[access.place.site].counters;
  uint64_t bytes = 0;
  uint64_t sectors = 0;
  for (const machine::Run run : access.runs) {
    const machine::Address start = access.region.base + run.offset;
    bytes += run.size;
    sectors += (start + run.size - 1) / target::kSectorBytes - start / target::kSectorBytes + 1;
  }
  if (access.region.space == Space::kShared) {
    if (is_remote(access.region, access.place)) counters[kRemoteSharedBytes] += bytes;
    return;
  }
  const bool loads = access.kind == AccessKind::kLoad;
  ++counters[loads ? kGlobalLoadRequests : kGlobalStoreRequests];
  counters[loads ? kGlobalLoadSectors : kGlobalStoreSectors] += sectors;
  counters[loads ? kGlobalLoadBytes : kGlobalStoreBytes] += bytes;
  counters[loads ? kBulkLoadBytes : kBulkStoreBytes] += bytes;
}

inline void Profiler::keep(const machine::MemoryAccess& access, uint32_t cost) {
  Costliest& costliest =
      lines_[access.place.site].costliest[2 * (access.region.space == Space::kShared) +
                                          (access.style.kind == AccessKind::kStore)];
  if (cost > costliest.cost) [[unlikely]]
    replace(costliest, access, cost);
}

void Profiler::replace(Costliest& costliest, const machine::MemoryAccess& access, uint32_t cost) {
  costliest = {cost,
               {launch_->is_side_by_side ? access.place.cluster : 0, ++drawings_},
               std::make_unique<results::WarpAccess>(drawing_of(access, cost))};
  // Which line it is on is known, so it names the call of the kernel's that led there.
  if (const int caller = access.place.instruction->called_from; caller != 0)
    costliest.drawing->line = caller;
}

void Profiler::take_over(Profiler& other) {
  for (size_t site = 0; site < lines_.size(); ++site) {
    Line& line = lines_[site];
    line.counters += other.lines_[site].counters;
    for (size_t kind = 0; kind < line.costliest.size(); ++kind) {
      Costliest& ours = line.costliest[kind];
      Costliest& theirs = other.lines_[site].costliest[kind];
      if (theirs.cost > ours.cost || (theirs.cost == ours.cost && theirs.when < ours.when))
        ours = std::move(theirs);
    }
  }
}

// A request counts as the kernel made it, whether or not its addresses were good.
void Profiler::on_fault(const machine::MemoryAccess& access, machine::Fault fault) {
  const machine::AccessStyle& style = access.style;
  if (style.traffic == machine::Traffic::kImplied || style.traffic == machine::Traffic::kBulk ||
      fault == machine::Fault::kNotFromMalloc) {
    return;
  }
  Counters& counters = lines_[access.place.site].counters;
  const Space space = access.region.space;
  if (style.kind == AccessKind::kAtomic) {
    counters[space == Space::kShared ? kSharedAtomics : kGlobalAtomics] +=
        machine::lane_count(access.lanes);
  } else if (space == Space::kGlobal) {
    count_global(access, sectors_of_faults(access), counters);
  } else if (space == Space::kShared) {
    count_shared(access, {}, counters);
  } else if (space == Space::kLocal) {
    counters[style.kind == AccessKind::kStore ? kLocalStoreRequests : kLocalLoadRequests] +=
        access.first_part;
  }
}

results::WarpAccess Profiler::drawing_of(const machine::MemoryAccess& access, uint32_t cost) const {
  const Buffer buffer = describe(*launch_, access.region, access.style);
  const bool shared = access.region.space == Space::kShared;
  results::WarpAccess drawing{
      .space = shared ? results::MemorySpace::kShared : results::MemorySpace::kGlobal,
      .is_store = access.style.kind == AccessKind::kStore,
      .line = launch_->program.sites[access.place.site].line,
      .block = access.place.block,
      .warp = access.place.warp,
      .buffer = buffer.name,
      .element_size = buffer.element_size,
      .width = access.style.width,
      .active = access.lanes,
      .cost = cost,
      .base_offset = static_cast<uint32_t>(buffer.base % 128)};
  for (const unsigned lane : machine::EachBit(access.lanes)) {
    drawing.offsets[lane] = static_cast<int64_t>(access.addresses[lane] - buffer.base);
  }
  return drawing;
}

void Profiler::on_launch_end(std::span<const machine::Tally> tallies) {
  for (const machine::Tally& tally : tallies) {
    const std::string& opcode = tally.instruction->source->text;
    count_instruction(tally, lines_[tally.site].counters);
    lines_[tally.site].instructions[opcode] += tally.warps;
    result_.instructions[opcode] += tally.warps;
  }
  const std::vector<int> callers = busiest_callers(tallies, lines_.size());
  for (size_t site = 0; site < lines_.size(); ++site) {
    Line& line = lines_[site];
    result_.counters += line.counters;
    if (site == machine::kNoSite || line.instructions.empty()) continue;
    const machine::SourceLine& source = launch_->program.sites[site];
    std::ranges::sort(line.costliest, {}, &Costliest::when);
    std::vector<results::WarpAccess> costliest;
    for (const Costliest& each : line.costliest) {
      if (each.drawing) costliest.push_back(std::move(*each.drawing));
    }
    // A helper's line that makes no request names its caller by a request of no lanes.
    if (costliest.empty() && callers[site] != 0) costliest.push_back({.line = callers[site]});
    result_.lines.push_back({source.file, source.line, line.counters, std::move(line.instructions),
                             std::move(costliest)});
  }
  std::ranges::sort(result_.lines, [](const auto& a, const auto& b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  });
}

}  // namespace warpschool::checks
