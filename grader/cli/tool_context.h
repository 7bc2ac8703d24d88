#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "course/course.h"
#include "report/progress_bar.h"
#include "study/tools/workbench.h"

// What `ptx`, `bench` and `tune` share.
namespace warpschool::cli {

// A workbench for the lesson, code and back end that the command line names.
class ToolContext {
 public:
  explicit ToolContext(const Arguments& arguments);

  const course::Course& course() const { return course_; }
  const tools::Subject& subject() const { return subject_; }

  // It draws on `bar`.
  tools::Workbench workbench(const report::ProgressBar& bar) const;

  // What to say first: that the solution stands in, or that there is no GPU.
  std::vector<std::string> notices() const;

  // Not graded if --backend gpu was given and nothing was timed.
  ExitCode exit_code(const std::vector<results::Finding>& findings, bool timed) const;

 private:
  course::Course course_;
  course::Lesson lesson_;
  tools::Subject subject_;
  toolchain::Toolchain toolchain_;
  bool needs_gpu_ = false;
  gpu::CardSearch search_;
};

// Findings, with their lines of `source`, then notices.
std::string remarks_text(const std::vector<results::Finding>& findings,
                         const std::vector<std::string>& notices, const toolchain::Source& source);

}  // namespace warpschool::cli
