#include "simulator/machine/grid.h"

#include <algorithm>
#include <utility>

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

Grid::Grid(DeviceState& owner, const Program& code, const LaunchRequest& launch,
           std::span<Observer* const> observers)
    : device(owner),
      program(code),
      request(launch),
      context{launch, code, owner.memory, shared_bytes_of(code, launch), &owner},
      parameters(launch.parameters.begin(), launch.parameters.end()),
      last_allocations(code.instructions.size()),
      observers_(observers) {
  parameters.resize(launch.kernel->parameter_bytes + 1);
  parameter_states.assign(parameters.size(), ByteState::kHost);
  std::ranges::copy_if(observers, std::back_inserter(access_observers_),
                       &Observer::watches_accesses);
  is_followed = any_says(&Observer::follows_values);
  tallies_.reserve(code.instructions.size());
  for (const Instruction& instruction : code.instructions) {
    tallies_.push_back({&instruction, instruction.site});
  }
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
  for (const Tally& tally : tallies_) {
    if (tally.warps != 0) all.push_back(tally);
  }
  for (const auto& [key, tally] : tallies_at_other_sites_) {
    if (tally.warps != 0) all.push_back(tally);
  }
  return all;
}

}  // namespace warpschool::machine
