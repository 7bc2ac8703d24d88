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

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, kernel, answers, runs, problem, missing, late, job,
                                   seconds_late, extended, twins, triton_kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Student, key, name, lms_id, id, id_is_doubled, notes, work, lms,
                                   group, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Column, lesson, title, max_score)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KeptSheet, name, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClassRecord, seed, backend, speed_weight, columns, students,
                                   notes, absent, due, late_penalty, name_encoding, roster, dates,
                                   groups, compared, language)

namespace {

using Json = nlohmann::json;

constexpr int kSchema = 3;

void add_absent_fields(Json& object, Json defaults) {
  defaults.update(object);
  object = std::move(defaults);
}

// Each schema only adds fields.
ClassRecord record_in(Json json) {
  if (json.at("schema") < kSchema) {
    for (Json& student : json.at("students")) {
      for (Json& work : student.at("work")) add_absent_fields(work, Work());
      add_absent_fields(student, Student());
    }
    add_absent_fields(json, ClassRecord());
  }
  return json.get<ClassRecord>();
}

}  // namespace

uint64_t secret_seed() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>(2, uint64_t{1} << 48)(source);
}

bool ClassRecord::has_triton_work() const {
  return std::ranges::any_of(students, [](const Student& student) {
    return std::ranges::any_of(student.work,
                               [](const auto& each) { return !each.second.triton_kernel.empty(); });
  });
}

const Column& ClassRecord::column_named(const std::string& lesson) const {
  std::vector<std::string> ids;
  std::ranges::transform(columns, std::back_inserter(ids), &Column::lesson);
  try {
    return *std::ranges::find(columns, course::resolve_lesson(ids, lesson), &Column::lesson);
  } catch (const support::UsageError&) {
    // The course may well have that lesson.
    throw support::UsageError(fmt::format("`{}` does not name one of this class's lessons: {}",
                                          lesson, support::join(ids, ", ")));
  }
}

std::vector<const Student*> ClassRecord::students_named(const std::string& name) const {
  std::vector<const Student*> matches;
  std::vector<const Student*> as_member;
  const std::string wanted = support::lowercase(name);
  const auto is_it = [&](const std::string& other) {
    return !name.empty() && other.size() == name.size() && support::lowercase(other) == wanted;
  };
  for (const Student& student : students) {
    // A sheet shows the key without its control characters.
    if (student.key == name ||
        (name.find('?') != std::string::npos && support::printable(student.key) == name))
      return {&student};
    if (is_it(student.key) || is_it(student.id) || is_it(student.lms_id) || is_it(student.name)) {
      matches.push_back(&student);
    } else if (std::ranges::any_of(student.members, is_it)) {
      as_member.push_back(&student);
    }
  }
  // A member's own work comes before the rest of the group's.
  std::erase_if(as_member, [&](const Student* other) {
    return std::ranges::count(matches, other->group, &Student::group) > 0;
  });
  matches.insert(matches.end(), as_member.begin(), as_member.end());
  return matches;
}

std::vector<std::string> ClassRecord::file_names() const {
  constexpr size_t kMostBytes = 200;
  std::vector<std::string> names;
  std::set<std::string> taken = {"", ".", ".."};
  for (const Student& student : students) {
    const std::string stem =
        support::replace_all(support::printable(student.key.substr(0, kMostBytes)), "\n", " ");
    std::string& name = names.emplace_back(stem);
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}.{}", stem, copy);
  }
  return names;
}

const Student& ClassRecord::student_named(const std::string& name) const {
  const std::vector<const Student*> matches = students_named(name);
  if (matches.size() == 1) return *matches.front();
  std::vector<std::string> keys;
  std::ranges::transform(students, std::back_inserter(keys), &Student::key);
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
  course::read_irreplaceable_file(record_file(), kSchema,
                                  [&](const Json& json) { record = record_in(json); });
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
