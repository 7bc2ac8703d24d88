#include "teaching/classroom/slurm.h"

#include <fmt/format.h>

#include <algorithm>

#include <cstdlib>
#include <set>
#include <thread>
#include "execution/sandbox/process.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::classroom {
namespace {

constexpr size_t kJobsPerTask = 20;
constexpr size_t kFewestTasks = 4;
constexpr size_t kUsualMaxArraySize = 1001;
// A controller is shared by the whole site, so it is asked less and less often.
constexpr std::chrono::milliseconds kShortestPause{250};
constexpr std::chrono::milliseconds kLongestPause{20'000};
constexpr int kMostSilences = 15;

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

bool is_given(const SlurmOptions& options, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    if (name.starts_with("SBATCH_")) return std::getenv(name.c_str()) != nullptr;
    return std::ranges::any_of(options.sbatch_flags, [&](const std::string& flag) {
      return name.size() == 2 ? flag.starts_with(name) : flag.substr(0, flag.find('=')) == name;
    });
  });
}

// A submitted array, as squeue sees it.
class SlurmJob {
 public:
  explicit SlurmJob(const std::vector<std::string>& command) {
    const sandbox::Ending ending = sandbox::run(slurm_command(command));
    const std::vector<std::string> lines = support::split_lines(support::trim(ending.out));
    if (!ending.succeeded() || lines.empty()) {
      throw support::ToolError(
          fmt::format("sbatch refused the job: {}\nGive what your site needs with --sbatch-flag, "
                      "such as --sbatch-flag=--mem-per-cpu=4G.",
                      support::trim(ending.err)));
    }
    // "4711", or "4711;cluster".
    const std::vector<std::string> parts = support::split(lines.back(), ';');
    id_ = parts[0];
    if (parts.size() > 1) cluster_ = "--clusters=" + parts[1];
  }

  const std::string& id() const { return id_; }
  std::string cancel_command() const {
    return "scancel " + (cluster_.empty() ? "" : cluster_ + " ") + id_;
  }

  // False once it has left the queue.
  bool look(const SlurmWatcher& watcher) {
    std::vector<std::string> argv = {"squeue", "--noheader", "--format=%T|%r", "--jobs=" + id_};
    if (!cluster_.empty()) argv.push_back(cluster_);
    const sandbox::Ending ending = sandbox::run(slurm_command(argv));
    if (!ending.succeeded()) {
      if (ending.err.find("Invalid job id") != std::string::npos) return false;
      if (++silences_ < kMostSilences) return true;
      throw support::ToolError(
          fmt::format("squeue does not answer: {}\nWhen job {} has ended, run this command again.",
                      support::trim(ending.err), id_));
    }
    silences_ = 0;
    std::vector<std::string> tasks = support::split_lines(ending.out);
    std::erase_if(tasks,
                  [](const std::string& line) { return line.find('|') == std::string::npos; });
    const auto is_pending = [](const std::string& line) { return line.starts_with("PENDING|"); };
    if (!tasks.empty() && std::ranges::all_of(tasks, is_pending))
      tell_reason(tasks.front().substr(tasks.front().find('|') + 1), watcher);
    return !tasks.empty();
  }

 private:
  void tell_reason(const std::string& reason, const SlurmWatcher& watcher) {
    if (reason == "None" || !told_.insert(reason).second) return;
    const bool too_long =
        reason == "PartitionTimeLimit" || reason.find("MaxWall") != std::string::npos;
    watcher.tell(fmt::format("Slurm job {} is pending: {}.{}", id_, reason,
                             too_long ? " It asks for too much time, and will not start. Cancel "
                                        "it, and add --sbatch-flag=--time=MINUTES."
                                      : ""));
  }

  std::string id_;
  std::string cluster_;
  std::set<std::string> told_;
  int silences_ = 0;
};

}  // namespace

std::vector<std::string> sbatch_command(size_t tasks, const fs::path& logs,
                                        const SlurmOptions& options) {
  std::vector<std::string> argv = {
      "sbatch",
      "--parsable",
      "--job-name=warpschool",
      "--chdir=" + logs.string(),
      "--output=%A_%a.log",
      fmt::format("--array=0-{}{}", tasks - 1,
                  options.at_once ? fmt::format("%{}", *options.at_once) : "")};
  // sbatch refuses two ways of asking for memory together.
  if (!is_given(options, {"--mem", "--mem-per-cpu", "--mem-per-gpu", "SBATCH_MEM_PER_NODE",
                          "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU"}))
    argv.emplace_back("--mem=4G");
  if (!is_given(options, {"--time", "-t", "SBATCH_TIMELIMIT"})) argv.emplace_back("--time=120");
  if (options.gpu &&
      !is_given(options, {"--gres", "--gpus", "-G", "--gpus-per-node", "--gpus-per-task",
                          "SBATCH_GRES", "SBATCH_GPUS", "SBATCH_GPUS_PER_NODE"}))
    argv.emplace_back("--gres=gpu:1");
  argv.insert(argv.end(), options.sbatch_flags.begin(), options.sbatch_flags.end());
  argv.push_back((logs / "task.sh").string());
  return argv;
}

void run_on_slurm(const course::Course& course, const ClassFolder& folder, std::vector<Job> pending,
                  const SlurmOptions& options, const SlurmWatcher& watcher) {
  const size_t total = pending.size();
  const size_t tasks = std::min(
      {total, max_array_size(), std::max(kFewestTasks, (total + kJobsPerTask - 1) / kJobsPerTask)});
  const fs::path logs = folder.data_dir() / "slurm";
  support::write_file(logs / "task.sh", task_script(course, folder, tasks, options));

  SlurmJob job(sbatch_command(tasks, logs, options));
  watcher.tell(fmt::format("Submitted Slurm job {}, with {}. To stop it: {}", job.id(),
                           support::counted(tasks, "task"), job.cancel_command()));
  bool queued = true;
  for (auto pause = kShortestPause; queued; pause = std::min(pause * 5 / 4, kLongestPause)) {
    std::this_thread::sleep_for(pause);
    queued = job.look(watcher);
    drop_finished(pending, folder);
    watcher.progress(total - pending.size());
  }
  if (std::ranges::any_of(pending, [&](const Job& left) { return !folder.result(left.work.job); }))
    watcher.tell(fmt::format("A task of Slurm job {} failed or was cancelled. The logs are in {}",
                             job.id(), logs.string()));
}

}  // namespace warpschool::classroom
