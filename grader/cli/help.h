#pragma once

#include "cli/command.h"

namespace warpschool::cli {

std::string overview_help();
std::string command_help(const Command& command);

}  // namespace warpschool::cli
