#pragma once

#include <string_view>
#include <vector>

#include "execution/toolchain/compiled.h"

namespace warpschool::toolchain {

// The kernels that `ptxas -v` reports on, anywhere in a compile's output.
std::vector<KernelResources> read_kernel_resources(std::string_view output);

}  // namespace warpschool::toolchain
