#include "report/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "report/style.h"
#include "support/files.h"

namespace warpschool::report {
namespace {

constexpr size_t kBarWidth = 24;

// Spaces, not an escape sequence, wipe the last line: they work on any terminal.
void draw(const std::string& line) {
  support::write_all(STDERR_FILENO, fmt::format("\r{0:<{1}.{1}}\r", line, kTerminalWidth - 1));
}

std::string bar_of(size_t done, size_t total, const std::string& step) {
  const size_t filled = kBarWidth * done / std::max<size_t>(total, 1);
  return fmt::format("[{:.<{}}] {}", std::string(filled, '#'), kBarWidth, step);
}

bool takes_escapes() {
  const char* const terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

}  // namespace

ProgressBar::ProgressBar() : visible_(::isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (visible_) draw("");
}

void ProgressBar::show(size_t done, size_t total, const std::string& step) const {
  if (visible_) draw(bar_of(done, total, step));
}

TrailingProgressBar::TrailingProgressBar() : visible_(takes_escapes()) {}

// It saves the cursor, stops lines from wrapping, draws, and undoes both.
void TrailingProgressBar::show(size_t done, size_t total, const std::string& step) {
  if (!visible_) return;
  support::write_all(STDERR_FILENO,
                     "\0337\033[?7l" + bar_of(done, total, step) + "\033[K\033[?7h\0338");
  is_drawn_ = true;
}

void TrailingProgressBar::wipe() {
  if (std::exchange(is_drawn_, false)) support::write_all(STDERR_FILENO, "\033[K");
}

}  // namespace warpschool::report
