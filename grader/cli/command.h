#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpschool::cli {

enum class ExitCode : uint8_t { kPassed = 0, kNotPassed = 1, kUsage = 2, kNotGraded = 3 };

struct Option {
  std::string name;   // "seed" is --seed, and "I" is -I.
  std::string value;  // What --help calls its value: "N". Empty for a switch.
  std::string help;
};

// A parsed command line.
struct Arguments {
  std::vector<std::string> words;
  std::vector<std::string> passed_on;  // Everything after "--".
  std::map<std::string, std::vector<std::string>> options;

  bool has(const std::string& option) const { return options.contains(option); }
  // The option's last value.
  std::optional<std::string> value(const std::string& option) const;
  std::vector<std::string> values(const std::string& option) const;
  // Throws a UsageError unless the value is a whole number of at least `least`.
  std::optional<int64_t> integer(const std::string& option, int64_t least = 0) const;
};

enum class Audience : uint8_t { kStudent, kTools, kInstructor };

// Help and shell completion are made from this. All also take --course, --yes and --help.
struct Command {
  std::string name;  // One word, or two: "class grade".
  Audience audience = Audience::kStudent;
  std::string words;  // Its positional arguments, as --help shows them. Empty if it takes none.
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;  // Each without the program's name: "check 01".
  ExitCode (*run)(const Arguments&) = nullptr;
  bool passes_arguments_on = false;  // Otherwise what follows "--" is positional.
  bool takes_language = false;       // It also takes --triton and --cuda.
};

// Each command's file defines one of these, at namespace scope.
struct Registration {
  explicit Registration(Command command);
};

// By audience, then by name.
const std::vector<Command>& all_commands();

// The command's own options and those that every command takes.
std::vector<Option> options_of(const Command& command);

}  // namespace warpschool::cli
