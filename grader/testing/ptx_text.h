#pragma once

#include <string>

#include "support/text.h"

namespace warpschool::testing {

// Two compiles of one source differ in the random folder that their `.file` lines name.
inline std::string without_scratch_paths(const std::string& ptx) {
  const std::string prefix = "/warpschool-";
  const size_t at = ptx.rfind(prefix);
  if (at == std::string::npos) return ptx;
  return support::replace_all(ptx, ptx.substr(at, prefix.size() + 6), "");
}

}  // namespace warpschool::testing
