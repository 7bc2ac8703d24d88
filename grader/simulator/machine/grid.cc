#include "simulator/machine/grid.h"

#include <algorithm>
#include <utility>

#include "simulator/machine/claims.h"

namespace warpschool::machine {
namespace {

// Codes leave the two low bits of a state clear, and come after kInFlight.
constexpr unsigned kCodeShift = 2;
constexpr unsigned kFirstCode = 2;
constexpr unsigned kCodeCount = (256 >> kCodeShift) - kFirstCode;

uint32_t shared_bytes_of(const Program& program, const LaunchRequest& request) {
  uint32_t bytes = 0;
  for (const SharedVariable& variable : program.shared) {
    const uint32_t size = variable.is_dynamic ? request.dynamic_shared_bytes : variable.size;
    bytes = std::max(bytes, variable.offset + size);
  }
  return bytes;
}

}  // namespace

ByteState OriginCodes::encode(Origin origin) {
  const auto index = static_cast<size_t>(std::ranges::find(origins_, origin) - origins_.begin());
  if (index == kCodeCount) {
    return origin.certain ? ByteState::kUndefined : ByteState::kKernelUndefined;
  }
  if (index == origins_.size()) origins_.push_back(origin);
  return static_cast<ByteState>((index + kFirstCode) << kCodeShift);
}

std::optional<Origin> OriginCodes::decode(ByteState state) const {
  const unsigned code = static_cast<unsigned>(state) >> kCodeShift;
  if (code < kFirstCode) return std::nullopt;
  return origins_[code - kFirstCode];
}

void OriginCodes::absorb(const OriginCodes& other) {
  for (const Origin origin : other.origins_) encode(origin);
}

bool OriginCodes::is_full() const { return origins_.size() == kCodeCount; }

void Tally::add(const Tally& other) {
  warps += other.warps;
  threads += other.threads;
  masked_threads += other.masked_threads;
  overlapped_threads += other.overlapped_threads;
  overlapped_bytes += other.overlapped_bytes;
  divergences += other.divergences;
}

Grid::Grid(DeviceState& owner, const Program& code, const LaunchRequest& launch,
           std::span<Observer* const> observers, Claimant* side_by_side)
    : device(owner),
      program(code),
      request(launch),
      claimant(side_by_side),
      context{launch, code, owner.memory, side_by_side != nullptr, shared_bytes_of(code, launch),
              &owner},
      parameters(launch.parameters.begin(), launch.parameters.end()),
      last_allocations(code.instructions.size()),
      shapes(code.instructions.size()),
      observers_(observers),
      changes_(code.instructions.size() + 1) {
  // Each is loaded as eight bytes, and then cut to its size.
  parameters.resize(launch.kernel->parameter_bytes + sizeof(uint64_t));
  parameter_states.assign(parameters.size(), ByteState::kHost);
  std::ranges::copy_if(observers, std::back_inserter(access_observers_),
                       &Observer::watches_accesses);
  is_followed = any_says(&Observer::follows_values);
  tallies_.reserve(code.instructions.size());
  for (const Instruction& instruction : code.instructions) {
    tallies_.push_back({&instruction, instruction.site});
  }
}

void Grid::claim_global(const MemoryAccess& access, const Block& block) const {
  claimant->claim(access, block.barriers_passed);
}

void Grid::require_order() const {
  if (claimant) throw NeedsOrder{};
}

void Grid::exchange_tally(uint32_t pc, Site site) {
  Tally& current = tallies_[pc];
  tallies_at_other_sites_[{pc, current.site}] = current;
  const Tally fresh{current.instruction, site};
  Tally& kept = tallies_at_other_sites_.try_emplace({pc, site}, fresh).first->second;
  current = std::exchange(kept, fresh);
}

std::vector<Tally> Grid::tallies() const {
  std::vector<Tally> all;
  Passes passes;
  for (size_t pc = 0; pc < tallies_.size(); ++pc) {
    passes.add(changes_[pc]);
    Tally tally = tallies_[pc];
    tally.add({.warps = passes.warps,
               .threads = passes.threads,
               .overlapped_threads = passes.overlapped_threads,
               .overlapped_bytes = passes.overlapped_bytes});
    if (tally.warps != 0) all.push_back(tally);
  }
  for (const auto& [key, tally] : tallies_at_other_sites_) {
    if (tally.warps != 0) all.push_back(tally);
  }
  return all;
}

}  // namespace warpschool::machine
