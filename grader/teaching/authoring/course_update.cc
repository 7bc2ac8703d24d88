#include "teaching/authoring/course_update.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

#include "course/course.h"
#include "course/starters.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/release_files.h"

namespace warpschool::authoring {
namespace {

// One file's digests: as `init` or the last update left it, as it is now, and in the release.
struct Versions {
  std::string path;
  std::string base;
  std::string mine;
  std::string newer;

  bool is_outdated() const { return newer != base && newer != mine; }
  bool is_edited() const { return mine != base && mine != newer; }
};

std::string definition_of(const std::string& id) { return "lessons/" + id + "/lesson.toml"; }

// The numbers of the grader's version in a course. Empty if it has no grader of its own.
std::vector<int> version_in(const fs::path& course) {
  const std::string text = support::read_file_if_present(course / "CMakeLists.txt").value_or("");
  constexpr std::string_view kOpening = "project(warpschool VERSION ";
  const size_t at = text.find(kOpening);
  std::vector<int> numbers;
  if (at == std::string::npos) return numbers;
  std::istringstream stream(text.substr(at + kOpening.size()));
  for (int number = 0; stream >> number; stream.ignore()) numbers.push_back(number);
  return numbers;
}

class Updater {
 public:
  Updater(const fs::path& release, const fs::path& target, ReleaseFiles base)
      : release_(release),
        target_(target),
        base_(std::move(base)),
        newer_(release_files_in(release)) {
    update_.newer_copies = course::Course(target).state_dir() / "newer";
  }

  CourseUpdate run() {
    fs::remove_all(update_.newer_copies);
    for (const auto& [name, files] : units()) update_unit(name, files);
    const course::Course course(target_);
    for (const std::string& id : taken_lessons_) course::regenerate_exercises(course, id);
    save_release_files(target_, record_);
    return update_;
  }

 private:
  // Empty for a file that is no lesson's.
  std::string lesson_of(const std::string& path) const {
    const std::vector<std::string> parts = support::split(path, '/');
    if (parts.size() < 3 || (parts[0] != "lessons" && parts[0] != "solutions")) return "";
    return base_.contains(definition_of(parts[1])) || newer_.contains(definition_of(parts[1]))
               ? parts[1]
               : "";
  }

  // A lesson's text stands alone, so that a corrected sentence holds nothing else back. The text of
  // a lesson that is new to the course does not, because the instructor may have one of that id.
  std::map<std::string, std::vector<Versions>> units() const {
    ReleaseFiles all = base_;
    all.insert(newer_.begin(), newer_.end());
    std::map<std::string, std::vector<Versions>> units;
    for (const auto& [path, digest] : all) {
      const std::string lesson = lesson_of(path);
      const bool alone =
          lesson.empty() || (path.ends_with(".md") && base_.contains(definition_of(lesson)));
      units[alone ? path : lesson].push_back({path, base_.contains(path) ? digest : "",
                                              digest_of_file(target_ / path),
                                              newer_.contains(path) ? newer_.at(path) : ""});
    }
    return units;
  }

  void update_unit(const std::string& name, const std::vector<Versions>& files) {
    const std::string lesson = lesson_of(files.front().path);
    const std::string definition = definition_of(lesson);
    const bool was_deleted = base_.contains(definition) && !fs::exists(target_ / definition);
    if (!lesson.empty() && !newer_.contains(definition)) {
      if (!was_deleted) update_.retired.insert(lesson);
      return;
    }
    // The instructor's lessons may include it.
    if (name.starts_with("lessons/include/") && !newer_.contains(name)) {
      if (!files.front().mine.empty()) update_.retired.insert(name);
      return;
    }
    const bool outdated = !was_deleted && std::ranges::any_of(files, &Versions::is_outdated);
    const bool keeps = outdated && std::ranges::any_of(files, &Versions::is_edited);
    if (keeps) update_.kept.insert(name);
    if (outdated && !keeps) take(name, files);
    for (const Versions& file : files) {
      // What is kept stays behind the release, and is told of at each update.
      if (const std::string& digest = keeps ? file.base : file.newer; !digest.empty())
        record_[file.path] = digest;
      if (keeps && !file.newer.empty()) copy(file.path, update_.newer_copies);
    }
    if (name == lesson && !was_deleted &&
        !fs::exists(course::LessonPaths{target_, lesson}.exercise_dir()) && !keeps)
      taken_lessons_.insert(lesson);
  }

  void take(const std::string& name, const std::vector<Versions>& files) {
    const auto lacks = [&](std::string Versions::*version) {
      return std::ranges::all_of(files,
                                 [&](const Versions& file) { return (file.*version).empty(); });
    };
    (lacks(&Versions::mine)    ? update_.added
     : lacks(&Versions::newer) ? update_.removed
                               : update_.changed)
        .insert(name);
    if (newer_.contains(definition_of(name))) taken_lessons_.insert(name);
    for (const Versions& file : files) {
      if (file.newer.empty()) {
        fs::remove(target_ / file.path);
      } else if (file.is_outdated()) {
        copy(file.path, target_);
      }
    }
  }

  void copy(const std::string& path, const fs::path& folder) const {
    support::write_file_atomically(folder / path, support::read_file(release_ / path));
    fs::permissions(folder / path,
                    fs::status(release_ / path).permissions() & fs::perms::owner_exec,
                    fs::perm_options::add);
  }

  const fs::path& release_;
  const fs::path& target_;
  ReleaseFiles base_;
  ReleaseFiles newer_;
  ReleaseFiles record_;
  std::set<std::string> taken_lessons_;
  CourseUpdate update_;
};

}  // namespace

CourseUpdate update_course(const fs::path& release, const fs::path& target) {
  std::optional<ReleaseFiles> base = load_release_files(course::Course(target).root());
  if (!base) {
    throw support::UsageError(target.string() +
                              " was not made by `init`. Update a clone with `git pull`.");
  }
  if (const std::vector<int> offered = version_in(release), held = version_in(target);
      !offered.empty() && offered < held) {
    throw support::UsageError(
        fmt::format("{} has release {}, which is newer than this one, {}. Nothing was changed.",
                    target.string(), fmt::join(held, "."), fmt::join(offered, ".")));
  }
  return Updater(release, target, std::move(*base)).run();
}

}  // namespace warpschool::authoring
