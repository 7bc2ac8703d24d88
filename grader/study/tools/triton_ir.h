#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/listing.h"

// Triton's intermediate forms, with each operation under the line of kernel.py that it came from.
// `source` is the text of that file. Code from Triton's own library goes under the line that calls
// it.
namespace warpschool::tools {

// TTIR or TTGIR.
std::vector<results::ListedLine> list_mlir(std::string_view ir, std::string_view source);

std::vector<results::ListedLine> list_llvm_ir(std::string_view ir, std::string_view source);

}  // namespace warpschool::tools
