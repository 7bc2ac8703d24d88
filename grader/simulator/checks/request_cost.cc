#include "simulator/checks/request_cost.h"

#include <algorithm>
#include "simulator/target/target.h"

namespace warpschool::checks {
namespace {

using machine::EachBit;
using machine::kWarpSize;
using machine::LaneMask;
using machine::Lanes64;

constexpr uint32_t kBankCount = 32;
constexpr uint32_t kBankWidth = 4;

// The distinct values of address / unit, at the front of `units`.
uint32_t distinct_units(const Lanes64& addresses, LaneMask lanes, uint32_t unit, Lanes64& units) {
  uint32_t count = 0;
  bool rising = true;
  for (const unsigned lane : EachBit(lanes)) {
    const uint64_t value = addresses[lane] / unit;
    if (count != 0 && value == units[count - 1]) continue;
    rising &= count == 0 || value > units[count - 1];
    units[count++] = value;
  }
  if (rising) return count;
  std::sort(units.begin(), units.begin() + count);
  return std::unique(units.begin(), units.begin() + count) - units.begin();
}

// Wider accesses are aligned, so two of them clash in all their banks or in none.
uint32_t passes_for_group(const Lanes64& addresses, LaneMask lanes) {
  Lanes64 words;
  const uint32_t count = distinct_units(addresses, lanes, kBankWidth, words);
  std::array<uint8_t, kBankCount> loads{};
  for (uint32_t i = 0; i < count; ++i) ++loads[words[i] % kBankCount];
  return *std::ranges::max_element(loads);
}

// The common cases: all the words lie in one row of the banks, or each bank is asked for one word.
bool takes_one_pass(const Lanes64& addresses, LaneMask lanes) {
  if (lanes == machine::kAllLanes) {
    uint64_t differing = 0;
    for (const uint64_t address : addresses) differing |= address ^ addresses[0];
    if (differing < kBankCount * kBankWidth) return true;
  }
  std::array<uint32_t, kBankCount> asked;
  const auto word_of = [&](unsigned lane) {
    return static_cast<uint32_t>(addresses[lane]) / kBankWidth;
  };
  for (const unsigned lane : EachBit(lanes)) asked[word_of(lane) % kBankCount] = word_of(lane);
  uint32_t clashes = 0;
  for (const unsigned lane : EachBit(lanes))
    clashes |= asked[word_of(lane) % kBankCount] ^ word_of(lane);
  return clashes == 0;
}

bool shares_with_partner(const Lanes64& addresses, LaneMask lanes, unsigned distance) {
  return machine::lanes_where(lanes, [&](unsigned lane) {
           return machine::has_lane(lanes, lane ^ distance) &&
                  addresses[lane] != addresses[lane ^ distance];
         }) == 0;
}

}  // namespace

uint32_t count_sectors(const Lanes64& addresses, LaneMask lanes) {
  Lanes64 sectors;
  return distinct_units(addresses, lanes, target::kSectorBytes, sectors);
}

BankCost count_passes(const Lanes64& addresses, LaneMask lanes, uint32_t width, bool may_pair) {
  const auto passes_of = [&](LaneMask group) {
    if (group == 0) return 0U;
    return takes_one_pass(addresses, group) ? 1 : passes_for_group(addresses, group);
  };
  if (width <= kBankWidth) {
    const uint32_t passes = passes_of(lanes);
    return {passes, passes - 1};
  }
  const unsigned group_size = kBankCount * kBankWidth / width;
  const bool paired = may_pair && (shares_with_partner(addresses, lanes, 1) ||
                                   shares_with_partner(addresses, lanes, 2));
  const unsigned step = paired ? 2 * group_size : group_size;
  uint32_t passes = 0;
  uint32_t groups = 0;
  for (unsigned first = 0; first < kWarpSize; first += group_size) {
    if ((lanes & (machine::lanes_below(group_size) << first)) != 0) ++groups;
    if (first % step == 0) passes += passes_of(lanes & (machine::lanes_below(step) << first));
  }
  return {passes, passes - std::min(passes, groups)};
}

RequestCosts::Known& RequestCosts::add(const machine::Shape& shape) {
  if (shape.id >= known_.size()) known_.resize(shape.id + 1);
  return known_[shape.id];
}

uint32_t RequestCosts::find_sectors(const machine::MemoryAccess& access) {
  const uint32_t sectors = count_sectors(access.addresses, access.lanes);
  if (access.shape) add(*access.shape).sectors[access.lowest % target::kSectorBytes] = sectors;
  return sectors;
}

BankCost RequestCosts::find_passes(const machine::MemoryAccess& access) {
  const uint32_t width = access.style.width;
  const BankCost cost = access.contiguous
                            ? BankCost{std::max(width / kBankWidth, 1U), 0}
                            : count_passes(access.addresses, access.lanes, width,
                                           access.style.traffic != machine::Traffic::kMatrixRows);
  if (access.shape) {
    Known& known = add(*access.shape);
    known.key = key_of(access);
    known.banks = cost;
  }
  return cost;
}

}  // namespace warpschool::checks
