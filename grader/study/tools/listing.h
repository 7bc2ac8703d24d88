#pragma once

#include <string>
#include <vector>

#include "execution/toolchain/toolchain.h"
#include "results/listing.h"

namespace warpschool::tools {

// The kernels in `compiled.ptx`, which was made from `source` with line information.
std::vector<results::KernelListing> list_kernels(const toolchain::Source& source,
                                                 const toolchain::Compiled& compiled);

// The machine code of a cubin as text. Throws a ToolError that says how to get a disassembler.
std::string disassemble(const toolchain::Toolkit& toolkit, const fs::path& cubin);

// Fills each kernel's `sass` from what nvdisasm or cuobjdump printed. The second gives no lines.
void add_sass(std::vector<results::KernelListing>& kernels, const std::string& disassembly,
              const toolchain::Source& source, const toolchain::Compiled& compiled);

}  // namespace warpschool::tools
