#include "simulator/machine/instructions/load_series.h"

#include <algorithm>
#include <set>

#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/shaped_moves.h"

namespace warpschool::machine {
namespace {

using Loads = std::map<uint32_t, SharedLoad>;
using Members = std::vector<uint32_t>;  // Instructions.

// What the first load of a series does before it moves its own bytes.
template <size_t kCount>
class Opening {
 public:
  Opening(const Program& program, const Loads& loads, const Members& members, size_t place)
      : address_(members.front(), loads.at(members.front()).address),
        style_(loads.at(members.front()).style),
        place_(place) {
    const int64_t origin = loads.at(members.front()).address.offset;
    for (const uint32_t pc : members) {
      const auto distance = static_cast<int32_t>(loads.at(pc).address.offset - origin);
      series_.repeats.push_back({&program.instructions[pc], distance});
      series_.least = std::min(series_.least, distance);
      series_.most = std::max(series_.most, distance);
    }
  }

  // No other lanes of the warp may come between, and a record of accesses must keep their order.
  void open(Warp& warp, LaneMask lanes) const {
    Grid& grid = warp.grid;
    if (!warp.paths.empty() || grid.is_followed || grid.request.record_accesses) return;
    const Shape* const shape = address_.shape_in(warp, lanes);
    if (shape == nullptr) return;
    const Address lowest = address_.lowest_in(warp.registers, *shape);
    const Region* const region = own_shared_region(warp.block, lowest);
    if (!region || !holds(*region, *shape, lowest + series_.least, Moves::kWidth) ||
        !holds(*region, *shape, lowest + series_.most, Moves::kWidth) ||
        !Moves::are_defined(region->states + (lowest - region->base), *shape, series_.repeats)) {
      return;
    }
    alignas(Shape) Lanes64 addresses;
    spell_out(*shape, lowest, addresses);
    const MemoryAccess first{.place = warp.place,
                             .style = style_,
                             .region = *region,
                             .addresses = addresses,
                             .lanes = lanes,
                             .contiguous = shape->step == Moves::kWidth,
                             .request = grid.requests + 1,
                             .shape = shape,
                             .lowest = lowest};
    grid.requests += series_.repeats.size();
    grid.notify_series(first, series_);
    warp.series[place_] = {shape, region->bytes + (lowest - region->base),
                           first.contiguous ? 0 : steps_to_gather(Space::kShared)};
  }

 private:
  using Moves = ShapedMoves<uint32_t, kCount>;

  ShapedOperand address_;
  AccessStyle style_;
  size_t place_;
  Series series_;
};

template <size_t kCount>
struct Member {
  void operator()(Warp& warp, LaneMask lanes) const {
    OpenSeries& series = warp.series[place];
    if (series.shape == nullptr) return alone->execute(warp, lanes);
    warp.block.steps += series.steps;
    ShapedMoves<uint32_t, kCount>::gather(series.bytes + distance, *series.shape, results,
                                          warp.registers);
    if (is_last) series.shape = nullptr;
  }

  size_t place = 0;  // Among the warp's open series.
  int64_t distance = 0;
  bool is_last = false;
  std::array<Slot, kCount> results;
  std::unique_ptr<const Behaviour> alone;
};

template <size_t kCount>
void join(Program& program, const Loads& loads, const Members& members, size_t place) {
  for (const uint32_t pc : members) {
    std::unique_ptr<const Behaviour>& behaviour = program.instructions[pc].behaviour;
    Member<kCount> member{place,
                          loads.at(pc).address.offset - loads.at(members.front()).address.offset,
                          pc == members.back(),
                          {},
                          std::move(behaviour)};
    std::ranges::copy(program.operands[pc].results, member.results.begin());
    behaviour = vectorized_behaviour_from(std::move(member));
    if (pc != members.front()) continue;
    behaviour =
        vectorized_behaviour_from([opening = Opening<kCount>(program, loads, members, place),
                                   first = std::move(behaviour)](Warp& warp, LaneMask lanes) {
          opening.open(warp, lanes);
          first->execute(warp, lanes);
        });
  }
}

bool is_same_register(Slot a, Slot b) { return a.offset == b.offset && a.taint == b.taint; }

// The load at `first`, and those after it that can join it.
Members series_from(uint32_t first, const Program& program, const Loads& loads,
                    const std::set<uint32_t>& labelled) {
  const SharedLoad& model = loads.at(first);
  const auto is_base = [&](Slot slot) { return is_same_register(slot, model.address.base); };
  Members members;
  for (uint32_t pc = first; pc < first + program.instructions[first].straight; ++pc) {
    const auto load = loads.find(pc);
    const bool touches_memory = !program.operands[pc].addresses.empty();
    if ((pc != first && labelled.contains(pc)) || (touches_memory && load == loads.end())) break;
    if (load != loads.end() && is_base(load->second.address.base) &&
        load->second.style.width == model.style.width &&
        load->second.style.type == model.style.type &&
        program.instructions[pc].site == program.instructions[first].site &&
        (load->second.address.offset - model.address.offset) % model.style.width == 0) {
      members.push_back(pc);
    }
    if (std::ranges::any_of(program.operands[pc].results, is_base)) break;
  }
  return members;
}

}  // namespace

void join_load_series(Program& program, const Loads& loads) {
  std::set<uint32_t> labelled;
  for (const Routine& routine : program.routines) {
    for (const ptx::Label& label : routine.source->labels)
      labelled.insert(routine.entry + label.instruction);
  }
  std::set<uint32_t> joined;
  std::array<uint32_t, kMostOpenSeries> free_from{};
  for (const auto& [first, load] : loads) {
    auto* const place = std::ranges::min_element(free_from);
    if (*place > first || joined.contains(first)) continue;
    const Members members = series_from(first, program, loads, labelled);
    if (members.size() < 2) continue;
    joined.insert(members.begin(), members.end());
    *place = members.back() + 1;
    const size_t index = place - free_from.begin();
    if (load.style.width == sizeof(uint32_t)) join<1>(program, loads, members, index);
    if (load.style.width == 2 * sizeof(uint32_t)) join<2>(program, loads, members, index);
    if (load.style.width == 4 * sizeof(uint32_t)) join<4>(program, loads, members, index);
  }
}

}  // namespace warpschool::machine
