#include "testing/python.h"

#include "support/errors.h"
#include "testing/paths.h"

namespace warpschool::testing {

std::optional<toolchain::Python> find_python(toolchain::Packages needed) {
  try {
    return toolchain::find_python(shared_cache_dir(), needed);
  } catch (const support::ToolError&) {
    return std::nullopt;
  }
}

}  // namespace warpschool::testing
