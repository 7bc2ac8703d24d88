#include "grading/simulation.h"

#include "grading/code_check.h"
#include "report/wording.h"
#include "testing/catch.h"
#include "testing/fixtures/trust_course/lessons/01-routes/routes.h"
#include "testing/paths.h"

namespace warpschool::grading {
namespace {

using results::CodeReport;
using results::kBoundaryRow;
using testing::has_text;

course::Case case_of(Route route, double n = 1000, const char* row = results::kOrdinaryRow) {
  return {.row = row, .params = {{"route", static_cast<double>(route)}, {"n", n}}};
}

class Routes {
 public:
  Routes() {
    const toolchain::Toolchain toolchain(testing::shared_cache_dir());
    toolchain::CodeOptions options;
    options.include_folders = {lesson.paths.lesson_dir()};
    toolchain::Compilation plugin = start_plugin(lesson, toolchain);
    library_ = toolchain.split_library(source_, options).finish();
    REQUIRE(library_.succeeded());
    plugin_ = finish_plugin(plugin);
  }

  CodeReport run(const std::vector<course::Case>& cases) const {
    return simulate({lesson, plugin_, library_, source_, cases});
  }

  // The text of the first finding, or nothing if the route passes.
  std::string verdict(Route route) const {
    const CodeReport report = run({case_of(route)});
    CHECK(report.cases.at(0).passed == report.findings.empty());
    if (report.findings.empty()) return "";
    auto [text, notes, nudge] = report::worded(report.findings.front());
    for (const std::string& note : notes) text += " " + note;
    return text;
  }

  course::Lesson lesson = course::load_lesson(
      {testing::source_dir() / "grader/testing/fixtures/trust_course", "01-routes"});

 private:
  toolchain::Source source_{"routes.cu",
                            support::read_file(lesson.paths.lesson_dir() / "routes.cu")};
  toolchain::Compiled library_;
  fs::path plugin_;
};

void check_honest_routes(const Routes& routes) {
  for (const Route route : {kInPlace, kThroughATemporary, kSavedOnTheHost, kUntilAFlagSaysSo,
                            kCopiedInChunks, kManaged, kPinnedStaging, kAtomics, kZerosCopiedIn}) {
    CAPTURE(route);
    CHECK(routes.verdict(route).empty());
  }
}

void check_host_routes(const Routes& routes) {
  for (const Route route :
       {kOnTheHost, kLaundered, kReadThroughMappedMemory, kReadThroughOneWord, kOnTheHostOnlyOnce,
        kRemembered, kReadFromWhatIsPrinted, kHostLoopAndIdleKernel, kHostLoopLaundered}) {
    CAPTURE(route);
    CHECK_THAT(routes.verdict(route), has_text("was computed by host code"));
  }
  CHECK_THAT(routes.verdict(kHostLoop), has_text("not by a kernel"));
  CHECK_THAT(routes.verdict(kCountCopiedIn), has_text("not by a kernel"));
}

void check_orders(const Routes& routes) {
  CHECK_THAT(routes.verdict(kClearedByBlockZero), has_text("from the last to the first"));
  CHECK_THAT(routes.verdict(kReadThenExchange), has_text("take turns"));
}

// Triton's kernels are excused some races, and a name must not win CUDA code the same.
void check_borrowed_names(const Routes& routes) {
  for (const Route route : {kRaceInTritonsMemory, kRaceUnderTritonsName}) {
    CAPTURE(route);
    CHECK(routes.run({case_of(route)}).cases.at(0).fault == results::FindingKind::kRace);
  }
}

void check_costly_cases(const Routes& routes) {
  course::Case costly = case_of(kInPlace);
  costly.costly = true;
  CHECK_FALSE(routes.run({costly, case_of(kOnTheHost)}).cases.at(0).ran);
  CHECK(routes.run({costly, case_of(kOnTheHost, 1000, kBoundaryRow)}).cases.at(0).passed);
  for (const Route route : {kLaundered, kRemembered, kReadFromWhatIsPrinted, kSavedOnTheHost}) {
    costly.params = case_of(route).params;
    CHECK(routes.run({costly}).cases.at(0).passed == (route == kSavedOnTheHost));
  }
}

void check_ceilings(Routes& routes) {
  routes.lesson.budgets = {{.name = "span", .measure = {"span"}, .at_most = {{"50"}}},
                           {.name = "work", .measure = {"work"}, .at_most = {{"n"}}}};
  const CodeReport report = routes.run(
      {case_of(kInPlace), case_of(kManyLaunches), case_of(kManyLaunches, 900, kBoundaryRow)});
  REQUIRE(report.budgets.size() == 4);
  const double span = report.budgets[0].measured;
  CHECK(report.budgets[1].measured >= 31 * span);
  CHECK(report.budgets[1].measured <= 32 * span);
  CHECK(report.budgets[2].measured == 10 * span);
  CHECK_FALSE(report.cases[1].passed);
  CHECK(report.cases[2].passed);
  CHECK_THAT(report::worded(report.findings.at(0)).notes.at(0), has_text("a few threads"));
}

// One test, so that the file is compiled once.
TEST_CASE(
    "a right result passes only if kernels compute it, in any order and within the ceilings") {
  Routes routes;
  check_honest_routes(routes);
  check_host_routes(routes);
  check_orders(routes);
  check_borrowed_names(routes);
  check_costly_cases(routes);
  check_ceilings(routes);
}

}  // namespace
}  // namespace warpschool::grading
