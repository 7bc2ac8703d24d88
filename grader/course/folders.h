#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

// Where a course and its state are, which takes no reading of its lessons. See Course.
namespace warpschool::course {

// These two throw a UsageError if there is no course.
fs::path course_root(const fs::path& folder);
fs::path locate_course(const std::optional<std::string>& named);

// Their ids, in no order.
std::vector<std::string> lessons_in(const fs::path& root);

fs::path state_dir_of(const fs::path& root);
fs::path cache_dir_of(const fs::path& root);

}  // namespace warpschool::course
