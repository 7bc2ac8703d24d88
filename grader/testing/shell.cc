#include "testing/shell.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "support/text.h"
#include "testing/paths.h"

namespace warpschool::testing {

ShellResult run_shell(const std::string& command, const fs::path& folder) {
  const support::ScratchFolder scratch;
  const fs::path script = scratch.path() / "script";
  const fs::path out = scratch.path() / "out";
  const fs::path err = scratch.path() / "err";
  const char* python = std::getenv("GRADER_PYTHON");
  support::write_file(
      script,
      fmt::format(
          "unset \"${{!GRADER_@}}\"\nexport PATH={}:$PATH GRADER_CACHE_DIR={} GRADER_PYTHON={}\n"
          "cd {} || exit\n{}\n",
          support::shell_word(grader_program().parent_path()),
          support::shell_word(shared_cache_dir()),
          support::shell_word(python == nullptr ? "" : python), support::shell_word(folder),
          command));
  const int status =
      std::system(fmt::format("bash {} </dev/null >{} 2>{}", support::shell_word(script),
                              support::shell_word(out), support::shell_word(err))
                      .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), support::read_file(out),
          support::read_file(err)};
}

}  // namespace warpschool::testing
