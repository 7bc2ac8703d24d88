#pragma once

#include <map>
#include <optional>
#include <string>

#include "support/files.h"

// What `init` laid out in a course, so that a later release can tell its own files from the
// instructor's.
namespace warpschool::authoring {

inline constexpr const char* kReleaseFile = ".release.json";

// A short digest of each file, by its path from the course's root.
using ReleaseFiles = std::map<std::string, std::string>;

// Empty if there is no such file.
std::string digest_of_file(const fs::path& file);

// All that lies in a folder just laid out, but the exercises, which are made from the lessons.
ReleaseFiles release_files_in(const fs::path& folder);

// The first release kept no such record, so the grader carries its list. Nothing for a course that
// `init` did not make.
std::optional<ReleaseFiles> load_release_files(const fs::path& course);

void save_release_files(const fs::path& course, const ReleaseFiles& files);

}  // namespace warpschool::authoring
