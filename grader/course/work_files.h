#pragma once

#include <optional>
#include <string>

#include "course/course.h"

// Reading and writing the two files of an exercise.
namespace warpschool::course {

inline constexpr size_t kMostKernelBytes = size_t{128} << 10;
// More than a kernel or an answers file can take up in any encoding.
inline constexpr size_t kMostWorkBytes = size_t{1} << 20;

// Nothing if the file is absent. Of one with more than kMostWorkBytes, only one byte more is read:
// enough for whatever reads those bytes to refuse them.
std::optional<std::string> read_work(const fs::path& path);

// Replaces a file in one step. Its draft is in the state folder, so a kill leaves nothing beside
// it.
void save_work(const Course& course, const fs::path& path, std::string_view bytes);

// A kernel's text, whichever editor saved it. One that is too long stays too long.
std::string decode_kernel(const std::string& bytes);

}  // namespace warpschool::course
