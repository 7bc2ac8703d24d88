#include "cli/parse.h"

#include "testing/catch.h"

namespace warpschool::cli {
namespace {

using Words = std::vector<std::string>;

const Command kCommand{.name = "try",
                       .words = "[FILE...]",
                       .options = {{"json", "", ""}, {"flag", "FLAG", ""}, {"I", "DIR", ""}}};

}  // namespace

TEST_CASE("a value may be attached or apart, and keeps its order and every character") {
  const Arguments arguments = parse_arguments(
      kCommand,
      {"a,b", "-I../x y", "-I", "-z", "-Iw", "--flag", "-Ik=1", "--flag=-l,m", "--json", "", "-"});
  CHECK(arguments.words == Words{"a,b", "", "-"});
  CHECK(arguments.values("I") == Words{"../x y", "-z", "w"});
  CHECK(arguments.values("flag") == Words{"-Ik=1", "-l,m"});
  CHECK(arguments.has("json"));
  CHECK(parse_arguments(kCommand, {"-h"}).has("help"));
}

TEST_CASE("what follows two dashes is positional, unless the command passes it on") {
  CHECK(parse_arguments(kCommand, {"01", "--", "02", "--json"}).words ==
        Words{"01", "02", "--json"});
  Command passing = kCommand;
  passing.passes_arguments_on = true;
  const Arguments arguments = parse_arguments(passing, {"a.cu", "--", "--json"});
  CHECK(arguments.words == Words{"a.cu"});
  CHECK(arguments.passed_on == Words{"--json"});
}

TEST_CASE("a wrong command line says what would be accepted") {
  for (const auto& [word, message] : std::vector<std::pair<std::string, std::string>>{
           {"--jsno", "`try` has no option --jsno. Did you mean --json?"},
           {"-json", "`try` has no option -json. Did you mean --json?"},
           {"--js.on", "`try` has no option --js.on. Did you mean --json?"},
           {"--json=false", "--json takes no value."},
           {"--flag", "--flag needs a value: --flag FLAG"},
           {"-I", "-I needs a value: -I DIR"}}) {
    CHECK_THROWS_WITH(parse_arguments(kCommand, {word}), message + "\nSee `try --help`.");
  }
  CHECK_THROWS_WITH(parse_arguments({.name = "list"}, {"--", "02"}),
                    "`list` takes no argument, but got `02`.\nSee `list --help`.");
}

}  // namespace warpschool::cli
