#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "execution/toolchain/compiled.h"
#include "execution/toolchain/inclusions.h"
#include "execution/toolchain/toolkit.h"
#include "simulator/target/target.h"

namespace warpschool::toolchain {

struct CodeOptions {
  // The card's compute capability, 90 for sm_90, to link the real runtime statically. Without one,
  // the code is for the simulator: it embeds PTX for `arch` as plain text.
  std::optional<int> gpu;
  bool debug = false;  // -G
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;  // "NAME" or "NAME=VALUE"
  std::optional<int> max_registers;
  // A card of the same capability is compiled for by this name too, which sm_90a's code needs.
  const target::Target* arch = &target::kDefault;
};

// Untrusted text. It can include the toolkit's headers and those in `include_folders`, no others.
struct Source {
  std::string name;  // What findings call it: "exercises/01-fill/kernel.cu".
  std::string text;
};

// The user's own files, compiled where they are, with whatever they include.
struct Program {
  std::vector<fs::path> files;
  std::vector<std::string> nvcc_flags;
  // For the simulator: the stand-in runtime to link. Put its folder on LD_LIBRARY_PATH to run.
  fs::path runtime_library;
};

// A compile that runs in the background, or was found in the cache. Destroying it cancels it.
class Compilation {
 public:
  explicit Compilation(std::function<Compiled()> finish) : finish_(std::move(finish)) {}

  // Waits for the result. Mistakes in the source are findings; a broken compiler or machine is a
  // ToolError.
  Compiled finish() { return finish_(); }

 private:
  std::function<Compiled()> finish_;
};

// kFull if GRADER_FULL_COMPILE is set to anything but 0.
Route default_route();

// Compiles in the sandbox, through a cache that graders may share. Start several, then finish each.
class Toolchain {
 public:
  // Throws as find_toolkit does.
  explicit Toolchain(const fs::path& cache, Route route = default_route());

  const Toolkit& toolkit() const { return toolkit_; }
  const fs::path& cache_dir() const { return cache_; }

  // A shared library with line information. For the simulator its CUDA symbols stay undefined,
  // for the process that loads it to supply.
  Compilation library(const Source& source, const CodeOptions& options = {}) const;

  // As `library`, but quicker, because the file may hold the host's code alone. Give the simulator
  // the result's `ptx` and `host_lines` with it.
  Compilation split_library(const Source& source, const CodeOptions& options = {}) const;

  // PTX alone, which is quickest and does not pass through ptxas: the -G twin of a library.
  Compilation ptx(const Source& source, const CodeOptions& options = {}) const;

  // The headers that `library` would read for the source, on the host or the device. Nothing if it
  // cannot be preprocessed. The text must have no comments or joined lines, and end its last line.
  std::optional<std::vector<Inclusion>> inclusions(const Source& source,
                                                   const CodeOptions& options = {}) const;

  // Machine code, for cuobjdump or nvdisasm. For `options.arch` unless `options.gpu` is set.
  Compilation cubin(const Source& source, const CodeOptions& options = {}) const;

  // An executable with line information.
  Compilation program(const Program& program, const CodeOptions& options = {}) const;

  // A lesson's trusted C++ file as a shared object. It can include <warpschool/lesson.h>, and
  // headers beside it or in `include_folders`.
  Compilation plugin(const fs::path& file, const std::vector<fs::path>& include_folders = {}) const;

 private:
  fs::path cache_;
  Toolkit toolkit_;
  Route route_;
};

}  // namespace warpschool::toolchain
