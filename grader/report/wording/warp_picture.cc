// Which element each lane of a warp asks for, and the sectors or banks that this takes.
#include <fmt/format.h>

#include <map>

#include "report/wording/table.h"
#include "results/arguments.h"
#include "simulator/target/target.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::argument;
using target::kSectorBytes;

constexpr int64_t kWordBytes = 4;
constexpr int64_t kBanks = 32;
constexpr size_t kLanesShown = 8;
constexpr size_t kSectorsShown = 5;

struct Lane {
  size_t number = 0;
  int64_t element = 0;
  int64_t address = 0;  // Right modulo 128, which is all that sectors and banks depend on.
};

std::vector<Lane> active_lanes(const results::Phrase& access) {
  const auto& offsets = argument<std::vector<int64_t>>(access, "offsets");
  const uint64_t active = argument<uint64_t>(access, "active");
  const auto size = static_cast<int64_t>(argument<uint64_t>(access, "element_size"));
  const auto base = static_cast<int64_t>(argument<uint64_t>(access, "base_offset"));
  std::vector<Lane> lanes;
  for (size_t lane = 0; lane < offsets.size(); ++lane) {
    if ((active >> lane & 1) == 0) continue;
    lanes.push_back({lane, offsets[lane] / std::max<int64_t>(size, 1), offsets[lane] + base});
  }
  return lanes;
}

template <class Field>
std::string table_row(std::string_view label, const std::vector<Lane>& lanes, Field field) {
  std::string row = fmt::format("{:<8}", label);
  for (size_t i = 0; i < std::min(lanes.size(), kLanesShown); ++i)
    row += fmt::format(" {:>6}", field(lanes[i]));
  return lanes.size() > kLanesShown ? row + " ..." : row;
}

std::vector<std::string> draw_sectors(const std::vector<Lane>& lanes, int64_t width) {
  std::map<uint64_t, std::string> sectors;
  for (const Lane& lane : lanes) {
    for (int64_t byte = 0; byte < width; byte += kWordBytes) {
      const auto address = static_cast<uint64_t>(lane.address + byte);
      std::string& words =
          sectors.try_emplace(address / kSectorBytes, kSectorBytes / kWordBytes, '.').first->second;
      words[address % kSectorBytes / kWordBytes] = '#';
    }
  }
  std::string row = "sectors ";
  size_t shown = 0;
  for (const auto& [number, words] : sectors) {
    if (shown++ < kSectorsShown) row += " [" + words + "]";
  }
  if (shown > kSectorsShown) row += fmt::format(" +{} more", shown - kSectorsShown);
  return {row, fmt::format("{} of 32 bytes moved for {} requested (# is 4 bytes in use)",
                           support::counted(sectors.size(), "sector"),
                           support::counted(lanes.size() * width, "byte"))};
}

std::string draw_warp_access(const results::Phrase& access) {
  const std::vector<Lane> lanes = active_lanes(access);
  std::vector<std::string> lines = {
      fill("{warp} {is_store?stores|loads} {width*byte} per thread {is_store?to|from} `{buffer}`:",
           access),
      table_row("lane", lanes, [](const Lane& lane) { return lane.number; }),
      table_row("element", lanes, [](const Lane& lane) { return lane.element; })};
  if (argument<bool>(access, "is_shared")) {
    lines.push_back(table_row("bank", lanes,
                              [](const Lane& lane) { return lane.address / kWordBytes % kBanks; }));
    lines.push_back(
        fill("a bank delivers one word at a time, so this takes {cost*wavefront}", access));
  } else {
    const auto width = static_cast<int64_t>(argument<uint64_t>(access, "width"));
    for (std::string& line : draw_sectors(lanes, width)) lines.push_back(std::move(line));
  }
  return support::join(lines, "\n");
}

constexpr Wording kRows[] = {
    {.id = "warp", .draw = draw_warp_access},
    {"warp.name", "warp {warp} of block {block}"},
};

}  // namespace

std::span<const Wording> warp_wordings() { return kRows; }

}  // namespace warpschool::report
