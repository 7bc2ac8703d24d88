#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "course/tokens.h"
#include "results/finding.h"

namespace warpschool::course::python {

// A file as Python's tokenizer splits it. Layout tokens are "\n" at the end of a logical line, and
// "{" and "}" around an indented block.
struct Lines {
  std::vector<Token> tokens;
  std::vector<Token> comments;
  // Odd characters, open strings and brackets, and indentation that Python would refuse.
  std::vector<results::Finding> faults;
};

// Never fails: text that Python would refuse gives tokens too.
Lines read_lines(std::string_view source);

// Source that Python can read only as these tokens, each on its own line and, where there is room,
// in its own column. It has no comment, coding line, tab, form feed or string of several lines.
std::string compiled_text(const Lines& lines);

}  // namespace warpschool::course::python
