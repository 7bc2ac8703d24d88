#pragma once

#include <string_view>

#include "course/code.h"

// What the edit rule knows of Python's and Triton's own names.
namespace warpschool::course::python {

bool is_builtin(std::string_view name);

// Whether a student may import this: "math", "triton.language.extra.libdevice".
bool is_harmless_module(std::string_view module);

// Whether the word at `at` leads to code or objects that the rule cannot see, as `exec` and
// `__dict__` do. A word of an import counts as an attribute.
bool is_internal_name(const Code& code, size_t at, bool is_imported);

// A method by which a list, a set or a dictionary changes itself.
bool is_mutating_method(std::string_view name);

}  // namespace warpschool::course::python
