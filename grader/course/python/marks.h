#pragma once

#include <string>

#include "course/marked_source.h"

namespace warpschool::course::python {

// Python has no comment that fits inside a line, so a mark is a line of its own, above its code:
// `# [blank offsets]`, `# [guard mask] mask=offsets < n`. Throws a FileError for a mistake.
MarkedSource parse_marks(const std::string& text, const std::string& file);

// The white space that begins the line on which `at` lies.
std::string_view indentation_at(std::string_view text, size_t at);

// The text from `begin` to `end`, with the indentation of its first line taken off the others.
std::string unindented(std::string_view text, size_t begin, size_t end);

// With `indentation` before each line but the first and the empty ones.
std::string indented(std::string_view text, std::string_view indentation);

}  // namespace warpschool::course::python
