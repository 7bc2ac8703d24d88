#include "execution/sessions/binutils.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "execution/sandbox/process.h"

namespace warpschool::sessions {
namespace {

std::optional<fs::path> find_binutil(const std::string& name) {
  // A conda environment gives its tools longer names, and says so in a variable: ADDR2LINE.
  std::string variable = name;
  std::ranges::transform(name, variable.begin(), [](unsigned char c) { return std::toupper(c); });
  const char* named = std::getenv(variable.c_str());
  if (named != nullptr && fs::exists(named)) return named;
  return sandbox::find_program(name);
}

}  // namespace

std::string run_binutil(const std::string& name, const std::vector<std::string>& arguments,
                        const fs::path& binary) {
  const std::optional<fs::path> program = find_binutil(name);
  if (!program) return "";
  sandbox::Command command{.argv = {*program}, .folder = "/"};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  command.policy.readable = {binary};
  const fs::path own_libraries = program->parent_path().parent_path() / "lib";
  if (fs::exists(own_libraries)) command.policy.readable.push_back(own_libraries);
  command.policy.limits = {.cpu_time = std::chrono::seconds(10),
                           .memory_bytes = 1024 * sandbox::kMebibyte,
                           .output_bytes = 64 * sandbox::kMebibyte};
  return sandbox::run(command).out;
}

}  // namespace warpschool::sessions
