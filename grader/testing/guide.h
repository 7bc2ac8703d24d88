#pragma once

#include <string>

#include "support/text.h"

namespace warpschool::testing {

// The ```sh blocks of a page of the docs, as one script.
inline std::string shell_blocks_of(const std::string& page) {
  std::string script;
  bool in_block = false;
  for (const std::string& line : support::split_lines(page)) {
    if (line.starts_with("```")) {
      in_block = line == "```sh";
    } else if (in_block) {
      script += line + "\n";
    }
  }
  return script;
}

}  // namespace warpschool::testing
