#pragma once

namespace warpschool::support {

// The cores that this process may use.
unsigned usable_cores();

}  // namespace warpschool::support
