#include "teaching/classroom/intake.h"

#include <fmt/format.h>

#include <set>

#include <algorithm>
#include <utility>
#include "course/hidden_cases.h"
#include "course/keys.h"
#include "execution/sandbox/containment.h"
#include "execution/toolchain/toolkit.h"
#include "support/digest.h"
#include "support/errors.h"
#include "teaching/classroom/dates.h"
#include "teaching/classroom/groups.h"
#include "teaching/classroom/likeness.h"
#include "teaching/classroom/marks.h"
#include "teaching/classroom/picking.h"
#include "teaching/classroom/roster.h"

namespace warpschool::classroom {
namespace {

// All of a lesson that a mark depends on. Its text is no part of that.
std::string fingerprint(const course::LessonPaths& paths) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::path& folder : {paths.lesson_dir(), paths.solution_dir(), paths.include_dir()}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent)) {
      if (entry.is_regular_file() && entry.path().extension() != ".md") files.insert(entry.path());
    }
  }
  std::string digest;
  for (const fs::path& file : files)
    digest = support::digest_of({digest, file.filename().string(), support::read_file(file)});
  return digest;
}

void name_jobs(const Intake& intake, const ClassFolder& folder, ClassRecord& record) {
  const std::string tools = support::digest_of(
      {support::read_file("/proc/self/exe"), toolchain::find_toolkit(folder.cache_dir()).identity,
       std::to_string(record.seed), record.backend});
  const std::optional<toolchain::Python> python = python_for(folder, record);
  const std::string triton = python ? python->triton_version : "";
  for (const course::Lesson& lesson : intake.lessons) {
    const std::string rules = fingerprint(lesson.paths);
    for (Student& student : record.students) {
      Work& work = student.work.at(lesson.id());
      if (work.problem.empty())
        work.job =
            support::digest_of({tools, lesson.id(), rules, work.kernel, work.answers, work.runs,
                                work.triton_kernel, work.triton_kernel.empty() ? "" : triton});
    }
  }
}

void apply_sheets(const FileStore& store, ClassRecord& record) {
  const auto read = [&](const KeptSheet& kept) {
    return Sheet::parse(store.get(kept.digest), kept.name);
  };
  if (!record.groups.digest.empty()) apply_groups(record, read(record.groups), record.groups.name);
  record.absent.clear();
  if (!record.roster.digest.empty())
    record.absent = check_roster(record.students, read(record.roster));
  if (!record.dates.digest.empty()) {
    apply_dates(record, read(record.dates), record.dates.name);
  } else if (!record.due.empty()) {
    record.notes.emplace_back(
        "--due changes nothing without the submission times or extensions of --dates");
  }
  const auto needs_worksheet = [](const Student& student) { return student.lms == Lms::kMoodle; };
  if (!record.late_penalty.empty() && record.dates.digest.empty() && record.roster.digest.empty() &&
      std::ranges::any_of(record.students, needs_worksheet))
    record.notes.emplace_back(
        "a Moodle download does not say who is late; give its worksheet as --roster");
}

bool open_to_everyone(const fs::path& path) {
  if (!fs::exists(path)) return false;
  const fs::path real = fs::canonical(path);
  const auto allows = [](const fs::path& each, fs::perms what) {
    return (fs::status(each).permissions() & what) != fs::perms::none;
  };
  for (fs::path above = real.parent_path(); above != above.root_path();
       above = above.parent_path()) {
    if (!allows(above, fs::perms::others_exec)) return false;
  }
  return allows(real, fs::perms::others_read | fs::perms::others_exec);
}

}  // namespace

std::vector<course::Lesson> lessons_to_grade(const course::Course& course,
                                             std::vector<std::string> names,
                                             const ClassRecord& record) {
  if (names.empty())
    std::ranges::transform(record.columns, std::back_inserter(names), &Column::lesson);
  if (names.empty()) names = course.lesson_ids();
  std::vector<course::Lesson> lessons;
  for (const std::string& name : names) {
    const std::string& id = course.resolve(name);
    if (std::ranges::count(lessons, id, &course::Lesson::id) > 0) continue;
    if (!course::load_keys(lessons.emplace_back(course.lesson(id)))) {
      throw support::UsageError(fmt::format(
          "this edition has no answer keys for {}; grade from your own copy of the course", id));
    }
    course::require_hidden_cases(lessons.back());
  }
  return lessons;
}

void take_in(const course::Course& course, const Intake& intake, const ClassFolder& folder,
             ClassRecord& record) {
  const FileStore store = folder.store();
  Handins handins = sort_by_owner(collect_uploads(intake.source, store, record.name_encoding),
                                  !fs::is_directory(intake.source));
  if (handins.students.empty())
    throw support::UsageError(intake.source.string() + " holds no submission");
  const Picker picker(course, intake.lessons, store, results::language_named(record.language));
  record.notes = std::move(handins.notes);
  const std::vector<Student> before = std::exchange(record.students, {});
  for (Handin& handin : handins.students) record.students.push_back(picker.pick(std::move(handin)));
  read_student_ids(record.students, store);
  record.columns.clear();
  for (const course::Lesson& lesson : intake.lessons)
    record.columns.push_back({lesson.id(), lesson.title, lesson.max_score()});
  apply_sheets(store, record);
  for (const course::Lesson& lesson : intake.lessons) {
    // In a lesson of a few blanks, nearly all right answers are alike. A lab is a whole file.
    if (lesson.is_lab || record.compared.contains(lesson.id())) find_twins(record, store, lesson);
  }
  name_jobs(intake, folder, record);
  follow_renamed_students(folder, before, record.students);
}

std::optional<toolchain::Python> python_for(const ClassFolder& folder,
                                            const ClassRecord& record) try {
  if (!record.has_triton_work()) return std::nullopt;
  return toolchain::find_python(folder.cache_dir());
} catch (const support::ToolError&) {
  return std::nullopt;
}

void require_containment(const std::vector<fs::path>& secrets,
                         const std::vector<fs::path>& toolkit_folders) {
  const sandbox::Containment containment = sandbox::probe_containment();
  if (containment.level() == sandbox::Level::kFull) return;
  if (containment.level() == sandbox::Level::kNone) {
    throw support::ToolError(
        "this machine has no sandbox for submissions, so they could read the solutions, each other "
        "and your own files.\n"
        "`doctor` says what is missing. To grade anyway, add --allow-uncontained.");
  }
  if (sandbox::probe_containment(toolkit_folders).level() == sandbox::Level::kNone) {
    throw support::ToolError(
        "without Landlock, the compiler needs a user of its own, and other users cannot read the "
        "CUDA toolkit, its host compiler, or the Python that has Triton.\n"
        "Install them where everyone may read them, or add --allow-uncontained.");
  }
  for (const fs::path& secret : secrets) {
    if (!open_to_everyone(secret)) continue;
    throw support::ToolError(
        fmt::format("without Landlock, a submission can read every file that all users may read, "
                    "and that includes {0}.\n"
                    "Run `chmod o-rwx {0}`, or add --allow-uncontained.",
                    secret.string()));
  }
  sandbox::refuse_uncontained_children();
}

}  // namespace warpschool::classroom
