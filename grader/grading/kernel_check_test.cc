#include "grading/kernel_check.h"

#include <algorithm>

#include "course/course.h"
#include "course/solution.h"
#include "course/starters.h"
#include "course/tokens.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace warpschool::grading {
namespace {

bool same_tokens(const std::string& first, const std::string& second) {
  return std::ranges::equal(course::code_tokens(first), course::code_tokens(second), {},
                            &course::Token::text, &course::Token::text);
}

}  // namespace

TEST_CASE("honest work on version 1 of every starter still passes") {
  const course::Course course(testing::source_dir());
  for (const std::string& id : course.required_ids()) {
    const course::Lesson lesson = course.lesson(id);
    const std::optional<course::Solution> solution = course::load_solution(lesson);
    if (!solution) SKIP_TEST("the solutions are withheld");
    const course::Starters starters = course::load_starters(lesson);
    const course::Starter& first = starters.older.empty() ? starters.current : starters.older[0];
    std::vector<course::Variation> honest = solution->right;
    honest.push_back({.name = "the solution"});
    for (const course::Variation& variation : honest) {
      INFO(id << ": " << variation.name);
      course::Fillings fillings;
      for (const course::Span& span : solution->kernel.filled(variation.fill).spans) {
        if (span.editable()) fillings[span.name] = span.text;
      }
      const course::Starter work{1, first.source.filled(fillings)};
      results::Scorecard card{.source = work.exercise_text(id, variation.add)};
      const course::Edits edits = starters.compare(starters.origin_of(card.source), card.source);
      for (const auto* findings : {&edits.refused, &edits.guards, &edits.blanks}) {
        for (const results::Finding& finding : *findings)
          FAIL_CHECK(report::worded(finding).message);
      }
      // `verify` runs this very code for every lesson, so only other code needs a run here.
      const std::string verified = variation.applied_to(solution->kernel);
      if (same_tokens(edits.compiled, starters.compare(starters.current, verified).compiled) ||
          &variation != &honest.back()) {
        continue;
      }
      check_kernel(lesson, testing::shared_cache_dir(), {.backend = Backend::kSimulator}, card);
      CHECK(card.code_passed);
    }
  }
}

}  // namespace warpschool::grading
