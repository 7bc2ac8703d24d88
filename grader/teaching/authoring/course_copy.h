#pragma once

#include <array>
#include <optional>
#include <vector>

#include "support/files.h"
#include "teaching/authoring/course_update.h"

namespace warpschool::authoring {

// What ./grade needs beside it to build the grader.
inline constexpr std::array kGraderSources{
    "CMakeLists.txt", "CMakePresets.json", "environment.yml", "LICENSE", "grader", "bench"};

// The course that an installed grader carries, with the grader's sources. A build tree has none.
fs::path installed_course();

// The first of the folders that has ./grade and the grader's sources.
std::optional<fs::path> first_checkout(const std::vector<fs::path>& places);

// Lays out the course of `source` in `target`, with fresh exercises and a ./grade that works in any
// clone. Overwrites nothing: throws a UsageError if `target` holds a course already.
void copy_course(const fs::path& source, const fs::path& target);

// Brings a course that was laid out so up to the one of `source`.
CourseUpdate update_from(const fs::path& source, const fs::path& target);

}  // namespace warpschool::authoring
