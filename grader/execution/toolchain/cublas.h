#pragma once

#include <vector>

#include "execution/toolchain/toolchain.h"

// cuBLAS is an optional part of a toolkit, and a shared library: code that uses it can be loaded
// only by a process that may read its folder.
namespace warpschool::toolchain {

// Whether the source includes cuBLAS's header, itself or through one in the include folders.
bool uses_cublas(const Source& source, const CodeOptions& options);

// The toolkit's folders that hold cuBLAS. Empty if it has none.
std::vector<fs::path> cublas_folders(const Toolkit& toolkit);

}  // namespace warpschool::toolchain
