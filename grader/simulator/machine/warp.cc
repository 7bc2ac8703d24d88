#include "simulator/machine/warp.h"

#include <algorithm>
#include <limits>

#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/calls.h"
#include "simulator/machine/instructions/wgmma.h"
#include "simulator/machine/special_registers.h"

namespace warpschool::machine {
namespace {

constexpr uint32_t kNoRival = std::numeric_limits<uint32_t>::max();

}  // namespace

Warp::Warp(Grid& owner, Block& home, uint32_t index, LaneMask threads)
    : grid(owner), block(home), registers(owner.program), present(threads) {
  place.residence = home.residence;
  place.warp = index;
  place.rank = home.rank;
  set_special_registers(*this, Lifetime::kLaunch);
}

void Warp::restart() {
  place.block = block.id;
  place.block_index = block.index;
  place.cluster = block.cluster.index;
  place.instruction = &grid.program.instructions.front();
  place.site = place.instruction->site;
  registers.forget(grid.program);
  set_special_registers(*this, Lifetime::kBlock);
  live = present;
  running = at_last_barrier = 0;
  paths.assign(1, {0, present});
  polled = changed_memory = false;
  copies.clear();
  async_.reset();
  bytes_in_flight = 0;
  executed = 0;
  call_sites.fill(place.site);
  enter_kernel(*this);
}

bool Warp::select() {
  if (running != 0) suspend(running, Path::State::kReady);
  auto best = paths.end();
  uint32_t best_rank = kNoRival;
  rival_rank = kNoRival;
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    if (path->state != Path::State::kReady) continue;
    const uint32_t rank = grid.program.instructions[path->pc].rank;
    rival_rank = std::min(rival_rank, std::max(rank, best_rank));
    if (rank < best_rank) {
      best = path;
      best_rank = rank;
    }
  }
  if (best == paths.end()) return false;
  pc = best->pc;
  running = best->lanes;
  paths.erase(best);
  return true;
}

void Warp::add_path(Path path) {
  if (path.state == Path::State::kReady) {
    rival_rank = std::min(rival_rank, grid.program.instructions[path.pc].rank);
  }
  for (Path& other : paths) {
    if (other.pc == path.pc && other.state == path.state) {
      other.lanes |= path.lanes;
      return;
    }
  }
  paths.push_back(path);
}

void Warp::jump(LaneMask lanes, uint32_t target) {
  if (lanes == running) {
    pc = target;
    return;
  }
  running &= ~lanes;
  add_path({target, lanes});
}

void Warp::suspend(LaneMask lanes, Path::State state) {
  running &= ~lanes;
  add_path({pc, lanes, state});
}

void Warp::hold(LaneMask lanes, Path::State state) {
  if ((running & lanes) != 0) return suspend(lanes, state);
  for (Path& path : paths) {
    if ((path.lanes & lanes) != 0) path.state = state;
  }
}

void Warp::exit(LaneMask lanes) {
  running &= ~lanes;
  live &= ~lanes;
}

void Warp::wake(LaneMask lanes, Path::State state) {
  if (paths.size() == 1 && running == 0 && paths[0].state == state && lanes == kAllLanes) {
    paths[0].state = Path::State::kReady;
    return;
  }
  for (size_t i = paths.size(); i-- > 0;) {
    const Path woken{paths[i].pc, paths[i].lanes & lanes};
    if (paths[i].state != state || woken.lanes == 0) continue;
    paths[i].lanes &= ~lanes;
    if (paths[i].lanes == 0) paths.erase(paths.begin() + static_cast<ptrdiff_t>(i));
    add_path(woken);
  }
}

const Instruction& Warp::instruction_awaited(const Path& path) const {
  return grid.program.instructions[path.pc - 1];
}

void Warp::list_waiters(Path::State state, std::vector<Waiters>& waiters) const {
  for (const Path& path : paths) {
    if (path.state != state) continue;
    Waiters group{place, path.lanes};
    group.place.instruction = &instruction_awaited(path);
    group.place.site = group.place.instruction->site;
    if (group.place.site != kNoSite) {
      waiters.push_back(group);
      continue;
    }
    for (LaneMask rest = path.lanes; rest != 0; rest &= ~group.lanes) {
      group.place.site = call_sites[first_lane(rest)];
      group.lanes =
          lanes_where(rest, [&](unsigned lane) { return call_sites[lane] == group.place.site; });
      waiters.push_back(group);
    }
  }
}

void Warp::note_poll(Space space) {
  polled = polled_this_turn = true;
  if (space == Space::kGlobal) block.polled_global = true;
}

void Warp::use(Taint taint, Use how) {
  if (taint.origin.source == Origin::Source::kWgmma) return read_in_flight(*this, taint);
  if (taint.origin.site == kNoSite) taint.origin.site = place.site;
  grid.notify(&Observer::on_undefined_use, place, taint.lanes, taint.origin, how);
}

void Warp::stop(Stop::Cause cause, LaneMask lanes, std::string text) const {
  throw Stopped{{cause, place, lanes, std::move(text)}};
}

void Warp::stop(const Misuse& misuse, unsigned lane) const {
  grid.notify(&Observer::on_misuse, place, lane_bit(lane), misuse);
  stop(Stop::Cause::kMisuse, lane_bit(lane));
}

}  // namespace warpschool::machine
