// Here, because only this test program links all that the grader can say.
#include "report/wording.h"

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

}  // namespace warpschool::cli
