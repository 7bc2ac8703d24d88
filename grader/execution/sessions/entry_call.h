#pragma once

#include "execution/sessions/session.h"
#include "simulator/protocol/message.h"

// The trusted side of guest/entry_call.h.
namespace warpschool::sessions {

// Throws a ToolError if the call has too many arguments.
void put_call(protocol::Writer& request, const Call& call);

// Sets `returned`, `bits` and `host_memory`. Throws MalformedMessage unless the reply fits `call`.
// An integer narrower than 64 bits has arbitrary upper bits.
void take_result(protocol::Reader& reply, const Call& call, CallResult& result);

}  // namespace warpschool::sessions
