#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "support/files.h"

// Versioned JSON files in the state folder, which neither a kill, a full disk nor a second grader
// can harm.
namespace warpschool::course {

using StateReader = std::function<void(const nlohmann::json&)>;

// Gives `read` the file's object, unless the file is absent. A file that is not JSON, or that
// makes `read` throw, is set aside with a message. One of a later schema is a ToolError.
void read_state_file(const fs::path& path, int schema, const StateReader& read);

// For what cannot be made again, such as an instructor's marks: a damaged file stays as it is, and
// is a ToolError that gives the cause.
void read_irreplaceable_file(const fs::path& path, int schema, const StateReader& read);

void write_state_file(const fs::path& path, int schema, nlohmann::json object);

// Reads as above, then writes back what `change` makes of the object, all under a lock.
void update_state_file(const fs::path& path, int schema, const StateReader& read,
                       const std::function<void(nlohmann::json&)>& change);

}  // namespace warpschool::course
