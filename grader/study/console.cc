#include "study/console.h"

#include <unistd.h>

#include <cstdlib>

namespace warpschool::study {

std::string program_name() {
  const char* const name = std::getenv("GRADER_PROGRAM_NAME");
  return name != nullptr ? name : "grader";
}

report::Style output_style() { return report::Style::for_descriptor(STDOUT_FILENO); }

bool is_interactive() { return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0; }

}  // namespace warpschool::study
