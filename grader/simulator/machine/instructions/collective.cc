#include "simulator/machine/instructions/collective.h"

#include "simulator/machine/following.h"

namespace warpschool::machine {
namespace {

constexpr uint64_t kStepsPerResumption = 16;

const Collective& collective_at(const Warp& warp, const Path& path) {
  return static_cast<const Collective&>(*warp.instruction_awaited(path).behaviour);
}

std::vector<Party> parties_with(const Warp& warp, const Path& lead, LaneMask mask) {
  const std::string& spelling = warp.instruction_awaited(lead).source->text;
  std::vector<Party> parties;
  for (const Path& path : warp.paths) {
    if (path.state != Path::State::kGathering) continue;
    const Collective& collective = collective_at(warp, path);
    const bool matches =
        collective.has_mask() && warp.instruction_awaited(path).source->text == spelling;
    if (path.pc != lead.pc && !matches) continue;
    const LaneMask lanes = lanes_where(
        path.lanes, [&](unsigned lane) { return collective.mask_of(warp, lane) == mask; });
    if (lanes != 0) parties.push_back({&collective, lanes});
  }
  return parties;
}

void complete_for(Warp& warp, const Collective& collective, std::span<const Party> parties) {
  if (!warp.grid.is_followed) return collective.complete(warp, parties);
  if (parties.size() > 1) warp.grid.notify(&Observer::on_untold_move);
  follow(warp, parties.front().lanes, [&] { collective.complete(warp, parties); });
}

// By value, since completing changes the warp's paths.
bool try_to_complete(Warp& warp, Path path) {
  const Collective& collective = collective_at(warp, path);
  for (LaneMask untried = path.lanes; untried != 0;) {
    const unsigned lead = first_lane(untried);
    const LaneMask mask = collective.mask_of(warp, lead);
    const std::vector<Party> parties = parties_with(warp, path, mask);
    LaneMask gathered = 0;
    for (const Party& party : parties) gathered |= party.lanes;
    untried &= ~gathered;
    if ((mask & warp.live & ~gathered) != 0) continue;

    warp.place.instruction = &warp.instruction_awaited(path);
    warp.place.site = warp.place.instruction->site;
    if (warp.place.site == kNoSite) warp.place.site = warp.call_sites[lead];
    complete_for(warp, collective, parties);
    warp.wake(gathered, Path::State::kGathering);
    return true;
  }
  return false;
}

class WholeWarp final : public Collective {
 public:
  explicit WholeWarp(std::function<void(Warp&, LaneMask)> action)
      : Collective(std::nullopt), action_(std::move(action)) {}

  void complete(Warp& warp, std::span<const Party> parties) const override {
    const LaneMask lanes = parties.front().lanes;
    if (lanes != kAllLanes) warp.grid.notify(&Observer::on_partial_warp, warp.place, lanes);
    action_(warp, lanes);
  }

 private:
  std::function<void(Warp&, LaneMask)> action_;
};

}  // namespace

void Collective::execute(Warp& warp, LaneMask lanes) const {
  LaneMask awaited = kAllLanes;
  if (mask_) {
    warp.use(*mask_, lanes, Use::kBranch);
    const Lanes32& masks = warp.registers.narrow(*mask_);
    LaneMask named = 0;
    awaited = 0;
    for (const unsigned lane : EachBit(lanes)) {
      awaited |= masks[lane];
      named |= masks[lane] & lane_bit(lane);
    }
    if (const LaneMask strays = lanes & ~named; strays != 0) {
      warp.grid.notify(&Observer::on_lanes_outside_mask, warp.place, strays,
                       masks[first_lane(strays)]);
    }
  }
  if ((awaited & warp.live & ~lanes) != 0) {
    warp.suspend(lanes, Path::State::kGathering);
    return;
  }
  const Party party{this, lanes};
  complete_for(warp, *this, {&party, 1});
}

void resume_collectives(Warp& warp) {
  for (size_t i = 0; i < warp.paths.size();) {
    const bool gathers = warp.paths[i].state == Path::State::kGathering;
    if (gathers) warp.block.steps += kStepsPerResumption;
    i = gathers && try_to_complete(warp, warp.paths[i]) ? 0 : i + 1;
  }
}

std::unique_ptr<const Behaviour> whole_warp_behaviour(std::function<void(Warp&, LaneMask)> action) {
  return std::make_unique<WholeWarp>(std::move(action));
}

}  // namespace warpschool::machine
