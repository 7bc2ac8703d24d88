#include "teaching/authoring/edition.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/hidden_cases.h"
#include "course/starters.h"
#include "course/toml.h"
#include "support/text.h"
#include "teaching/authoring/shipping.h"

namespace warpschool::authoring {
namespace {

constexpr int kFormat = 1;

std::string toml_list(const std::set<std::string>& ids) {
  std::vector<std::string> quoted;
  std::ranges::transform(ids, std::back_inserter(quoted), course::toml_string);
  return "[" + support::join(quoted, ", ") + "]";
}

bool lies_in(const fs::path& path, const std::vector<fs::path>& folders) {
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
  });
}

// "[text](target)" becomes "text" where the target has gone.
std::string without_links(std::string text, const fs::path& from, const fs::path& root,
                          const std::vector<fs::path>& gone) {
  for (size_t middle = 0; (middle = text.find("](", middle)) != std::string::npos; ++middle) {
    const size_t open = text.rfind('[', middle);
    const size_t close = text.find(')', middle);
    if (open == std::string::npos || close == std::string::npos) continue;
    const fs::path target = text.substr(middle + 2, text.find_first_of(")# ", middle) - middle - 2);
    const fs::path place = (target.is_absolute() ? root : from) / target.relative_path();
    if (!lies_in(place.lexically_normal(), gone) || fs::exists(place)) continue;
    text.erase(middle, close + 1 - middle).erase(open, 1);
    middle = open;
  }
  return text;
}

void unlink_pages(const fs::path& root, const std::vector<fs::path>& gone) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file() || entry.path().extension() != ".md") continue;
    const std::string text = support::read_file(entry.path());
    const std::string unlinked = without_links(text, entry.path().parent_path(), root, gone);
    if (unlinked != text) support::write_file(entry.path(), unlinked);
  }
}

// A submodule is an empty folder here, and would otherwise be published.
void remove_empty_folders(const fs::path& folder, std::vector<fs::path>& gone) {
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (!fs::is_directory(entry)) continue;
    remove_empty_folders(entry, gone);
    if (fs::is_empty(entry)) fs::remove(gone.emplace_back(entry));
  }
}

}  // namespace

bool Edition::has_keys(const std::string& id) const {
  return has_lesson(id) && (!withhold_keys || revealed.contains(id));
}

bool Edition::has_solution(const std::string& id) const {
  return has_keys(id) && (!withhold_solutions || revealed.contains(id));
}

void Edition::add(const Edition& more) {
  every_lesson = every_lesson || more.every_lesson;
  withhold_solutions = withhold_solutions || more.withhold_solutions;
  withhold_keys = withhold_keys || more.withhold_keys;
  lessons.insert(more.lessons.begin(), more.lessons.end());
  revealed.insert(more.revealed.begin(), more.revealed.end());
  included.insert(more.included.begin(), more.included.end());
}

Edition Edition::parse(const std::string& text, const std::string& file) {
  const course::TomlNode table = course::parse_toml(text, file);
  table.require_format(kFormat);
  const std::vector<std::string> named = table.strings_at("lessons");
  const std::vector<std::string> opened = table.strings_at("revealed");
  const std::vector<std::string> patterns = table.strings_at("included");
  return {table.boolean_or("every_lesson", false),
          {named.begin(), named.end()},
          table.boolean_or("withhold_solutions", false),
          table.boolean_or("withhold_keys", false),
          {opened.begin(), opened.end()},
          {patterns.begin(), patterns.end()}};
}

std::string Edition::to_toml() const {
  return fmt::format(
      "# What this edition of the course holds. `publish` writes it.\nformat = {}\n"
      "every_lesson = {}\nlessons = {}\nwithhold_solutions = {}\nwithhold_keys = {}\n"
      "revealed = {}\nincluded = {}\n",
      kFormat, every_lesson, toml_list(lessons), withhold_solutions, withhold_keys,
      toml_list(revealed), toml_list(included));
}

std::set<std::string> cut_to_edition(const course::Course& copy, const Edition& edition) {
  const TunedKernels tuned(copy, edition);
  const fs::path& root = copy.root();
  std::vector<fs::path> gone = {root / "solutions"};
  std::vector<fs::path> kept;
  fs::remove_all(root / "exercises");
  for (const std::string& id : copy.lesson_ids()) {
    const course::LessonPaths paths{root, id};
    if (!edition.has_lesson(id)) {
      fs::remove_all(paths.lesson_dir());
      gone.insert(gone.end(), {paths.lesson_dir(), paths.exercise_dir()});
      continue;
    }
    course::regenerate_exercises(copy, id);
    if (edition.has_solution(id)) {
      kept.push_back(paths.solution_dir());
    } else if (!edition.has_keys(id)) {
      fs::remove(paths.published_keys());
    } else if (fs::exists(paths.keys())) {
      fs::rename(paths.keys(), paths.published_keys());
    }
  }
  // Whatever else lies there, such as the draft of an exam, stays private.
  for (const fs::path& entry :
       std::vector<fs::path>(fs::directory_iterator(root / "solutions"), {})) {
    if (!lies_in(entry, kept)) fs::remove_all(entry);
  }
  // Before anything can ask for them, by a link or with --include.
  for (const std::string& path : files_under(root)) {
    if (course::is_hidden_file(path)) fs::remove(root / path);
  }
  const Paths needed = needed_files(root, edition, tuned);
  Paths left_out;
  for (const std::string& path : files_under(root)) {
    if (needed.contains(path)) continue;
    fs::remove(gone.emplace_back(root / path));
    if (!tuned.holds_back(path)) left_out.insert(path);
  }
  remove_empty_folders(root, gone);
  support::write_file(root / kEditionFile, edition.to_toml());
  unlink_pages(root, gone);
  return left_out;
}

void remove_solutions(const course::Course& copy, const Edition& edition) {
  for (const std::string& id : copy.lesson_ids()) {
    const course::LessonPaths paths{copy.root(), id};
    if (edition.has_keys(id) && fs::exists(paths.keys()))
      fs::rename(paths.keys(), paths.published_keys());
  }
  fs::remove_all(copy.root() / "solutions");
  unlink_pages(copy.root(), {copy.root() / "solutions"});
}

}  // namespace warpschool::authoring
