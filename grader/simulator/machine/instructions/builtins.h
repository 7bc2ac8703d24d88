#pragma once

#include <string>
#include <vector>

#include "simulator/machine/decoder.h"

namespace warpschool::machine {

struct CallOperands {
  std::vector<ArgumentSpan> results;
  std::vector<ArgumentSpan> arguments;
};

// A call of a function that the driver supplies: vprintf, __assertfail, malloc or free.
Decoded decode_builtin(const std::string& name, CallOperands operands);

}  // namespace warpschool::machine
