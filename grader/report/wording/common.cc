// The parts that many phrases share.
#include "report/wording/table.h"
#include "results/arguments.h"
#include "results/execution.h"

namespace warpschool::report {
namespace {

// One character a lane: "[########........    ...]".
std::string draw_lanes(const results::Phrase& phrase) {
  const uint64_t good = results::argument<uint64_t>(phrase, "good");
  const uint64_t bad = results::argument<uint64_t>(phrase, "bad");
  std::string lanes;
  for (int lane = 0; lane < results::kWarpSize; ++lane)
    lanes += (bad >> lane & 1) != 0 ? '.' : (good >> lane & 1) != 0 ? '#' : ' ';
  return "[" + lanes + "]";
}

constexpr Wording kRows[] = {
    {"quote", "{text}"},
    {"index", "{axes=1?{x}|({x}, {y}{axes=3?, {z}})}"},
    {"dim3", "({x}, {y}, {z})"},
    {"dim3/size", "{z=1?{y=1?{x}|{x} x {y}}|{x} x {y} x {z}}"},
    {"param", "{name} = {value}"},
    {"buffer", "{named?`{name}`|{name}}"},
    {"element", "{named?{buffer}[{index}]|index {index}}"},
    {"extent.bytes", "{bytes*byte}"},
    {"extent.elements", "{count*element} of {size} bytes"},
    {"extent.typed", "{count*{type}}"},
    {"access.load", "load"},
    {"access.load/to", "load from"},
    {"access.store", "store"},
    {"access.store/to", "store to"},
    {"access.atomic", "atomic"},
    {"access.atomic/to", "atomic on"},
    {"who", "block {block}, thread {thread}"},
    {"first_by", "first by {who}{element?, at {element}}"},
    {"with_threads", "{note};\v{threads*thread}"},
    {.id = "lanes", .draw = draw_lanes},
};

}  // namespace

std::span<const Wording> common_wordings() { return kRows; }

}  // namespace warpschool::report
