#include "teaching/authoring/release_files.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "course/state_file.h"
#include "support/digest.h"
#include "teaching/authoring/shipping.h"

namespace warpschool::authoring {
namespace {

constexpr int kReleaseSchema = 1;

ReleaseFiles read_list(const fs::path& file) {
  ReleaseFiles files;
  course::read_irreplaceable_file(
      file, kReleaseSchema, [&](const nlohmann::json& json) { json.at("files").get_to(files); });
  // An update removes files that the list names, and none may lie outside the course.
  std::erase_if(files, [](const auto& entry) {
    const fs::path path = fs::path(entry.first).lexically_normal();
    return path.empty() || path.is_absolute() || *path.begin() == "..";
  });
  return files;
}

}  // namespace

std::string digest_of_file(const fs::path& file) {
  constexpr size_t kDigits = 16;
  if (!fs::exists(fs::symlink_status(file))) return "";
  return fs::is_regular_file(file) ? support::digest(support::read_file(file)).substr(0, kDigits)
                                   : "no file";
}

ReleaseFiles release_files_in(const fs::path& folder) {
  ReleaseFiles files;
  for (const std::string& path : files_under(folder)) {
    if (!path.starts_with("exercises/") && path != kReleaseFile)
      files[path] = digest_of_file(folder / path);
  }
  return files;
}

std::optional<ReleaseFiles> load_release_files(const fs::path& course) {
  if (fs::exists(course / kReleaseFile)) return read_list(course / kReleaseFile);
  // A checkout, or a clone of a published branch, is updated by git.
  if (fs::exists(course / "grader/CMakeLists.txt") || fs::exists(course / kEditionFile))
    return std::nullopt;
  ReleaseFiles files = read_list(support::installed_path("share/warpschool/releases/1.json"));
  const bool is_from_it = std::ranges::any_of(files, [&](const auto& entry) {
    return entry.first != ".gitignore" && digest_of_file(course / entry.first) == entry.second;
  });
  return is_from_it ? std::optional(std::move(files)) : std::nullopt;
}

void save_release_files(const fs::path& course, const ReleaseFiles& files) {
  course::write_state_file(course / kReleaseFile, kReleaseSchema, {{"files", files}});
}

}  // namespace warpschool::authoring
