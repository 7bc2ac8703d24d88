#include "cli/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
// Without regular expressions cxxopts starts faster, and no long argument overflows its stack.
#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>

#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

constexpr const char* kPositional = "positional-argument";

std::string spelling(const Option& option) {
  return (option.name.size() == 1 ? "-" : "--") + option.name;
}

[[noreturn]] void refuse(const Command& command, const std::string& cause) {
  throw support::UsageError(fmt::format("{}\nSee `{} --help`.", cause, command.name));
}

[[noreturn]] void refuse_unknown(const Command& command, const std::string& word) {
  std::vector<std::string> known;
  std::ranges::transform(options_of(command), std::back_inserter(known), spelling);
  refuse(command, fmt::format("`{}` has no option {}. Did you mean {}?", command.name, word,
                              support::nearest(word, known)));
}

cxxopts::ParseResult parse(const Command& command, const std::vector<std::string>& words) {
  cxxopts::Options parser(command.name);
  const std::vector<Option> options = options_of(command);
  for (const Option& option : options) {
    const auto value = cxxopts::value<std::string>();
    parser.add_options()(option.name == "help" ? "h,help" : option.name, option.help,
                         option.value.empty() ? value->implicit_value("") : value);
  }
  parser.add_options()(kPositional, "", cxxopts::value<std::vector<std::string>>());
  parser.allow_unrecognised_options().parse_positional(kPositional);
  std::vector<const char*> argv = {"grader"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  try {
    return parser.parse(static_cast<int>(argv.size()), argv.data());
  } catch (const std::exception& error) {
    const auto last = std::ranges::find(options, words.back(), spelling);
    refuse(command, last == options.end()
                        ? error.what()
                        : fmt::format("{0} needs a value: {0} {1}", words.back(), last->value));
  }
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
  Arguments arguments;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    arguments.passed_on.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  const cxxopts::ParseResult parsed = parse(command, words);
  for (const std::string& unknown : parsed.unmatched()) {
    // cxxopts reads -json as four short options.
    const auto whole = std::ranges::find_if(
        words, [&](const std::string& word) { return word.starts_with(unknown); });
    refuse_unknown(command, whole == words.end() ? unknown : *whole);
  }
  const std::vector<Option> options = options_of(command);
  for (const cxxopts::KeyValue& given : parsed.arguments()) {
    const std::string& value = given.value();
    if (given.key() != kPositional) {
      if (std::ranges::find(options, given.key(), &Option::name)->value.empty() && !value.empty())
        refuse(command, fmt::format("--{} takes no value.", given.key()));
      arguments.options[given.key()].push_back(value);
    } else if (value.size() < 2 || value[0] != '-') {
      arguments.words.push_back(value);
    } else if (std::ranges::count(options, value.substr(0, 2), spelling) > 0) {
      // -DSIDE=512: cxxopts takes only letters and digits for an attached value.
      arguments.options[value.substr(1, 1)].push_back(value.substr(2));
    } else {
      refuse_unknown(command, value);
    }
  }
  if (!command.passes_arguments_on)
    std::ranges::copy(std::exchange(arguments.passed_on, {}), std::back_inserter(arguments.words));
  if (command.words.empty() && !arguments.words.empty()) {
    refuse(command, fmt::format("`{}` takes no argument, but got `{}`.", command.name,
                                arguments.words.front()));
  }
  return arguments;
}

}  // namespace warpschool::cli
