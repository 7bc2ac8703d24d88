#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::sessions {

// What a program of binutils prints about `binary`; nothing if it is not installed. It is
// contained, because the file that it reads is the student's.
std::string run_binutil(const std::string& name, const std::vector<std::string>& arguments,
                        const fs::path& binary);

}  // namespace warpschool::sessions
