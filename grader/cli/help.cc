#include "cli/help.h"

#include <fmt/format.h>

#include "report/style.h"
#include "study/console.h"

namespace warpschool::cli {

std::string overview_help() {
  std::string text = fmt::format(
      "warpschool: a CUDA course whose grader works with or without a GPU.\n\n"
      "Usage: {} [COMMAND] [OPTIONS]\n",
      study::program_name());
  for (const auto& [audience, heading] : {std::pair{Audience::kStudent, "Studying"},
                                          {Audience::kTools, "Inspecting and measuring"},
                                          {Audience::kInstructor, "Teaching"}}) {
    text += fmt::format("\n{}:\n", heading);
    for (const Command& command : all_commands()) {
      if (command.audience != audience) continue;
      text += fmt::format("  {:<19} {}\n", command.name, command.summary);
    }
  }
  return text + fmt::format(
                    "\n"
                    "Name a LESSON as 01-fill, 01, 1 or fill. For examples: {} COMMAND --help\n"
                    "Exit codes: 0 passed, 1 not passed, 2 wrong usage, 3 could not be graded.\n",
                    study::program_name());
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{}.\n\nUsage: {} {} {}{}[OPTIONS]\n\nOptions:\n", command.summary,
                                 study::program_name(), command.name, command.words,
                                 command.words.empty() ? "" : " ");
  for (const Option& option : options_of(command)) {
    const char* const dashes = option.name.size() == 1 ? "-" : "--";
    text += report::wrap(option.help,
                         fmt::format("  {:<22} ", dashes + option.name + " " + option.value));
  }
  text += "\nExamples:\n";
  for (const std::string& example : command.examples) {
    text += fmt::format("  {} {}\n", study::program_name(), example);
  }
  return text;
}

}  // namespace warpschool::cli
