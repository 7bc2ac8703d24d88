#pragma once

#include <string>
#include <string_view>

namespace warpschool::course::python {

// Equal for two sources that differ only in comments, docstrings, layout and the names that they
// bind.
std::string shape_of(std::string_view source);

}  // namespace warpschool::course::python
