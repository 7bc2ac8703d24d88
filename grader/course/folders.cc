#include "course/folders.h"

#include <fmt/format.h>

#include <cstdlib>

#include "course/lesson.h"
#include "support/errors.h"

namespace warpschool::course {
namespace {

std::optional<fs::path> folder_setting(const char* variable) {
  const char* const value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return fs::absolute(value);
}

}  // namespace

fs::path course_root(const fs::path& folder) {
  fs::path root = fs::weakly_canonical(fs::absolute(folder));
  if (!fs::is_directory(root / "lessons")) {
    throw support::UsageError(
        fmt::format("{} is not a course: it has no lessons folder", folder.string()));
  }
  return root;
}

fs::path locate_course(const std::optional<std::string>& named) {
  if (named) return course_root(*named);
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (!lessons_in(folder).empty()) return course_root(folder);
    if (folder == folder.root_path()) break;
  }
  if (const auto fallback = folder_setting("GRADER_COURSE_DIR")) return course_root(*fallback);
  throw support::UsageError(
      "there is no course in or above this folder.\n"
      "Change to one, name one with --course DIR, or make one with `grader init DIR`.");
}

std::vector<std::string> lessons_in(const fs::path& root) {
  std::vector<std::string> ids;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "lessons", ignored)) {
    const LessonPaths paths{root, entry.path().filename().string()};
    if (fs::exists(paths.definition(), ignored)) ids.push_back(paths.id);
  }
  return ids;
}

fs::path state_dir_of(const fs::path& root) {
  return folder_setting("GRADER_STATE_DIR").value_or(root / ".grader");
}

fs::path cache_dir_of(const fs::path& root) {
  return folder_setting("GRADER_CACHE_DIR").value_or(state_dir_of(root) / "cache");
}

}  // namespace warpschool::course
