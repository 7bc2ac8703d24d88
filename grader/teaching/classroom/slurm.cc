#include "teaching/classroom/slurm.h"

#include <fmt/format.h>

#include <algorithm>

#include "execution/sandbox/process.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::classroom {
namespace {

constexpr size_t kJobsPerTask = 20;
constexpr size_t kFewestTasks = 4;
constexpr size_t kUsualMaxArraySize = 1001;
constexpr std::chrono::seconds kLookEvery{2};

sandbox::Command slurm_command(std::vector<std::string> argv) {
  if (!sandbox::find_program(argv.front())) {
    throw support::ToolError(argv.front() +
                             " is not on the PATH; use --slurm on a cluster's login node");
  }
  return {.argv = std::move(argv),
          .environment = sandbox::inherited_environment(),
          .policy = {.confined = false}};
}

size_t max_array_size() {
  const sandbox::Ending ending = sandbox::run(slurm_command({"scontrol", "show", "config"}));
  if (!ending.succeeded())
    throw support::ToolError("Slurm does not answer: " + std::string(support::trim(ending.err)));
  for (const std::string& line : support::split_lines(ending.out)) {
    if (!line.starts_with("MaxArraySize")) continue;
    const int64_t size =
        support::parse_integer(support::trim(line.substr(line.find('=') + 1))).value_or(0);
    if (size < 1) throw support::ToolError("this cluster allows no job arrays (MaxArraySize is 0)");
    return static_cast<size_t>(size);
  }
  return kUsualMaxArraySize;
}

std::string task_script(const course::Course& course, const ClassFolder& folder, size_t tasks,
                        const SlurmOptions& options) {
  return fmt::format(
      "#!/bin/sh\nexec {} class task {} --course {} --index \"$SLURM_ARRAY_TASK_ID\" --of {}{}\n",
      support::shell_word(fs::read_symlink("/proc/self/exe").string()),
      support::shell_word(folder.root().string()), support::shell_word(course.root().string()),
      tasks, options.allow_uncontained ? " --allow-uncontained" : "");
}

}  // namespace

std::vector<std::string> sbatch_command(size_t tasks, const fs::path& logs,
                                        const SlurmOptions& options) {
  std::vector<std::string> argv = {
      "sbatch",
      "--parsable",
      "--wait",
      "--job-name=warpschool",
      "--mem=4G",
      "--time=120",
      "--chdir=" + logs.string(),
      "--output=%A_%a.log",
      fmt::format("--array=0-{}{}", tasks - 1,
                  options.at_once ? fmt::format("%{}", *options.at_once) : "")};
  if (options.gpu) argv.emplace_back("--gres=gpu:1");
  argv.insert(argv.end(), options.sbatch_flags.begin(), options.sbatch_flags.end());
  argv.push_back((logs / "task.sh").string());
  return argv;
}

std::optional<std::string> run_on_slurm(const course::Course& course, const ClassFolder& folder,
                                        std::vector<Job> pending, const SlurmOptions& options,
                                        const std::function<void(size_t done)>& progress) {
  const size_t total = pending.size();
  const size_t tasks = std::min(
      {total, max_array_size(), std::max(kFewestTasks, (total + kJobsPerTask - 1) / kJobsPerTask)});
  const fs::path logs = folder.data_dir() / "slurm";
  support::write_file(logs / "task.sh", task_script(course, folder, tasks, options));

  sandbox::Process sbatch(slurm_command(sbatch_command(tasks, logs, options)));
  for (bool ended = false; !ended;) {
    ended = sbatch.wait_for(kLookEvery);
    drop_finished(pending, folder);
    progress(total - pending.size());
  }
  const sandbox::Ending& ending = sbatch.wait();
  if (ending.succeeded()) return std::nullopt;
  if (support::trim(ending.out).empty())
    throw support::ToolError("sbatch refused the job: " + std::string(support::trim(ending.err)));
  return fmt::format("a task of Slurm job {} failed; its log is in {}", support::trim(ending.out),
                     logs.string());
}

}  // namespace warpschool::classroom
