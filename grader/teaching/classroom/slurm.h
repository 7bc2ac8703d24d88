#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "teaching/classroom/jobs.h"

namespace warpschool::classroom {

struct SlurmOptions {
  std::optional<size_t> at_once;          // The most tasks that run together.
  std::vector<std::string> sbatch_flags;  // "--partition=teaching"
  bool gpu = false;
  bool allow_uncontained = false;
};

struct SlurmWatcher {
  std::function<void(size_t done)> progress;
  std::function<void(const std::string&)> tell;  // The job's id, why it waits, a task that failed.
};

// Submits `logs`/task.sh as an array. A default gives way to any flag or SBATCH_ variable of its
// kind.
std::vector<std::string> sbatch_command(size_t tasks, const fs::path& logs,
                                        const SlurmOptions& options);

// Runs the record's unfinished jobs as one job array, whose tasks each call `class task`, and waits
// for it. The nodes must see the grader, the course and the folder at the same paths.
void run_on_slurm(const course::Course& course, const ClassFolder& folder, std::vector<Job> pending,
                  const SlurmOptions& options, const SlurmWatcher& watcher);

}  // namespace warpschool::classroom
