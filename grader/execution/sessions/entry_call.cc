#include "execution/sessions/entry_call.h"

#include <fmt/format.h>

#include <algorithm>

#include "execution/protocol/entry.h"
#include "support/errors.h"

namespace warpschool::sessions {
namespace {

bool is_floating(const Argument& argument) {
  return argument.kind == ValueKind::kFloat || argument.kind == ValueKind::kDouble;
}

}  // namespace

void put_call(protocol::Writer& request, const Call& call) {
  const size_t floats = std::ranges::count_if(call.arguments, is_floating);
  if (call.arguments.size() > protocol::kMaxArguments || floats > protocol::kMaxFloatArguments) {
    throw support::ToolError(
        fmt::format("the call of `{}` has over {} arguments, or over {} floating-point ones",
                    call.entry, protocol::kMaxArguments, protocol::kMaxFloatArguments));
  }
  request.put_text(call.entry).put(call.returns).put<uint32_t>(call.arguments.size());
  for (const Argument& argument : call.arguments) {
    request.put(argument.kind).put_text(argument.element_name).put(argument.count);
    if (argument.kind == ValueKind::kHostMemory) {
      request.put_bytes(argument.host_memory);
    } else {
      request.put(argument.bits);
    }
  }
}

void take_result(protocol::Reader& reply, const Call& call, CallResult& result) {
  result.bits = reply.get<uint64_t>();
  for (const Argument& argument : call.arguments) {
    if (argument.kind != ValueKind::kHostMemory) continue;
    const std::span<const std::byte> bytes = reply.get_bytes();
    if (bytes.size() != argument.host_memory.size()) {
      throw protocol::MalformedMessage("host memory came back with another size");
    }
    result.host_memory.emplace_back(bytes.begin(), bytes.end());
  }
  result.returned = true;
}

}  // namespace warpschool::sessions
