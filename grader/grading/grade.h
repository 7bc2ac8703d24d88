#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/run_records.h"
#include "grading/code_check.h"

namespace warpschool::grading {

// A file as it was saved, and what messages call it.
struct NamedFile {
  std::string name;
  std::string bytes;
};

struct Submission {
  NamedFile kernel;
  std::optional<NamedFile> answers;  // Without it, the right answers stand in: `--solution`.
  std::vector<course::RunRecord> runs;
};

// One whole check: the edit rule, the code, the answers and the rubric. It changes no file but
// those of the cache. A fault of the tool or the machine gives a card that is not graded.
results::Scorecard grade(const course::Lesson& lesson, const Submission& submission,
                         const fs::path& cache_dir, const CheckOptions& options);

}  // namespace warpschool::grading
