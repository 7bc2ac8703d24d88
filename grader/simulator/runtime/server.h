#pragma once

#include <optional>

#include "simulator/runtime/context.h"

namespace warpschool::runtime {

// Answers the child's runtime calls, and returns its first message that is something else.
// Returns nothing when the child has gone, or must go: then `context.journal.fatal` may say why.
// Nothing that the child sends makes it throw.
std::optional<protocol::Message> serve(protocol::Channel& channel, Context& context);

// The finding for a child that breaks the protocol.
HostFinding broken_protocol(const protocol::MalformedMessage& error);

}  // namespace warpschool::runtime
