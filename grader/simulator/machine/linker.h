#pragma once

#include "simulator/machine/loaded_module.h"

namespace warpschool::machine {

// Decodes a kernel and all that it reaches. The program points into the module.
Program link(const LoadedModule& module, const KernelInfo& kernel, const Reach& reach);

}  // namespace warpschool::machine
