#pragma once

#include <memory>
#include <span>

#include "simulator/machine/decoder.h"
#include "simulator/machine/observer.h"

namespace warpschool::machine {

bool has_quick_way(const AccessStyle& style, const AddressOperand& address,
                   std::span<const Slot> slots);

// Puts a short way in front of `general`, the behaviour of the load or store that is being decoded.
// It is taken when all lanes lie well inside one region, in a known shape, and every byte is
// defined. Observers and steps cannot tell the two apart.
std::unique_ptr<const Behaviour> with_quick_access(const Decoder& decoder,
                                                   std::unique_ptr<const Behaviour> general,
                                                   const AccessStyle& style,
                                                   const AddressOperand& address,
                                                   std::span<const Slot> slots);

}  // namespace warpschool::machine
