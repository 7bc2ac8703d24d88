#include "execution/sessions/source_map.h"

#include <fmt/format.h>

#include <cstdlib>

#include "execution/sandbox/process.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

constexpr size_t kMaxAddresses = 20'000;

std::optional<fs::path> find_addr2line() {
  // A conda environment gives its tools longer names, and says so in this variable.
  const char* named = std::getenv("ADDR2LINE");
  if (named != nullptr && fs::exists(named)) return named;
  return sandbox::find_program("addr2line");
}

// Contained, because the file that it reads is the student's.
std::string run_addr2line(const fs::path& binary, const std::vector<std::string>& addresses) {
  const std::optional<fs::path> program = find_addr2line();
  if (!program) return "";
  sandbox::Command command{.argv = {*program, "--addresses", "--inlines", "-e", binary},
                           .folder = "/"};
  command.argv.insert(command.argv.end(), addresses.begin(), addresses.end());
  command.policy.readable = {binary};
  const fs::path own_libraries = program->parent_path().parent_path() / "lib";
  if (fs::exists(own_libraries)) command.policy.readable.push_back(own_libraries);
  command.policy.limits = {.cpu_time = std::chrono::seconds(10),
                           .memory_bytes = 1024 * sandbox::kMebibyte,
                           .output_bytes = 64 * sandbox::kMebibyte};
  return sandbox::run(command).out;
}

}  // namespace

void SourceMap::look_up(const std::vector<protocol::Stack>& stacks) {
  std::vector<std::string> unknown;
  for (const protocol::Stack& stack : stacks) {
    for (const uint32_t address : stack) {
      if (address == 0 || unknown.size() == kMaxAddresses) break;
      if (lines_.try_emplace(address).second) unknown.push_back(fmt::format("{:#x}", address));
    }
  }
  if (!unknown.empty() && !binary_.empty())
    read_answer(run_addr2line(fs::absolute(binary_), unknown));
}

// Each "0x1234" is followed by lines such as "/path/kernel.cu:14 (discriminator 2)".
void SourceMap::read_answer(const std::string& answer) {
  uint32_t address = 0;
  for (const std::string& text : support::split_lines(answer)) {
    const size_t colon = text.rfind(':');
    if (colon == std::string::npos) {
      address = std::strtoul(text.c_str(), nullptr, 16);
      continue;
    }
    const std::string path = fs::path(text.substr(0, colon)).lexically_normal();
    auto line = static_cast<int>(std::strtol(text.c_str() + colon + 1, nullptr, 10));
    if (line > 0 && line < std::ssize(true_lines_)) line = true_lines_[line];
    for (const checks::SourceFile& source : sources_) {
      if (line > 0 &&
          (path == source.compiled_path || path.ends_with("/" + source.compiled_path))) {
        lines_[address].push_back({source.shown_path, line});
        break;
      }
    }
  }
}

std::vector<SourceLine> SourceMap::lines_of(const protocol::Stack& stack) const {
  std::vector<SourceLine> lines;
  for (const uint32_t address : stack) {
    const auto found = lines_.find(address);
    if (address == 0 || found == lines_.end()) break;
    lines.insert(lines.end(), found->second.begin(), found->second.end());
  }
  return lines;
}

}  // namespace warpschool::sessions
