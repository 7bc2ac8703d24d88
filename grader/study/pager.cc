#include "study/pager.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "study/console.h"
#include "support/files.h"

namespace warpschool::study {
namespace {

// False if there is no such program. While it runs, system() leaves Ctrl-C to the pager.
bool run_pager(const std::string& text) {
  constexpr int kNotFound = 127;
  const support::ScratchFolder scratch;
  const fs::path file = scratch.path() / "text";
  support::write_file(file, text);
  ::setenv("GRADER_PAGED_FILE", file.c_str(), 1);
  std::fflush(stdout);
  const int status = std::system(
      R"(export LESS="${LESS--X} -R"; eval "${PAGER-less}" '<"$GRADER_PAGED_FILE"' 2>/dev/null)");
  return status != -1 && (!WIFEXITED(status) || WEXITSTATUS(status) != kNotFound);
}

}  // namespace

bool fits_on_screen(const std::string& text) {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0) return true;
  return std::ranges::count(text, '\n') < size.ws_row;
}

void page(const std::string& text) {
  const char* const pager = std::getenv("PAGER");
  const bool wanted =
      study::is_interactive() && !fits_on_screen(text) && (pager == nullptr || *pager != '\0');
  if (!wanted || !run_pager(text)) fmt::print("{}", text);
}

}  // namespace warpschool::study
