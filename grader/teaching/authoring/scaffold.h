#pragma once

#include <string>

#include "course/lesson.h"

namespace warpschool::authoring {

// Writes a small working lesson into the course at `root`, which need not exist yet. `name` is
// "saxpy", which gets the next number, or "20-saxpy". Throws a UsageError if it is unfit or taken.
course::LessonPaths scaffold_lesson(const fs::path& root, const std::string& name);

// Likewise a lab, whose id is "lab-NAME". `name` may start with that prefix too.
course::LessonPaths scaffold_lab(const fs::path& root, const std::string& name);

}  // namespace warpschool::authoring
