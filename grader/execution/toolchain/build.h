#pragma once

#include <functional>
#include <optional>

#include "execution/sandbox/process.h"
#include "execution/toolchain/cache.h"
#include "execution/toolchain/headers.h"

namespace warpschool::toolchain {

// `nvcc -E` preprocesses for the device, which differs from the host by these two macros.
inline constexpr const char* kAsHostPass =
    "-Xcompiler=-dD,-U__CUDA_ARCH__,-UCUDA_DOUBLE_MATH_FUNCTIONS";

// One run of a compiler.
struct Recipe {
  std::vector<std::string> argv;  // Without "-o".
  std::string compiler_identity;
  std::vector<fs::path> compiler_folders;
  std::string output;  // A file name.

  // Either files are staged, and the compiler runs confined among them...
  Files staged;
  std::map<std::string, std::string> own_names;  // What the user calls some of the staged files.
  std::string ptx;                               // The name of the PTX file that it leaves.
  // ...or it runs unconfined in our folder, reads these and lists its headers as `gcc -H` does.
  std::vector<fs::path> inputs;
  bool cacheable = true;

  // These two are called only if the compiler has to run, so the rest must decide what they make.
  std::function<Files()> first_headers;               // Found before all others of their names.
  std::function<void(const fs::path& folder)> after;  // On success; may rewrite the output.
};

// Follows a recipe in the background, unless the cache has its result or another build is at it.
class Build {
 public:
  Build(Recipe recipe, Cache cache);
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;
  ~Build();

  Compiled finish();

  static bool is_cached(const Recipe& recipe, const Cache& cache);

 private:
  bool is_staged() const { return !recipe_.staged.empty(); }
  bool find_or_start(bool may_wait);
  void collect();
  sandbox::Command command() const;
  Compiled result_of(const sandbox::Ending& ending);
  void find_own_files(const std::string& output, Compiled& compiled);
  bool inputs_changed_meanwhile() const;

  Recipe recipe_;
  Cache cache_;
  std::string key_;
  fs::path folder_;  // Where the compiler runs.
  fs::file_time_type started_ = fs::file_time_type::clock::now();
  std::optional<Compiled> result_;
  std::unique_ptr<Claim> claim_;
  std::optional<support::ScratchFolder> scratch_;
  std::optional<sandbox::Process> process_;
};

}  // namespace warpschool::toolchain
