#include "simulator/checks/index_overflow.h"

#include <map>
#include <utility>

#include "simulator/checks/value_trail.h"
#include "simulator/machine/registers.h"
#include "simulator/machine/rehearsal.h"

namespace warpschool::checks {
namespace {

struct Overflow {
  machine::Site site = machine::kNoSite;
  bool multiplies = false;
  int64_t first = 0;
  int64_t second = 0;
};

std::optional<Overflow> overflow_in(const machine::Step& step, unsigned lane) {
  const std::string& text = step.place.instruction->source->text;
  const auto source = [&](size_t index) -> int64_t {
    return static_cast<int32_t>(step.registers.get(step.operands.sources[index], lane));
  };
  const auto unless_it_fits = [&](bool multiplies, int64_t first, int64_t second) {
    return std::in_range<int32_t>(multiplies ? first * second : first + second)
               ? std::nullopt
               : std::optional(Overflow{step.place.site, multiplies, first, second});
  };
  if (text == "add.s32") return unless_it_fits(false, source(0), source(1));
  if (text == "shl.b32") return unless_it_fits(true, source(0), int64_t{1} << (source(1) & 31));
  const auto product = unless_it_fits(true, source(0), source(1));
  if (product || text == "mul.lo.s32") return product;
  return unless_it_fits(false, source(0) * source(1), source(2));
}

class OverflowTrail final : public ValueTrail {
 public:
  explicit OverflowTrail(machine::Site site) : site_(site) {}

  void on_fault(const machine::MemoryAccess& access, machine::Fault /*fault*/) override {
    if (access.place.site != site_ || std::exchange(has_faulted_, true)) return;
    const unsigned lane = machine::first_lane(access.lanes);
    const auto own = latest_.find({access.place.warp, lane});
    if (machine::has_lane(marked_addresses(), lane) && own != latest_.end()) cause = own->second;
  }

  std::optional<Overflow> cause;

 private:
  machine::LaneMask marks_step(const machine::Step& step) override {
    const std::string& text = step.place.instruction->source->text;
    if (text != "mul.lo.s32" && text != "mad.lo.s32" && text != "add.s32" && text != "shl.b32")
      return 0;
    return machine::lanes_where(step.lanes, [&](unsigned lane) {
      const std::optional<Overflow> overflow = overflow_in(step, lane);
      if (overflow) latest_[{step.place.warp, lane}] = *overflow;
      return overflow.has_value();
    });
  }

  machine::Site site_;
  bool has_faulted_ = false;
  std::map<std::pair<unsigned, unsigned>, Overflow> latest_;  // By warp and lane.
};

}  // namespace

std::optional<Phrase> overflow_nudge(const machine::LaunchContext& launch,
                                     const machine::Place& place) {
  OverflowTrail trail(place.site);
  machine::rehearse(launch, place.block_index, {&trail});
  if (!trail.cause) return std::nullopt;
  const auto [site, multiplies, first, second] = *trail.cause;
  return say<"overrun.overflow(line, first, multiplies, second)">(launch.program.sites[site].line,
                                                                  first, multiplies, second);
}

}  // namespace warpschool::checks
