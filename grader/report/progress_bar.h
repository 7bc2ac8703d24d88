#pragma once

#include <string>

namespace warpschool::report {

// One line on standard error that is redrawn in place and wiped at the end. It is silent unless
// that is a terminal.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(size_t done, size_t total, const std::string& step) const;

 private:
  bool visible_;
};

// The same, but drawn after the cursor, which stays where it is. So it can share the terminal with
// a program that has printed half a line, if it is wiped before that program goes on.
class TrailingProgressBar {
 public:
  TrailingProgressBar();
  TrailingProgressBar(const TrailingProgressBar&) = delete;
  TrailingProgressBar& operator=(const TrailingProgressBar&) = delete;
  ~TrailingProgressBar() { wipe(); }

  void show(size_t done, size_t total, const std::string& step);
  void wipe();

 private:
  bool visible_;
  bool is_drawn_ = false;
};

}  // namespace warpschool::report
