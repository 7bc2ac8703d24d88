#include "execution/sessions/triton_kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/files.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

constexpr size_t kFirstFileNumber = 1000;  // Clear of the compiler's own.

// From "standard.py:293:36 @[ kernel.py:13:26 @[ kernel.py:17:21 ] ]", the "1000 13 26" of each
// frame that is in one of the files.
std::vector<std::string> positions_in(std::string_view comment,
                                      const std::vector<std::string>& files) {
  std::vector<std::string> positions;
  for (const std::string& frame :
       support::split(support::replace_all(comment, " @[ ", "\n"), '\n')) {
    const size_t column = frame.rfind(':');
    const size_t line = frame.substr(0, column).rfind(':');
    if (line == std::string::npos) continue;
    const fs::path name = fs::path(frame.substr(0, line)).filename();
    const auto file =
        std::ranges::find(files, name, [](const fs::path& path) { return path.filename(); });
    const int64_t number =
        support::parse_integer(frame.substr(line + 1, column - line - 1)).value_or(0);
    if (file == files.end() || number <= 0) continue;
    positions.push_back(fmt::format("{} {} {}", kFirstFileNumber + (file - files.begin()), number,
                                    std::strtoul(&frame[column + 1], nullptr, 10)));
  }
  return positions;
}

}  // namespace

std::string with_user_lines(std::string_view ptx, const std::vector<std::string>& files) {
  std::string text;
  for (const std::string& line : support::split_lines(ptx)) {
    const size_t comment = line.find("// ");
    const bool is_location =
        support::trim(line).starts_with(".loc\t") && comment != std::string::npos;
    const std::vector<std::string> positions =
        is_location ? positions_in(line.substr(comment + 3), files) : std::vector<std::string>();
    if (positions.empty()) text += line + "\n";
    for (size_t i = positions.size(); i-- > 0;) {
      text += "\t.loc\t" + positions[i];
      text += i + 1 < positions.size() ? ", inlined_at " + positions[i + 1] + "\n" : "\n";
    }
  }
  for (size_t i = 0; i < files.size(); ++i)
    text += fmt::format("\t.file\t{} \"{}\"\n", kFirstFileNumber + i,
                        fs::path(files[i]).filename().string());
  return text;
}

}  // namespace warpschool::sessions
