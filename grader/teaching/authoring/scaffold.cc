#include "teaching/authoring/scaffold.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "course/starters.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::authoring {
namespace {

using support::UsageError;

constexpr size_t kLongestName = 60;

struct LessonName {
  std::optional<int64_t> number;
  std::string words;
};

LessonName split_name(const std::string& id) {
  const size_t dash = id.find('-');
  const std::optional<int64_t> number = support::parse_integer(id.substr(0, dash));
  if (!number) return {std::nullopt, id};
  return {number, dash == std::string::npos ? "" : id.substr(dash + 1)};
}

bool is_plain_word(const std::string& word) {
  return !word.empty() &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
}

LessonName checked_name(const std::string& typed) {
  LessonName name = split_name(typed);
  if (typed.size() > kLongestName || support::parse_integer(name.words) ||
      !std::ranges::all_of(support::split(name.words, '-'), is_plain_word)) {
    throw UsageError(fmt::format(
        "`{}` cannot name a lesson. Use up to {} small letters, digits and dashes: prefix-sum",
        typed, kLongestName));
  }
  return name;
}

// A folder that is left in any of the three places still holds its name and number.
std::string free_id(const fs::path& root, const LessonName& name) {
  int64_t highest = 0;
  std::error_code absent;
  for (const char* part : {"lessons", "solutions", "exercises"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(root / part, absent)) {
      const LessonName taken = split_name(entry.path().filename().string());
      if (!taken.number) continue;
      if (taken.words == name.words || taken.number == name.number) {
        throw UsageError(fmt::format("{} already has that {}", entry.path().string(),
                                     taken.words == name.words ? "name" : "number"));
      }
      highest = std::max(highest, *taken.number);
    }
  }
  return fmt::format("{:02}-{}", name.number.value_or(highest + 1), name.words);
}

std::string title_of(const std::string& words) {
  std::string title = support::replace_all(words, "-", " ");
  title[0] = static_cast<char>(std::toupper(title[0]));
  return title;
}

void write_templates(const fs::path& templates, const course::LessonPaths& paths,
                     const std::string& title) {
  for (const char* part : {"lessons", "solutions"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(templates / part)) {
      const std::string text =
          support::replace_all(support::read_file(entry.path()), "@ID@", paths.id);
      support::write_file(paths.root / part / paths.id / entry.path().stem(),
                          support::replace_all(text, "@TITLE@", title));
    }
  }
}

course::LessonPaths scaffold(const fs::path& root, const std::string& id, const std::string& words,
                             const fs::path& templates) {
  if (fs::exists(root) && !fs::is_directory(root))
    throw UsageError(root.string() + " is a file, not a folder");
  course::LessonPaths paths{fs::absolute(root), id};

  // A full disk must not leave half a lesson, which would break every command.
  const support::ScratchFolder scratch(paths.root);
  const course::LessonPaths draft{scratch.path(), paths.id};
  write_templates(support::installed_path(templates), draft, title_of(words));
  course::regenerate_exercise(course::load_lesson(draft));
  if (!fs::exists(root / "lessons") && !fs::exists(root / ".gitignore"))
    support::write_file(root / ".gitignore", "/.grader/\n");
  for (const char* part : {"solutions", "exercises", "lessons"}) {
    fs::create_directories(root / part);
    fs::rename(draft.root / part / paths.id, root / part / paths.id);
  }
  return paths;
}

}  // namespace

course::LessonPaths scaffold_lesson(const fs::path& root, const std::string& name) {
  const LessonName checked = checked_name(name);
  return scaffold(root, free_id(root, checked), checked.words, "share/warpschool/templates");
}

course::LessonPaths scaffold_lab(const fs::path& root, const std::string& name) {
  const std::string words =
      name.substr(name.starts_with(course::kLabPrefix) ? course::kLabPrefix.size() : 0);
  if (words.size() > kLongestName ||
      !std::ranges::all_of(support::split(words, '-'), is_plain_word)) {
    throw UsageError(fmt::format(
        "`{}` cannot name a lab. Use up to {} small letters, digits and dashes: prefix-sum", name,
        kLongestName));
  }
  const std::string id = std::string(course::kLabPrefix) + words;
  for (const char* part : {"lessons", "solutions", "exercises"}) {
    if (std::error_code absent; fs::exists(root / part / id, absent))
      throw UsageError(fmt::format("{} already has that name", (root / part / id).string()));
  }
  return scaffold(root, id, words, "share/warpschool/templates/lab");
}

}  // namespace warpschool::authoring
