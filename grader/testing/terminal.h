#pragma once

#include <sys/types.h>

#include <string>

#include "support/descriptor.h"
#include "testing/scratch_course.h"

namespace warpschool::testing {

// A script on a real terminal of 80 by 24. The shell is not interactive, so it never restores the
// terminal on the grader's behalf. What goes wrong is a ToolError.
class Terminal {
 public:
  Terminal(const ScratchCourse& course, const std::string& script);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  void type(const std::string& keys) const;
  void signal(int number) const;

  // All that came since the last call, up to and including `text`.
  std::string until(const std::string& text);
  // As a shell reports it.
  int exit_code();
  bool reads_lines() const;

 private:
  bool read_more();

  pid_t child_ = 0;
  support::Descriptor master_;
  std::string unread_;
};

}  // namespace warpschool::testing
