#include "teaching/authoring/git.h"

#include <fmt/format.h>

#include "execution/sandbox/process.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::authoring {
namespace {

sandbox::Ending run_git(const fs::path& folder, std::map<std::string, std::string> environment,
                        const Git::Words& arguments, const std::string& input) {
  if (!sandbox::find_program("git")) throw support::ToolError("git is not installed");
  const support::ScratchFolder scratch;
  const fs::path input_file = scratch.path() / "input";
  support::write_file(input_file, input);
  // Without that flag, even `git status` writes to the index.
  Git::Words argv = {"sh", "-c", R"(exec git --no-optional-locks "$@" <"$0")", input_file};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  environment.merge(sandbox::inherited_environment());
  return sandbox::run(
      {.argv = argv, .environment = environment, .folder = folder, .policy = {.confined = false}});
}

}  // namespace

std::string Git::output(const Words& arguments, const std::string& input) const {
  sandbox::Ending ending = run_git(folder_, settings_, arguments, input);
  if (!ending.succeeded()) {
    throw support::ToolError(fmt::format("`git {}` {}:\n{}", support::join(arguments, " "),
                                         sandbox::describe(ending), support::trim(ending.err)));
  }
  return std::move(ending.out);
}

std::string Git::line(const Words& arguments) const {
  return std::string(support::trim(output(arguments)));
}

std::optional<std::string> Git::ask(const Words& arguments) const {
  const sandbox::Ending ending = run_git(folder_, settings_, arguments, "");
  if (!ending.succeeded()) return std::nullopt;
  return std::string(support::trim(ending.out));
}

std::optional<std::string> Git::find(const std::string& name) const {
  return ask({"rev-parse", "--verify", "--quiet", name});
}

Draft::Draft(const Git& repository, const std::string& tree)
    : root_(scratch_.path() / "course"),
      git_(root_, {{"GIT_DIR", repository.line({"rev-parse", "--absolute-git-dir"})},
                   {"GIT_WORK_TREE", root_},
                   {"GIT_INDEX_FILE", scratch_.path() / "index"}}) {
  fs::create_directory(root_);
  run({"read-tree", tree});
  run({"checkout-index", "--all", "--index"});
}

std::string Draft::write_tree(const std::string& kept) const {
  run({"add", "--all", "--force"});
  run({"update-index", "-z", "--index-info"}, kept);
  return std::string(support::trim(run({"write-tree"})));
}

std::string Draft::run(Git::Words arguments, const std::string& input) const {
  for (const char* feature : {"symlinks", "autocrlf", "sparseCheckout", "splitIndex", "fsmonitor"})
    arguments.insert(arguments.begin(), {"-c", fmt::format("core.{}=false", feature)});
  return git_.output(arguments, input);
}

}  // namespace warpschool::authoring
