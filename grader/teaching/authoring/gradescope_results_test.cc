#include "teaching/authoring/gradescope_results.h"

#include "testing/catch.h"
#include "testing/classes/paper_class.h"
#include "testing/edition.h"
#include "testing/paths.h"

namespace warpschool::authoring {
namespace {

using testing::has_text;

TEST_CASE("answers under an id that is no uploader's are flagged") {
  testing::skip_if_withheld("lessons/01-fill");
  classes::PaperClass paper;
  paper.add("student", "", 8);
  results::Scorecard card = paper.outcome("student").card.value_or(results::Scorecard());
  card.student = "S1001";
  paper.folder.save_result(paper.work(0).job, card);
  const auto results_for = [&](const std::string& users) {
    return gradescope_results(course::Course(testing::source_dir()), paper.folder, paper.record,
                              "{\"users\": [" + users + "]}");
  };
  CHECK_THAT(
      results_for(R"({"sid": 1002, "email": "b@example.org"})"),
      has_text("NEEDS REVIEW: the answers have the student id S1001, and the upload is from 1002"));
  for (const char* users :
       {R"({"sid": "s1002"}, {"sid": "s1001"})", R"({"sid": "7", "email": "s1001@example.org"})",
        R"({"sid": null, "email": "b@example.org"})", "broken"})
    CHECK_THAT(results_for(users), !has_text("NEEDS REVIEW"));
}

}  // namespace
}  // namespace warpschool::authoring
