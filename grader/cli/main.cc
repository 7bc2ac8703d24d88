#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "cli/help.h"
#include "cli/parse.h"
#include "study/console.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

// Takes the command's name off the front of `words`.
const Command& take_command(std::vector<std::string>& words) {
  std::vector<std::string> names;
  std::vector<std::string> family;
  for (const Command& command : all_commands()) {
    const std::vector<std::string> name = support::split(command.name, ' ');
    if (name.size() <= words.size() && std::equal(name.begin(), name.end(), words.begin())) {
      words.erase(words.begin(), words.begin() + std::ssize(name));
      return command;
    }
    names.push_back(command.name);
    if (name.front() == words.front()) family.push_back(command.name);
  }
  const std::string meant =
      family.empty() ? support::nearest(words.front(), names) : support::join(family, "` or `");
  throw support::UsageError(
      fmt::format("there is no command `{}`. Did you mean `{}`?\nSee `{} --help`.", words.front(),
                  meant, study::program_name()));
}

ExitCode dispatch(std::vector<std::string> words) {
  // "--course DIR list" means "list --course DIR".
  if (words.size() > 2 && words[0] == "--course") {
    std::rotate(words.begin(), words.begin() + 2, std::ranges::find(words, "--"));
  }
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--version") {
    fmt::print("warpschool {}\n", WARPSCHOOL_VERSION);
    return ExitCode::kPassed;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    words.erase(words.begin());
    fmt::print("{}", words.empty() ? overview_help() : command_help(take_command(words)));
    return ExitCode::kPassed;
  }
  if (first.empty() || first.starts_with('-')) words.insert(words.begin(), "watch");

  const Command& command = take_command(words);
  const Arguments arguments = parse_arguments(command, words);
  if (!arguments.has("help")) return command.run(arguments);
  fmt::print("{}", command_help(command));
  return ExitCode::kPassed;
}

int fail(const std::exception& error, ExitCode code) {
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", error.what());
  return static_cast<int>(code);
}

}  // namespace
}  // namespace warpschool::cli

int main(int argc, char** argv) {
  using warpschool::cli::ExitCode;
  try {
    return static_cast<int>(warpschool::cli::dispatch({argv + 1, argv + argc}));
  } catch (const warpschool::support::UsageError& error) {
    return warpschool::cli::fail(error, ExitCode::kUsage);
  } catch (const std::exception& error) {
    return warpschool::cli::fail(error, ExitCode::kNotGraded);
  }
}
