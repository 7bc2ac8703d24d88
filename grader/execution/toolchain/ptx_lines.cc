#include "execution/toolchain/ptx_lines.h"

#include <map>
#include <utility>

#include "execution/toolchain/scanner.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

// Bytes outside ASCII are written as a backslash and three octal digits.
std::string unescaped(std::string_view text) {
  std::string path;
  Scanner scanner(text);
  while (const std::optional<std::string_view> plain = scanner.until("\\")) {
    const std::string_view digits = scanner.rest().substr(0, 3);
    unsigned byte = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8);
    path += *plain;
    if (byte != 0 && scanner.skip(digits)) path += static_cast<char>(byte);
  }
  return path + std::string(scanner.rest());
}

}  // namespace

std::vector<Place> sources_of(const std::string& ptx, int ptx_line) {
  std::map<int, std::string> files;
  std::vector<std::pair<int, int>> locations;
  bool after_instruction = true;
  int number = 0;
  for (const std::string& line : support::split_lines(ptx)) {
    Scanner scanner(support::trim(line));
    if (scanner.skip(".file")) {
      std::string& path = files[scanner.number().value_or(0)];
      scanner.until("\"");
      path = unescaped(scanner.until("\"").value_or(""));
    }
    if (++number > ptx_line) continue;
    if (scanner.skip(".loc\t")) {
      if (std::exchange(after_instruction, false)) locations.clear();
      const int file = scanner.number().value_or(0);
      locations.emplace(locations.begin(), file, scanner.number().value_or(0));
      if (scanner.until("inlined_at")) {
        const int caller = scanner.number().value_or(0);
        locations.emplace(locations.begin() + 1, caller, scanner.number().value_or(0));
      }
    } else {
      after_instruction = true;
    }
  }
  std::vector<Place> places;
  places.reserve(locations.size());
  for (const auto& [file, line] : locations) places.push_back({files[file], line});
  return places;
}

}  // namespace warpschool::toolchain
