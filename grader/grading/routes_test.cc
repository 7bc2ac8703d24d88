#include <algorithm>

#include "course/course.h"
#include "course/solution.h"
#include "grading/code_check.h"
#include "results/scorecard.h"
#include "testing/catch.h"
#include "testing/compiled_ptx.h"
#include "testing/edition.h"
#include "testing/paths.h"

namespace warpschool::grading {
namespace {

using toolchain::Route;

// The whole report, with every launch's counters, and the code that was run.
void compare_routes(const course::Lesson& lesson, const std::string& text) {
  const toolchain::Source source{"kernel.cu", text};
  const toolchain::Toolchain quick(testing::shared_cache_dir(), Route::kQuick);
  const toolchain::Toolchain full(testing::shared_cache_dir(), Route::kFull);
  const CheckOptions options{.backend = Backend::kSimulator, .record_launches = true};
  const bool reports_agree =
      results::code_report_to_json(check_code(lesson, quick, source, options)) ==
      results::code_report_to_json(check_code(lesson, full, source, options));
  CHECK(reports_agree);

  const toolchain::Compiled made = quick.split_library(source, code_options(lesson)).finish();
  const toolchain::Compiled due = full.split_library(source, code_options(lesson)).finish();
  CHECK(testing::comparable_ptx(made.ptx) == testing::comparable_ptx(due.ptx));
  CHECK(made.kernels == due.kernels);
  if (due.succeeded() && made.route != Route::kQuick) WARN("it took the full route");

  toolchain::CodeOptions twin = code_options(lesson);
  twin.debug = std::ranges::any_of(lesson.cases(options.seed), &course::Case::debug);
  if (!twin.debug) return;
  CHECK(testing::comparable_ptx(quick.ptx(source, twin).finish().ptx) ==
        testing::comparable_ptx(full.ptx(source, twin).finish().ptx));
}

TEST_CASE("both routes of the compiler give one report") {
  for (const char* id : {"02-vector-add", "16-rmsnorm"}) {
    INFO(id);
    testing::skip_if_withheld(std::string("solutions/") + id);
    const course::Lesson lesson = course::Course(testing::source_dir()).lesson(id);
    const course::Solution solution = course::load_solution(lesson).value();
    const std::string text = solution.wrong.at(0).applied_to(solution.kernel);
    compare_routes(lesson, text);
    const toolchain::Toolchain quick(testing::shared_cache_dir(), Route::kQuick);
    CHECK(quick.split_library({"kernel.cu", text}, code_options(lesson)).finish().route ==
          Route::kQuick);
  }
}

// This takes minutes, so it runs only when asked for: see docs/contributing.md.
TEST_CASE("both routes give one report for every filling", "[.routes]") {
  const course::Course course(testing::source_dir());
  for (const std::string& id : course.lesson_ids()) {
    DYNAMIC_SECTION(id) {
      const course::Lesson lesson = course.lesson(id);
      const course::Solution solution = course::load_solution(lesson).value();
      compare_routes(lesson, solution.kernel.plain());
      for (const auto* variations : {&solution.wrong, &solution.right}) {
        for (const course::Variation& variation : *variations) {
          INFO(variation.name);
          compare_routes(lesson, variation.applied_to(solution.kernel));
        }
      }
    }
  }
}

}  // namespace
}  // namespace warpschool::grading
