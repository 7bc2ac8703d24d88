#pragma once

#include <string>

#include "report/style.h"

namespace warpschool::study {

// "./grade" when started through that script, else "grader": what messages tell people to type.
std::string program_name();

// For standard output.
report::Style output_style();

// Whether a person is there to answer: both standard input and standard output are terminals.
bool is_interactive();

}  // namespace warpschool::study
