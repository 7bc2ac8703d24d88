#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/class_output.h"
#include "cli/context.h"
#include "cli/names.h"
#include "execution/gpu/card.h"
#include "execution/toolchain/toolkit.h"
#include "report/progress_bar.h"
#include "support/cores.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/intake.h"
#include "teaching/classroom/late_policy.h"
#include "teaching/classroom/legacy_text.h"
#include "teaching/classroom/output.h"
#include "teaching/classroom/sheet.h"
#include "teaching/classroom/slurm.h"
#include "teaching/classroom/times.h"

namespace warpschool::cli {
namespace {

using classroom::ClassFolder;
using classroom::ClassRecord;
using support::UsageError;

constexpr size_t kNotesShown = 15;
constexpr size_t kStepsInALog = 10;

// These settings are remembered, and `none` forgets one.
std::optional<std::string> setting(const Arguments& arguments, const std::string& option) {
  const std::optional<std::string> value = arguments.value(option);
  return value == "none" ? std::optional<std::string>("") : value;
}

void apply_term_settings(const Arguments& arguments, const ClassFolder& folder,
                         ClassRecord& record) {
  record.due = setting(arguments, "due").value_or(record.due);
  if (!record.due.empty()) classroom::require_moment(record.due);
  record.late_penalty = setting(arguments, "late-penalty").value_or(record.late_penalty);
  const classroom::LatePolicy readable(record.late_penalty);
  const std::optional<std::string> encoding = setting(arguments, "encoding");
  record.name_encoding = encoding.value_or(record.name_encoding);
  if (!record.name_encoding.empty()) classroom::to_utf8("", record.name_encoding);
  for (const auto& [option, kept] : {std::pair{"roster", &record.roster},
                                     {"dates", &record.dates},
                                     {"groups", &record.groups}}) {
    const std::optional<std::string> file = setting(arguments, option);
    if (file == "") {
      *kept = {};
    } else if (file) {
      *kept = {fs::path(*file).filename(),
               folder.store().put(classroom::Sheet::load_text(*file, encoding.value_or("")))};
    } else if (!kept->digest.empty()) {
      fmt::print(stderr, "note: --{} is {}, as it was when you last gave it.\n", option,
                 kept->name);
    }
  }
}

void apply_settings(const Arguments& arguments, ClassRecord& record) {
  record.language = only_language_of(arguments).value_or(record.language);
  if (const auto seed = arguments.integer("seed")) {
    constexpr uint64_t kLeastSecretSeed = 1'000'000'000'000;
    record.seed = static_cast<uint64_t>(*seed);
    if (record.seed < kLeastSecretSeed) {
      fmt::print(stderr,
                 "note: this seed is so small that a student can find it from the seed in their "
                 "feedback. To keep it secret, use 15 random digits.\n");
    }
  }
  if (const auto backend = arguments.value("backend")) {
    if (backend_of(arguments) == grading::Backend::kAuto)
      throw UsageError(
          "--backend takes sim or gpu here, so that the whole class is graded in the same way");
    record.backend = *backend;
  }
  if (const auto text = arguments.value("speed-weight")) {
    record.speed_weight = classroom::number_in_cell(*text).value_or(-1);
    if (record.speed_weight < 0)
      throw UsageError(fmt::format("--speed-weight takes a number of points, not `{}`", *text));
  }
  if (record.speed_weight > 0 && record.backend != "gpu")
    throw UsageError("only a GPU measures speed: --speed-weight needs --backend gpu");
}

void require_fit_machine(const Arguments& arguments, const course::Course& course,
                         const ClassFolder& folder, const ClassRecord& record,
                         std::vector<fs::path> secrets) {
  secrets.insert(secrets.end(), {folder.root(), course.root() / "solutions"});
  if (!arguments.has("allow-uncontained")) {
    classroom::require_containment(secrets, toolchain::find_toolkit(folder.cache_dir()).folders);
    if (const auto python = classroom::python_for(folder, record))
      classroom::require_containment(secrets, python->folders);
  }
  if (record.backend == "gpu") gpu::require_card();
}

void grade_pending(const Arguments& arguments, const course::Course& course,
                   const ClassFolder& folder, const ClassRecord& record) {
  std::vector<classroom::Job> jobs = classroom::jobs_of(record);
  const size_t distinct = jobs.size();
  classroom::drop_finished(jobs, folder);
  fmt::print(stderr, "{}: {} to grade, {} unchanged.\n",
             support::counted(record.students.size(), "submission"), jobs.size(),
             distinct - jobs.size());
  if (jobs.empty()) return;

  const report::ProgressBar bar;
  size_t logged = 0;
  const auto progress = [&](size_t done) {
    bar.show(done, jobs.size(), "grading");
    if (::isatty(STDERR_FILENO) != 0 || done * kStepsInALog / jobs.size() == logged) return;
    logged = done * kStepsInALog / jobs.size();
    fmt::print(stderr, "graded {} of {}\n", done, jobs.size());
  };
  std::optional<size_t> parallel;
  if (const auto count = arguments.integer("jobs", 1)) parallel = static_cast<size_t>(*count);
  if (!arguments.has("slurm"))
    return classroom::run_jobs(course, folder, record, jobs,
                               parallel.value_or(support::usable_cores()), progress);
  const classroom::SlurmOptions options{parallel, arguments.values("sbatch-flag"),
                                        record.backend == "gpu",
                                        arguments.has("allow-uncontained")};
  const auto tell = [](const std::string& news) {
    fmt::print(stderr, "{}{}", ::isatty(STDERR_FILENO) != 0 ? "\r" : "", report::wrap(news));
  };
  classroom::run_on_slurm(course, folder, jobs, options, {progress, tell});
}

ExitCode print_summary(const results::ClassSummary& summary, const ClassFolder& folder) {
  bool all_graded = true;
  for (const results::LessonSummary& lesson : summary.lessons) {
    std::vector<std::string> counts;
    counts.reserve(lesson.statuses.size());
    for (const auto& [status, count] : lesson.statuses)
      counts.push_back(fmt::format("{} {}", count, status));
    fmt::print("{}",
               report::wrap(support::join(counts, ", "), fmt::format("{:<16} ", lesson.lesson)));
    all_graded = all_graded && !lesson.statuses.contains("not-graded");
  }
  print_class_notes("Waiting for you", summary.queue, kNotesShown);
  print_class_notes(kTwinsHeading, summary.twins, kNotesShown);
  print_class_notes("For your information", summary.notes, kNotesShown);
  const std::string root = course::shown_path(folder.root());
  fmt::print("\nIn {}: gradebook.csv, gradebook.json, overview.html and feedback/\n", root);
  if (!summary.queue.empty())
    fmt::print("To handle what is waiting: {} class mark {}\n", study::program_name(),
               support::shell_word(root));
  return all_graded ? ExitCode::kPassed : ExitCode::kNotGraded;
}

ExitCode grade(const Arguments& arguments) {
  if (arguments.words.size() != 1) throw UsageError("name one folder or archive of submissions");
  if (arguments.has("sbatch-flag") && !arguments.has("slurm"))
    throw UsageError("--sbatch-flag needs --slurm");
  if (!fs::exists(arguments.words[0]))
    throw UsageError("there is no file or folder " + arguments.words[0]);
  const course::Course course = course_of(arguments);
  const fs::path source = fs::canonical(arguments.words[0]);
  const ClassFolder folder =
      ClassFolder::create(classroom::results_folder(source, arguments.value("output")));
  const support::FileLock lock = folder.lock();

  ClassRecord record = folder.load();
  apply_settings(arguments, record);
  apply_term_settings(arguments, folder, record);
  const classroom::Intake intake{
      source, classroom::lessons_to_grade(course, names_in(arguments, "lessons"), record)};
  if (!arguments.has("slurm")) require_fit_machine(arguments, course, folder, record, {source});
  classroom::take_in(course, intake, folder, record);
  folder.save(record);
  if (record.has_triton_work()) {
    offer_triton(folder.cache_dir(), arguments);
    if (!arguments.has("slurm")) require_fit_machine(arguments, course, folder, record, {source});
  }
  grade_pending(arguments, course, folder, record);
  return print_summary(classroom::write_output(folder, record), folder);
}

ExitCode task(const Arguments& arguments) {
  const int64_t index = arguments.integer("index").value_or(-1);
  const int64_t count = arguments.integer("of", 1).value_or(0);
  if (arguments.words.size() != 1 || index < 0 || index >= count)
    throw UsageError("give the folder, --of N, and an --index below N");
  const course::Course course = course_of(arguments);
  const ClassFolder folder = ClassFolder::open(arguments.words[0]);
  const ClassRecord record = folder.load();
  require_fit_machine(arguments, course, folder, record, {});

  std::vector<classroom::Job> share =
      classroom::share_of(record, static_cast<size_t>(index), static_cast<size_t>(count));
  classroom::drop_finished(share, folder);
  classroom::run_jobs(course, folder, record, share, support::usable_cores(),
                      [](size_t /*done*/) {});
  fmt::print("Graded {}.\n", support::counted(share.size(), "file"));
  return ExitCode::kPassed;
}

const Option kAllowUncontained = {"allow-uncontained", "", "Grade even where there is no sandbox"};

const Registration kGrade({
    .name = "class grade",
    .audience = Audience::kInstructor,
    .words = "SUBMISSIONS",
    .summary = "Grade a folder or an LMS download of submissions",
    .options = {{"lessons", "A,B", "The lessons to grade, one column each"},
                {"output", "DIR", "Where the results go (SUBMISSIONS-graded)"},
                {"roster", "FILE", "A list of ids or an LMS sheet, to check ids against"},
                {"groups", "FILE", "A sheet of students and groups, who share a mark"},
                {"late-penalty", "RULE",
                 "The penalty, such as 10%/day, 2, or 10%/day,max=50%,grace=15min"},
                {"due", "DATE", "The due date for --dates: '2026-10-05 23:59'"},
                {"dates", "FILE", "A sheet of submission times and extensions"},
                kEncoding,
                {"jobs", "N", "How many to grade at once"},
                {"seed", "N", "Replace the secret seed"},
                {"backend", "NAME", "sim (the default) or gpu"},
                {"speed-weight", "P", "Add up to P points a lesson for the speed score"},
                {"cuda", "", "Take only work in CUDA"},
                {"triton", "", "Take only work in Triton, where a lesson has it"},
                {"any-language", "",
                 "Take either language, and count the better score (the default)"},
                {"slurm", "", "Run as a Slurm job array"},
                {"sbatch-flag", "F", "Pass F on to sbatch"},
                kAllowUncontained},
    .examples = {"class grade submissions.zip --lessons 01,02",
                 "class grade week1.zip --roster grades.csv --late-penalty 10%/day",
                 "class grade repos --slurm --sbatch-flag=--partition=cpu"},
    .run = grade,
});

const Registration kTask({
    .name = "class task",
    .audience = Audience::kInstructor,
    .words = "DIR",
    .summary = "Grade one part of a class; --slurm runs this",
    .options = {{"index", "I", "Which part, from 0"},
                {"of", "N", "How many parts there are"},
                kAllowUncontained},
    .examples = {"class task week1-graded --index 0 --of 4"},
    .run = task,
});

}  // namespace
}  // namespace warpschool::cli
