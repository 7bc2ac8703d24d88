#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/listing.h"
#include "simulator/ptx/module.h"

namespace warpschool::tools {

// For a load or store of data, with a count of one. Parameters are not data.
std::optional<results::AccessCount> access_of(const ptx::Instruction& instruction);

// What an instruction does, in a few plain words. Empty for one that needs no explaining.
std::string ptx_note(const ptx::Instruction& instruction);
std::string sass_note(std::string_view instruction);

}  // namespace warpschool::tools
