#include "execution/toolchain/cublas.h"

#include <algorithm>

#include "execution/toolchain/headers.h"

namespace warpschool::toolchain {

bool uses_cublas(const Source& source, const CodeOptions& options) {
  Files files = headers_for(source.text, options.include_folders);
  files[""] = source.text;
  return std::ranges::any_of(files, [](const auto& file) {
    return file.second.find("#include <cublas_v2.h>") != std::string::npos;
  });
}

std::vector<fs::path> cublas_folders(const Toolkit& toolkit) {
  std::vector<fs::path> folders;
  for (const fs::path& folder : toolkit.folders) {
    std::error_code missing;
    const fs::path home = fs::canonical(folder / "libcublas.so", missing).parent_path();
    if (missing || home.filename() == "stubs") continue;
    if (std::ranges::count(folders, home) == 0) folders.push_back(home);
  }
  return folders;
}

}  // namespace warpschool::toolchain
