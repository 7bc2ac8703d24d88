#include "teaching/classroom/jobs.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <tuple>

#include "grading/grade.h"
#include "grading/hidden_check.h"
#include "support/digest.h"
#include "support/errors.h"

namespace warpschool::classroom {
namespace {

// Feedback shows this seed. It gives the inputs of this very file and of no other, so it is of no
// use to a friend, or for work that comes later.
uint64_t seed_for(const ClassRecord& record, const std::string& kernel) {
  constexpr uint64_t kSeeds = 1'000'000'000'000;
  return support::seed_from({std::to_string(record.seed), kernel}) % kSeeds;
}

results::Scorecard grade_kernel(const course::Lesson& lesson, const ClassFolder& folder,
                                const ClassRecord& record, const Work& work) {
  const FileStore store = folder.store();
  const fs::path exercise = fs::path("exercises") / lesson.id();
  grading::Submission submission{
      {exercise / lesson.paths.kernel().filename(), store.get(work.kernel_in(lesson.language()))},
      {{exercise / "answers.toml", store.get(work.answers)}}};
  std::vector<std::string> notices;
  try {
    if (!work.runs.empty()) submission.runs = course::parse_run_records(store.get(work.runs));
  } catch (const support::ToolError& error) {
    notices.emplace_back(error.what());
  }
  results::Scorecard card =
      grading::grade(lesson, submission, folder.cache_dir(),
                     {grading::backend_named(record.backend).value_or(grading::Backend::kSimulator),
                      seed_for(record, work.kernel_in(lesson.language()))});
  card.code.notices.insert(card.code.notices.end(), notices.begin(), notices.end());
  // A student cannot reproduce what only hidden cases show.
  if (grading::without_hidden_cases(card, lesson).code_passed && !card.code_passed) return card;
  card.reproduce = "./grade check " + lesson.id() + " --seed " + std::to_string(card.seed);
  if (lesson.is_triton()) card.reproduce += " --triton";
  return card;
}

// A kernel that could not be graded might have been the better one.
auto worth_of(const results::Scorecard& card) {
  const bool is_graded = card.status != results::Status::kNotGraded;
  return std::tuple(card.status == results::Status::kPassed && card.code_passed, card.code_passed,
                    !is_graded, card.score.value_or(0));
}

results::Scorecard grade_job(const course::Lesson& lesson, const ClassFolder& folder,
                             const ClassRecord& record, const Work& work) {
  if (work.triton_kernel.empty()) return grade_kernel(lesson, folder, record, work);
  results::Scorecard triton = grade_kernel(
      course::load_lesson({lesson.paths.root, lesson.id(), results::Language::kTriton}), folder,
      record, work);
  if (work.kernel.empty()) return triton;
  results::Scorecard cuda = grade_kernel(lesson, folder, record, work);
  return std::move(worth_of(triton) > worth_of(cuda) ? triton : cuda);
}

// Forked, so that a job's memory goes with it and its crash stops no other.
pid_t start(const std::function<void()>& work) {
  const pid_t parent = ::getpid();
  std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child < 0) support::throw_errno("cannot start a grading process");
  if (child > 0) return child;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    if (::getppid() == parent) work();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    ::_exit(1);
  }
  ::_exit(0);
}

// Once, before the jobs would each build them, and so that a lesson's own mistake stops the run.
std::map<std::string, course::Lesson> prepare_lessons(const course::Course& course,
                                                      const ClassFolder& folder,
                                                      const std::vector<Job>& jobs) {
  std::map<std::string, course::Lesson> lessons;
  std::vector<toolchain::Compilation> plugins;
  const toolchain::Toolchain toolchain(folder.cache_dir());
  for (const Job& job : jobs) {
    if (lessons.contains(job.lesson)) continue;
    plugins.push_back(grading::start_plugin(
        lessons.emplace(job.lesson, course.lesson(job.lesson)).first->second, toolchain));
  }
  for (const auto& [name, lesson] : lessons) {
    if (const std::optional<course::HiddenCases> hidden = course::load_hidden_cases(lesson))
      plugins.push_back(grading::start_plugin(*hidden, toolchain));
  }
  for (toolchain::Compilation& plugin : plugins) grading::finish_plugin(plugin);
  return lessons;
}

}  // namespace

std::vector<Job> jobs_of(const ClassRecord& record) {
  std::vector<Job> jobs;
  std::set<std::string> seen = {""};
  for (const Student& student : record.students) {
    for (const auto& [lesson, work] : student.work) {
      if (seen.insert(work.job).second) jobs.push_back({lesson, work});
    }
  }
  return jobs;
}

std::vector<Job> share_of(const ClassRecord& record, size_t index, size_t count) {
  const std::vector<Job> all = jobs_of(record);
  std::vector<Job> share;
  for (size_t i = index; i < all.size(); i += count) share.push_back(all[i]);
  return share;
}

void drop_finished(std::vector<Job>& jobs, const ClassFolder& folder) {
  std::erase_if(jobs, [&](const Job& job) {
    const std::optional<results::Scorecard> card = folder.result(job.work.job);
    return card && card->status != results::Status::kNotGraded;
  });
}

void run_jobs(const course::Course& course, const ClassFolder& folder, const ClassRecord& record,
              const std::vector<Job>& jobs, size_t parallel,
              const std::function<void(size_t done)>& progress) {
  const std::map<std::string, course::Lesson> lessons = prepare_lessons(course, folder, jobs);
  std::map<pid_t, const Job*> running;
  for (size_t started = 0, done = 0; done < jobs.size();) {
    if (started < jobs.size() && running.size() < parallel) {
      const Job& job = jobs[started++];
      running[start([&] {
        folder.save_result(job.work.job,
                           grade_job(lessons.at(job.lesson), folder, record, job.work));
      })] = &job;
      continue;
    }
    int status = 0;
    const pid_t ended = ::wait(&status);
    if (ended < 0 && errno != EINTR) support::throw_errno("lost the grading processes");
    const auto job = running.find(ended);
    if (job == running.end()) continue;
    if (status != 0) {
      folder.save_result(job->second->work.job,
                         {.lesson = job->second->lesson,
                          .reason = "the process that graded it was stopped; grade again"});
    }
    running.erase(job);
    progress(++done);
  }
}

}  // namespace warpschool::classroom
