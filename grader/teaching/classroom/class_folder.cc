#include "teaching/classroom/class_folder.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "course/course.h"
#include "course/state_file.h"
#include "report/json.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::classroom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, kernel, answers, runs, problem, missing, late, job)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, key, name, lms_id, id, id_is_doubled, notes, work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, lesson, title, max_score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClassRecord, seed, backend, speed_weight, columns, students,
                                   notes)

namespace {

constexpr int kSchema = 1;

}  // namespace

uint64_t secret_seed() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>(2, uint64_t{1} << 48)(source);
}

const Column& ClassRecord::column_named(const std::string& lesson) const {
  std::vector<std::string> ids;
  std::ranges::transform(columns, std::back_inserter(ids), &Column::lesson);
  return *std::ranges::find(columns, course::resolve_lesson(ids, lesson), &Column::lesson);
}

const Student& ClassRecord::student_named(const std::string& name) const {
  std::vector<const Student*> matches;
  std::vector<std::string> keys;
  for (const Student& student : students) {
    if (student.key == name) return student;
    if (!name.empty() && (student.id == name || student.lms_id == name || student.name == name))
      matches.push_back(&student);
    keys.push_back(student.key);
  }
  if (matches.size() == 1) return *matches.front();
  throw support::UsageError(support::printable(
      matches.empty()
          ? fmt::format("there is no student `{}`. Did you mean `{}`?", name,
                        support::nearest(name, keys))
          : fmt::format("`{}` could be `{}` or `{}`", name, matches[0]->key, matches[1]->key)));
}

fs::path results_folder(const fs::path& source, const std::optional<std::string>& named) {
  if (!named) {
    return source.parent_path() /
           ((fs::is_directory(source) ? source.filename() : source.stem()).string() + "-graded");
  }
  const fs::path inside = fs::weakly_canonical(fs::absolute(*named)).lexically_relative(source);
  if (*inside.begin() != "..")
    throw support::UsageError("--output must lie outside the folder of submissions");
  return *named;
}

ClassFolder ClassFolder::create(const fs::path& root) {
  ClassFolder folder(root);
  if (fs::exists(folder.data_dir() / "lock")) return folder;
  if (fs::exists(root) && (!fs::is_directory(root) || !fs::is_empty(root))) {
    throw support::UsageError(fmt::format(
        "{} holds other files; give --output a new folder, or one that `class grade` made",
        root.string()));
  }
  support::write_file(folder.data_dir() / "lock", "");
  fs::permissions(root, fs::perms::owner_all);
  support::write_file(root / ".gitignore", "*\n");
  return folder;
}

ClassFolder ClassFolder::open(const fs::path& root) {
  ClassFolder folder(root);
  if (!fs::exists(folder.record_file())) {
    throw support::UsageError(fmt::format(
        "{} holds no graded class; name the folder that `class grade` wrote", root.string()));
  }
  return folder;
}

fs::path ClassFolder::cache_dir() const {
  const char* const named = std::getenv("GRADER_CACHE_DIR");
  return named != nullptr && *named != '\0' ? fs::absolute(named) : data_dir() / "cache";
}

ClassRecord ClassFolder::load() const {
  ClassRecord record{secret_seed()};
  course::read_state_file(record_file(), kSchema,
                          [&](const nlohmann::json& json) { record = json.get<ClassRecord>(); });
  return record;
}

void ClassFolder::save(const ClassRecord& record) const {
  course::write_state_file(record_file(), kSchema, record);
}

std::optional<results::Scorecard> ClassFolder::result(const std::string& job) const {
  const std::optional<std::string> text = support::read_file_if_present(result_file(job));
  try {
    return text ? std::optional(results::scorecard_from_json(*text)) : std::nullopt;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // It is graded again.
  }
}

void ClassFolder::save_result(const std::string& job, const results::Scorecard& card) const {
  support::write_file_atomically(result_file(job), report::scorecard_to_json(card));
}

}  // namespace warpschool::classroom
