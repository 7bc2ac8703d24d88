#include "course/course.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "course/folders.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

std::optional<int64_t> number_of(const std::string& id) {
  return support::parse_integer(id.substr(0, id.find('-')));
}

std::string short_name(const std::string& id) { return id.substr(id.find('-') + 1); }

}  // namespace

Course::Course(const fs::path& root) : root_(course_root(root)), lesson_ids_(lessons_in(root_)) {
  for (const std::string& id : lesson_ids_) {
    if (std::optional<std::string> before = lesson_before_lab({root_, id})) labs_[id] = *before;
  }
  // A lab keeps its place by the number of its lesson, even in an edition without that lesson.
  std::ranges::sort(lesson_ids_, {}, [&](const std::string& id) {
    const std::string& lesson = is_lab(id) ? labs_.at(id) : id;
    return std::tuple(lesson.empty(), number_of(lesson), lesson, is_lab(id), id);
  });
}

std::vector<std::string> Course::required_ids() const {
  std::vector<std::string> ids = lesson_ids_;
  if (labs_.size() < ids.size())
    std::erase_if(ids, [&](const std::string& id) { return is_lab(id); });
  return ids;
}

std::vector<std::string> Course::labs_after(const std::string& id) const {
  const auto first = std::ranges::find(lesson_ids_, resolve(id)) + 1;
  return {first, std::find_if_not(first, lesson_ids_.end(),
                                  [&](const std::string& other) { return is_lab(other); })};
}

Course Course::locate(const std::optional<std::string>& named) {
  return Course(locate_course(named));
}

const std::string& resolve_lesson(const std::vector<std::string>& ids, const std::string& name) {
  const std::string wanted = support::lowercase(support::fold_to_ascii(name));
  const std::optional<int64_t> number = support::parse_integer(wanted);
  const std::vector<std::string> folders = support::split(name, '/');
  std::vector<const std::string*> matches;
  std::vector<std::string> spellings;
  for (const std::string& id : ids) {
    if (std::ranges::count(folders, id) > 0 || wanted == support::lowercase(id)) return id;
    if (wanted == support::lowercase(short_name(id)) || (number && number == number_of(id))) {
      matches.push_back(&id);
    }
    spellings.insert(spellings.end(), {id, short_name(id)});
  }
  // A lab may have a lesson's name, and then goes by its whole id.
  const auto is_lab = [](const std::string* id) { return id->starts_with(kLabPrefix); };
  if (!std::ranges::all_of(matches, is_lab)) std::erase_if(matches, is_lab);
  if (matches.size() == 1) return *matches.front();
  if (matches.size() > 1) {
    throw support::UsageError(
        fmt::format("`{}` could be {} or {}", name, *matches[0], *matches[1]));
  }
  if (ids.empty()) throw support::UsageError("this course has no lessons yet");
  const auto nearest = std::ranges::find(spellings, support::nearest(wanted, spellings));
  const std::string& meant =
      number ? *std::ranges::min_element(
                   ids, {},
                   [&](const std::string& id) {
                     return std::abs(static_cast<double>(number_of(id).value_or(0)) -
                                     static_cast<double>(*number));
                   })
             : ids[static_cast<size_t>(nearest - spellings.begin()) / 2];
  throw support::UsageError(fmt::format("there is no lesson `{}`. Did you mean {}?", name, meant));
}

Course Course::in(results::Language language) const {
  Course course = *this;
  course.language_ = language;
  return course;
}

LessonPaths Course::paths(const std::string& name) const {
  const LessonPaths wanted{root_, resolve(name), language_};
  return has_exercise(wanted) ? wanted : LessonPaths{root_, wanted.id};
}

std::vector<LessonPaths> Course::exercises(const std::string& name) const {
  std::vector<LessonPaths> all;
  for (const results::Language language : results::kLanguages) {
    LessonPaths paths{root_, resolve(name), language};
    if (has_exercise(paths)) all.push_back(std::move(paths));
  }
  return all;
}

fs::path Course::state_dir() const { return state_dir_of(root_); }

fs::path Course::cache_dir() const { return cache_dir_of(root_); }

std::string shown_path(const fs::path& path) {
  const fs::path relative =
      fs::absolute(path).lexically_normal().lexically_relative(fs::current_path());
  return (relative.empty() || *relative.begin() == ".." ? path : relative).string();
}

}  // namespace warpschool::course
