#include "cli/class_output.h"

#include <fmt/format.h>

#include "report/style.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::cli {

void print_class_notes(const std::string& heading, const std::vector<results::ClassNote>& notes,
                       size_t most) {
  if (notes.empty()) return;
  fmt::print("\n{} ({}):\n", heading, notes.size());
  for (size_t i = 0; i < std::min(most, notes.size()); ++i) {
    const std::string subject(support::trim(notes[i].student + " " + notes[i].lesson));
    fmt::print("{}",
               report::wrap(support::printable(subject.empty() ? notes[i].text
                                                               : subject + ": " + notes[i].text),
                            "  - "));
  }
  if (notes.size() > most) fmt::print("  ... and {} more, in overview.html\n", notes.size() - most);
}

}  // namespace warpschool::cli
