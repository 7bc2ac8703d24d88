// Here, because only this test program links all that the grader can say.
#include "report/wording.h"

#include "cli/help.h"
#include "results/say.h"
#include "study/console.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::cli {
namespace {

std::string all_help() {
  std::string all = overview_help();
  for (const Command& command : all_commands()) all += command_help(command);
  return all;
}

}  // namespace

TEST_CASE("every phrase has a wording that fits its arguments, and every wording is used") {
  const std::vector<results::Phrase> phrases = results::example_phrases();
  CHECK(phrases.size() > 200);
  const std::string faults = support::join(report::wording_faults(phrases), "\n");
  INFO(faults);
  CHECK(faults.empty());
}

TEST_CASE("no finding and no help uses the words that only the grader's own code does") {
  std::string all = all_help();
  for (const results::Phrase& phrase : results::example_phrases()) {
    for (const char* file : {"kernel.cu", "kernel.py"}) {
      const report::WordedFinding text =
          report::worded(results::Finding{.message = phrase, .file = file});
      all += text.message + "\n" + text.nudge + "\n";
    }
  }
  for (const std::string& line : support::split_lines(all)) {
    for (const char* word : {" card", " ceiling", " filling", " nudge", " patch", " slot", " trip ",
                             " trips ", " twin"})
      CHECK_THAT(line, !testing::has_text(word));
  }
}

TEST_CASE("the help fits a terminal of 80 columns") {
  for (const std::string& line : support::split_lines(all_help())) {
    INFO(line);
    CHECK(support::replace_all(line, study::program_name() + " ", "./grade ").size() <= 80);
  }
}

}  // namespace warpschool::cli
