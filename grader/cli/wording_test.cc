// Here, because only this test program links all that the grader can say.
#include "report/wording.h"

#include "cli/help.h"
#include "results/say.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::cli {

TEST_CASE("every phrase has a wording that fits its arguments, and every wording is used") {
  const std::vector<results::Phrase> phrases = results::example_phrases();
  CHECK(phrases.size() > 200);
  const std::string faults = support::join(report::wording_faults(phrases), "\n");
  INFO(faults);
  CHECK(faults.empty());
}

TEST_CASE("no finding and no help uses a word that NVIDIA's and Triton's docs do not") {
  std::string all = overview_help();
  for (const Command& command : all_commands()) all += command_help(command);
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

TEST_CASE("the list of commands fits a terminal of 80 columns") {
  for (const Command& command : all_commands()) {
    INFO(command.summary);
    CHECK(command.summary.size() <= 58);
  }
}

}  // namespace warpschool::cli
