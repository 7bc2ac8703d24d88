#include "cli/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> commands;
  return commands;
}

}  // namespace

std::optional<std::string> Arguments::value(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  return options.at(option).back();
}

std::vector<std::string> Arguments::values(const std::string& option) const {
  return has(option) ? options.at(option) : std::vector<std::string>();
}

std::optional<int64_t> Arguments::integer(const std::string& option, int64_t least) const {
  const std::optional<std::string> text = value(option);
  if (!text) return std::nullopt;
  const std::optional<int64_t> number = support::parse_integer(*text);
  if (!number || *number < least) {
    throw support::UsageError(
        fmt::format("--{} takes a whole number of at least {}, not `{}`", option, least, *text));
  }
  return number;
}

Registration::Registration(Command command) {
  registry().push_back(std::move(command));
  std::ranges::sort(registry(), {},
                    [](const Command& each) { return std::tie(each.audience, each.name); });
}

const std::vector<Command>& all_commands() { return registry(); }

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  if (command.takes_language) {
    options.push_back({"triton", "", "Use the exercise in Triton"});
    options.push_back({"cuda", "", "Use the exercise in CUDA"});
  }
  options.push_back({"course", "DIR", "Use the course in DIR"});
  options.push_back({"yes", "", "Answer yes to every confirmation"});
  options.push_back({"help", "", "Show this help"});
  return options;
}

}  // namespace warpschool::cli
