#pragma once

#include <string>

#include "support/text.h"

namespace warpschool::testing {

// Two compiles of one source differ in the random folder that their `.file` lines name, and that
// the debug information of a -G build spells out in bytes.
inline std::string without_scratch_paths(std::string ptx) {
  ptx.resize(std::min(ptx.find("\t.section\t.debug_info"), ptx.size()));
  const std::string prefix = "/warpschool-";
  const size_t at = ptx.rfind(prefix);
  if (at == std::string::npos) return ptx;
  return support::replace_all(ptx, ptx.substr(at, prefix.size() + 6), "");
}

}  // namespace warpschool::testing
