#include "execution/toolchain/resources.h"

#include "execution/toolchain/scanner.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

// Sets `figure` if the line has "<number> <unit>".
void read_figure(std::string_view line, std::string_view unit, uint32_t& figure) {
  const std::string_view before = Scanner(line).until(unit).value_or("");
  if (const std::optional<int> number = Scanner(before.substr(before.rfind(' ') + 1)).number()) {
    figure = static_cast<uint32_t>(*number);
  }
}

}  // namespace

std::vector<KernelResources> read_kernel_resources(std::string_view output) {
  std::vector<KernelResources> kernels;
  std::string function;  // Device functions have stack frames of their own.
  for (const std::string& line : support::split_lines(output)) {
    Scanner scanner(line);
    if (line.starts_with("ptxas info") && scanner.until("Compiling entry function '")) {
      kernels.push_back({.symbol = std::string(scanner.until("'").value_or(""))});
    } else if (line.starts_with("ptxas info") && scanner.until("Function properties for ")) {
      function = scanner.rest();
    } else if (!kernels.empty() && line.starts_with("ptxas info")) {
      read_figure(line, " registers", kernels.back().registers);
      read_figure(line, " bytes smem", kernels.back().shared_bytes);
    } else if (!kernels.empty() && function == kernels.back().symbol) {
      read_figure(line, " bytes stack frame", kernels.back().stack_bytes);
      read_figure(line, " bytes spill stores", kernels.back().spill_store_bytes);
      read_figure(line, " bytes spill loads", kernels.back().spill_load_bytes);
    }
  }
  return kernels;
}

}  // namespace warpschool::toolchain
