#include "execution/sessions/source_map.h"

#include <fmt/format.h>

#include <cstdlib>

#include "execution/sessions/binutils.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

constexpr size_t kMaxAddresses = 20'000;

}  // namespace

void SourceMap::look_up(const std::vector<protocol::Stack>& stacks) {
  std::vector<std::string> unknown;
  for (const protocol::Stack& stack : stacks) {
    for (const uint32_t address : stack) {
      if (address == 0 || unknown.size() == kMaxAddresses) break;
      if (lines_.try_emplace(address).second) unknown.push_back(fmt::format("{:#x}", address));
    }
  }
  if (unknown.empty() || binary_.empty()) return;
  const fs::path binary = fs::absolute(binary_);
  unknown.insert(unknown.begin(), {"--addresses", "--inlines", "-e", binary});
  read_answer(run_binutil("addr2line", unknown, binary));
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
