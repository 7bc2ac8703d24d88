#include "grading/kernel_check.h"

#include <algorithm>
#include <map>

#include "course/course.h"
#include "course/slots.h"
#include "course/solution.h"
#include "course/starters.h"
#include "course/tokens.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"

namespace warpschool::grading {
namespace {

bool same_tokens(const std::string& first, const std::string& second) {
  return std::ranges::equal(course::code_tokens(first), course::code_tokens(second), {},
                            &course::Token::text, &course::Token::text);
}

// The fillings as a student wrote them on `old`, where its given code has other names.
course::Fillings with_old_names(course::Fillings fillings, const course::Starter& current,
                                const course::Starter& old) {
  const course::Code now = course::given_code(current.source);
  const course::Code then = course::given_code(old.source);
  if (now.size() != then.size()) return fillings;
  std::map<std::string, std::string> names;
  for (size_t at = 0; at < now.size(); ++at) {
    if (now[at].is_word() && now[at].text != then[at].text) names[now[at].text] = then[at].text;
  }
  for (auto& [span, text] : fillings) {
    const std::vector<course::Token> tokens = course::code_tokens(text);
    for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
      if (names.contains(token->text))
        text.replace(token->begin, token->end - token->begin, names.at(token->text));
    }
  }
  return fillings;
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
      const course::Starter work{
          1, first.source.filled(with_old_names(fillings, starters.current, first))};
      results::Scorecard card{
          .source = work.exercise_text(id, with_old_names(variation.add, starters.current, first))};
      const course::Edits edits = starters.compare(starters.origin_of(card.source), card.source);
      for (const auto* findings : {&edits.refused, &edits.guards, &edits.blanks}) {
        for (const results::Finding& finding : *findings)
          FAIL_CHECK(report::worded(finding).message);
      }
      // `verify` runs this very code for every lesson, so only other code needs a run here.
      const std::string verified = variation.applied_to(solution->kernel);
      const std::optional<std::string> moved = starters.moved_forward(card.source);
      const std::string compiled =
          moved ? starters.compare(starters.current, *moved).compiled : edits.compiled;
      if (same_tokens(compiled, starters.compare(starters.current, verified).compiled) ||
          &variation != &honest.back()) {
        continue;
      }
      check_kernel(lesson, testing::shared_cache_dir(), {.backend = Backend::kSimulator}, card);
      CHECK(card.code_passed);
    }
  }
}

// Work that can be moved to the current starter never includes that header.
TEST_CASE("work on version 1 of lesson 18 may use the names of patch.cuh") {
  testing::skip_if_withheld("solutions/18-pipelining");
  const course::Lesson lesson = course::Course(testing::source_dir()).lesson("18-pipelining");
  const std::optional<course::Solution> solution = course::load_solution(lesson);
  REQUIRE(solution);
  course::Fillings fillings;
  for (const course::Span& span : solution->kernel.spans) {
    if (span.editable()) fillings[span.name] = span.text;
  }
  fillings.at("prologue") += "static_assert(patch::kPatch * patch::kPatchesAcross == kTile);";
  const course::Starter work{1, course::load_starters(lesson).older.at(0).source.filled(fillings)};
  results::Scorecard card{.source = work.exercise_text(lesson.id())};
  check_kernel(lesson, testing::shared_cache_dir(), {.backend = Backend::kSimulator}, card);
  CHECK(card.code_passed);
  CHECK_THAT(card.code.notices.at(0), testing::has_text("was checked there"));
}

}  // namespace warpschool::grading
