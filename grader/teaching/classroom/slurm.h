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

// Submits `logs`/task.sh as an array.
std::vector<std::string> sbatch_command(size_t tasks, const fs::path& logs,
                                        const SlurmOptions& options);

// Runs the record's unfinished jobs as one job array, whose tasks each call `class task`, and waits
// for it. The nodes must see the grader, the course and the folder at the same paths. Returns a
// notice if some task failed.
std::optional<std::string> run_on_slurm(const course::Course& course, const ClassFolder& folder,
                                        std::vector<Job> pending, const SlurmOptions& options,
                                        const std::function<void(size_t done)>& progress);

}  // namespace warpschool::classroom
