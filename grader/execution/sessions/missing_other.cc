#include "execution/sessions/missing_other.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

#include "support/text.h"

namespace warpschool::sessions {
namespace {

using Position = std::pair<int, int>;                  // A line and a column of the source.
using Locations = std::map<std::string, std::string>;  // "#loc7" and what it stands for.

constexpr int kDeepestLocation = 64;

// A location may name another, or a call and its caller. The first one leads to the innermost.
std::optional<Position> position_of(std::string location, const Locations& locations) {
  for (int depth = 0; depth < kDeepestLocation; ++depth) {
    const size_t name = location.find("#loc");
    if (name == std::string::npos) break;
    const size_t end = location.find_first_not_of("0123456789", name + 4);
    const auto found = locations.find(location.substr(name, end - name));
    if (found == locations.end()) return std::nullopt;
    location = found->second;
  }
  const size_t file_end = location.rfind("\":");
  if (file_end == std::string::npos) return std::nullopt;
  std::istringstream numbers(location.substr(file_end + 2));
  Position position;
  char colon = 0;
  if (!(numbers >> position.first >> colon >> position.second)) return std::nullopt;
  return position;
}

// Of ".loc FILE LINE COLUMN".
std::optional<Position> position_in_ptx(std::string_view line) {
  if (!line.starts_with(".loc")) return std::nullopt;
  std::istringstream numbers(std::string(line.substr(4)));
  Position position;
  int file = 0;
  if (!(numbers >> file >> position.first >> position.second)) return std::nullopt;
  return position;
}

// The PTX cannot tell this, since it is the same for an integer `other` of 0.
std::map<Position, bool> whether_loads_lack_other(std::string_view ttgir) {
  const std::vector<std::string> lines = support::split_lines(ttgir);
  Locations locations;
  for (const std::string& line : lines) {
    const size_t equals = line.find(" = ");
    if (line.starts_with("#loc") && equals != std::string::npos)
      locations[line.substr(0, equals)] = line.substr(equals + 3);
  }
  std::map<Position, bool> lacks_other;
  for (const std::string& line : lines) {
    const size_t load = line.find("= tt.load ");
    const size_t location = line.rfind(" loc(");
    if (load == std::string::npos || location == std::string::npos) continue;
    const bool has_other = std::ranges::count(line.substr(load), '%') > 2;
    if (const auto position = position_of(line.substr(location), locations))
      lacks_other.try_emplace(*position, true).first->second &= !has_other;
  }
  return lacks_other;
}

// Of "mov.u32 %r1, 0x0;", or else zero.
int width_of_clearing(std::string_view line) {
  if (!line.ends_with(", 0x0;")) return 0;
  for (const int width : {16, 32, 64}) {
    if (line.starts_with(fmt::format("mov.u{}", width))) return width;
  }
  return 0;
}

}  // namespace

std::string with_missing_other_exposed(std::string_view ptx, std::string_view ttgir) {
  std::map<Position, bool> lacks_other = whether_loads_lack_other(ttgir);
  std::vector<std::string> lines = support::split_lines(ptx);
  Position position;
  for (size_t i = 0; i < lines.size(); ++i) {
    position = position_in_ptx(support::trim(lines[i])).value_or(position);
    if (!support::trim(lines[i]).starts_with('@') ||
        lines[i].find(" ld.global") == std::string::npos || !lacks_other[position]) {
      continue;
    }
    for (size_t move = i; move-- > 0;) {
      int width = width_of_clearing(support::trim(lines[move]));
      if (width == 0) break;
      if (lines[i].find(".b8 ") != std::string::npos) width = 8;  // It has a wider register.
      lines[move] = support::replace_all(lines[move], "0x0;",
                                         fmt::format("{:#x};", kInPlaceOfOther >> (64 - width)));
    }
  }
  return support::join(lines, "\n") + "\n";
}

}  // namespace warpschool::sessions
