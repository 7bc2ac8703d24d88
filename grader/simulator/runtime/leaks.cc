#include "simulator/runtime/leaks.h"

#include <algorithm>

#include "support/text.h"

namespace warpschool::runtime {
namespace {

// Of live buffers from one call: in all, and whose addresses went into the same pointer.
constexpr size_t kFewestLeft = 16;
constexpr size_t kFewestLost = 3;

struct Pile {
  size_t count = 0;
  uint64_t bytes = 0;
  std::map<Address, size_t> by_holder;
  size_t most_in_one_holder = 0;
};

}  // namespace

void warn_of_leaks(Context& context, bool at_reset) {
  std::map<size_t, Pile> piles;  // By site.
  for (const auto& [base, buffer] : context.buffers.all()) {
    const std::string& name = context.device.memory().find(base)->label.name;
    if (buffer.holder == 0 || buffer.is_of_graph || !name.starts_with(kUnnamedBuffer)) continue;
    Pile& pile = piles[support::parse_integer(name.substr(kUnnamedBuffer.size())).value_or(0)];
    ++pile.count;
    pile.bytes += buffer.size;
    pile.most_in_one_holder = std::max(pile.most_in_one_holder, ++pile.by_holder[buffer.holder]);
  }
  for (const auto& [site, pile] : piles) {
    if (pile.most_in_one_holder < kFewestLost && (at_reset || pile.count < kFewestLeft)) continue;
    context.journal.add(
        HostFinding{{.kind = results::FindingKind::kApiError,
                     .severity = results::Severity::kWarning,
                     .message = say<"memory.leak(count, bytes)">(pile.count, pile.bytes),
                     .count = pile.count},
                    context.buffers.sites().at(site)});
  }
}

}  // namespace warpschool::runtime
