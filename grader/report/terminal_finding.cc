#include <fmt/format.h>

#include <set>

#include "report/terminal.h"
#include "report/wording.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using support::printable;

constexpr size_t kMostSourceBytes = 160;

std::string source_excerpt(const results::Finding& finding, std::string_view source, size_t gutter,
                           const Style& style) {
  const std::vector<std::string> lines = support::split_lines(source);
  const std::string bar = style.paint(Tone::kAccent, std::string(gutter, ' ') + " |");
  std::string text;
  for (const int number : std::set{finding.line, finding.other_line}) {
    if (number < 1 || number > std::ssize(lines)) continue;
    const std::string& line = lines[static_cast<size_t>(number - 1)];
    text +=
        fmt::format("{} {}\n", style.paint(Tone::kAccent, fmt::format("{:>{}} |", number, gutter)),
                    printable(support::replace_all(line.substr(0, kMostSourceBytes), "\t", " ")));
  }
  if (text.empty()) return text;
  const auto column = static_cast<size_t>(finding.column);
  const bool pointed = column > 0 && column <= kMostSourceBytes && finding.other_line == 0;
  return bar + "\n" + text + bar +
         (pointed ? std::string(column, ' ') + style.paint(Tone::kBad, "^") : "") + "\n";
}

}  // namespace

std::string render_finding(const results::Finding& finding, std::string_view source,
                           const Style& style) {
  const std::string label = finding.is_error() ? style.paint(Tone::kBad, "error:")
                                               : style.paint(Tone::kWarning, "warning:");
  const auto [message, notes, nudge] = worded(finding);
  std::string text = wrap(printable(message), label + " ");
  if (!finding.file.empty()) {
    const size_t gutter =
        std::max<size_t>(2, std::to_string(std::max(finding.line, finding.other_line)).size());
    text += fmt::format("{}{} {}{}\n", std::string(gutter, ' '), style.paint(Tone::kAccent, "-->"),
                        printable(finding.file),
                        finding.line > 0 ? fmt::format(":{}", finding.line) : "");
    text += source_excerpt(finding, source, gutter, style);
  }
  for (const std::string& note : notes) text += wrap(printable(note), "  ");
  if (!nudge.empty()) text += wrap(printable(nudge), "  ");
  return text;
}

}  // namespace warpschool::report
