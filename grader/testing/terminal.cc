#include "testing/terminal.h"

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <termios.h>

#include <array>
#include <csignal>

#include "support/errors.h"
#include "support/text.h"
#include "testing/paths.h"

namespace warpschool::testing {

Terminal::Terminal(const ScratchCourse& course, const std::string& script) {
  const std::string line =
      "python=${GRADER_PYTHON-}; unset NO_COLOR \"${!GRADER_@}\"; "
      "export TERM=xterm GRADER_PYTHON=$python GRADER_CACHE_DIR=" +
      support::shell_word(shared_cache_dir()) +
      " PATH=" + support::shell_word(grader_program().parent_path()) + ":$PATH; cd " +
      support::shell_word(course.root()) + "; " + script;
  winsize size{.ws_row = 24, .ws_col = 80};
  int master = -1;
  child_ = ::forkpty(&master, nullptr, nullptr, &size);
  if (child_ == 0) {
    // A test runner in the background passes these on as ignored.
    for (const int number : {SIGINT, SIGHUP, SIGTSTP}) std::signal(number, SIG_DFL);
    ::execlp("bash", "bash", "-c", line.c_str(), nullptr);
    ::_exit(1);
  }
  if (child_ < 0) support::throw_errno("cannot open a terminal");
  master_ = support::Descriptor(master);
}

Terminal::~Terminal() {
  master_.close();
  if (child_ <= 0) return;
  ::kill(child_, SIGKILL);
  ::waitpid(child_, nullptr, 0);
}

void Terminal::type(const std::string& keys) const {
  if (!support::write_all(master_.get(), keys)) support::throw_errno("cannot type");
}

void Terminal::signal(int number) const { ::kill(child_, number); }

std::string Terminal::until(const std::string& text) {
  while (unread_.find(text) == std::string::npos) {
    if (!read_more()) throw support::ToolError("waited for `" + text + "`, and got:\n" + unread_);
  }
  std::string seen = unread_.substr(0, unread_.find(text) + text.size());
  unread_.erase(0, seen.size());
  return seen;
}

int Terminal::exit_code() {
  while (read_more()) continue;
  int status = 0;
  ::waitpid(std::exchange(child_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Terminal::reads_lines() const {
  termios mode{};
  if (::tcgetattr(master_.get(), &mode) != 0) support::throw_errno("cannot read a terminal's mode");
  return (mode.c_lflag & (ICANON | ECHO)) == (ICANON | ECHO);
}

bool Terminal::read_more() {
  constexpr int kPatienceMs = 120'000;
  pollfd output{master_.get(), POLLIN, 0};
  if (::poll(&output, 1, kPatienceMs) != 1)
    throw support::ToolError("nothing came after:\n" + unread_);
  std::array<char, 4096> bytes{};
  const ssize_t count = ::read(master_.get(), bytes.data(), bytes.size());
  if (count > 0) unread_.append(bytes.data(), static_cast<size_t>(count));
  return count > 0;
}

}  // namespace warpschool::testing
