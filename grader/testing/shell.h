#pragma once

#include <string>

#include "support/files.h"

namespace warpschool::testing {

struct ShellResult {
  int exit_code = 0;
  std::string out;
  std::string err;
};

// Runs a bash command line in `folder`, with no input. `grader` is on its PATH, and uses
// shared_cache_dir(); of the caller's GRADER_ settings, only GRADER_PYTHON reaches it.
ShellResult run_shell(const std::string& command, const fs::path& folder);

}  // namespace warpschool::testing
