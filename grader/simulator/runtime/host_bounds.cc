#include "simulator/runtime/host_bounds.h"

namespace warpschool::runtime {
namespace {

constexpr uint64_t kSmallestBlock = 24;

std::optional<HostVariable> variable_at(Context& context, Range range) {
  // Reading the debug information takes time, and the commonest copy is of one int or float.
  const bool is_one_word = range.size <= sizeof(int32_t) && range.address % range.size == 0;
  if (is_one_word || !context.settings.find_host_variable) return std::nullopt;
  const protocol::Whereabouts whereabouts = context.guest.locate(range.address);
  if (whereabouts.area == protocol::Whereabouts::kElsewhere) return std::nullopt;
  return context.settings.find_host_variable(whereabouts);
}

Phrase overrun_of(Context& context, Touch touch) {
  const auto [start, size] = touch.range;
  if (const uint64_t room = size > kSmallestBlock ? context.guest.measure(start) : 0; room != 0) {
    if (size <= room) return {};
    return say<"copy.host_overrun(call, writes, bytes, room)">(context.call.name, touch.writes(),
                                                               size, room);
  }
  const std::optional<HostVariable> variable = variable_at(context, touch.range);
  if (!variable || size <= variable->room) return {};
  return say<"copy.variable_overrun(call, writes, bytes, variable, room)">(
      context.call.name, touch.writes(), size, variable->name, variable->room);
}

}  // namespace

bool fits_on_host(Context& context, Touch touch) {
  Phrase message = overrun_of(context, touch);
  if (message.empty()) return true;
  context.journal.add(HostFinding{
      {.kind = results::FindingKind::kOutOfBounds, .message = std::move(message)}, context.site});
  return false;
}

}  // namespace warpschool::runtime
