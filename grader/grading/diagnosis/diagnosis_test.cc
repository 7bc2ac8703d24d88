#include "grading/diagnosis/diagnosis.h"

#include "grading/code_check.h"
#include "grading/diagnosis/smaller_cases.h"
#include "report/wording.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/fixtures/mistaken_product.h"
#include "testing/paths.h"

namespace warpschool::grading {
namespace {

using results::Params;
using testing::has_text;
using Values = std::vector<double>;

course::Lesson lesson_with(const std::vector<std::vector<course::CaseGroup::Values>>& groups) {
  course::Lesson lesson;
  for (const auto& params : groups) lesson.case_groups.push_back({.params = params});
  return lesson;
}

using Groups = std::vector<std::vector<course::CaseGroup::Values>>;

// The mistake's number is negative, which keeps it as it is.
course::CaseGroup::Values mistake_param(Mistake mistake) {
  return {"mistake", {-static_cast<double>(mistake)}};
}

class Products {
 public:
  Products() {
    const toolchain::Toolchain toolchain(testing::shared_cache_dir());
    toolchain::CodeOptions options;
    options.include_folders = {folder_};
    toolchain::Compilation plugin = toolchain.plugin(folder_ / "mistaken_product_cases.cc", {});
    library_ = toolchain.split_library(source_, options).finish();
    REQUIRE(library_.succeeded());
    plugin_ = finish_plugin(plugin);
  }

  std::string told(Mistake mistake, double n = 9, bool fragile = false) {
    const course::CaseGroup::Values which = mistake_param(mistake);
    Groups groups = {{{"m", {7}}, {"n", {n}}, {"k", {6}}, which},
                     {{"m", {1, 2, 40}}, {"n", {1, 2, 40}}, {"k", {1, 2, 40}}, which}};
    for (auto& group : groups) {
      if (fragile) group.push_back({"fragile", {-1}});
    }
    return told_of(groups);
  }

  // The whole text of the first finding, in the first case.
  std::string told_of(const Groups& groups) {
    const course::Lesson lesson = lesson_with(groups);
    const SimulationRequest request{lesson, plugin_, library_, source_, {lesson.cases(1).front()}};
    results::CodeReport report = simulate(request);
    const results::CodeReport before = report;
    diagnose(request, report);
    REQUIRE(report.findings.size() == before.findings.size());
    CHECK(report.cases.at(0).passed == before.cases.at(0).passed);
    if (report.findings.empty()) return "";
    finding = report.findings.front();
    CHECK(finding.index == before.findings.front().index);
    const auto [message, notes, nudge] = report::worded(finding);
    return message + "\n" + support::join(notes, "\n") + "\n" + nudge;
  }

  results::Finding finding;

 private:
  fs::path folder_ = testing::source_dir() / "grader/testing/fixtures";
  toolchain::Source source_{"product.cu", support::read_file(folder_ / "mistaken_product.cu")};
  toolchain::Compiled library_;
  fs::path plugin_;
};

// One test, so that the files are compiled once.
TEST_CASE("a wrong value is traced on the smallest case that fails in the same way") {
  Products products;
  CHECK(products.told(kNone).empty());
  CHECK_THAT(products.told(kSwapped),
             has_text("a row and a column of `b` are swapped") && has_text("m = 1, n = 2, k = 2") &&
                 has_text("it needs        a[0, 0..1], b[0..1, 0]") &&
                 has_text("yours came from a[0, 0..1], b[0, 0], b[0, 1]") &&
                 has_text("it has b[0, 1], from line 24, in place of b[1, 0]") &&
                 has_text("expected c[0, 0..1]") && has_text("by block 0, thread 0, on line 33"));
  CHECK(products.finding.line == 33);
  CHECK(products.finding.other_line == 24);
  CHECK_THAT(products.told(kSwapped, 2000),
             has_text("are swapped") && has_text("m = 1, n = 2, k = 2"));
  // A heavy case, in which n can only go down after m has.
  CHECK_THAT(
      products.told_of({{{"m", {400}}, {"n", {530}}, {"k", {6}}, mistake_param(kLastTermMissing)},
                        {{"m", {1, 2, 40}}, {"n", {3, 4, 41}}, {"k", {1, 2, 40}}}}),
      has_text("no thread loads a[0, 1]") && has_text("m = 3, n = 4, k = 2"));
  CHECK_THAT(products.told(kRowLength), has_text("`b` is read with the wrong row length"));
  CHECK_THAT(products.told(kTransposed, 7),
             has_text("transposed") && has_text("the right value for c[1, 0]"));
  CHECK_THAT(products.told(kLastTermMissing),
             has_text("m = 1, n = 1, k = 2") && has_text("no thread loads a[0, 1]"));
  CHECK_THAT(products.told(kLastTermTwice), has_text("if it is added once, the result is right"));
  CHECK_THAT(products.told(kOverwritten), has_text("overwritten instead of added to"));
  CHECK_THAT(products.told(kFiller), has_text("the 1 that masked-off threads hold"));
  CHECK_THAT(products.told(kRoundedEarly), has_text("rounded too early") && has_text("on line 5"));
  CHECK_THAT(products.told(kOverflow), has_text("on line 28, exp(") && has_text("gives inf"));
  CHECK_THAT(products.told(kHalved), has_text("each is 0.5 times") &&
                                         has_text("your code computed a[0, 0] * b[0, 0] * 0.5"));
  CHECK_THAT(products.told(kChangedValue), has_text("takes a changed value") &&
                                               has_text("on line 29, a step takes") &&
                                               has_text("with a[0, 0] * b[0, 0] in its place"));
  CHECK_THAT(products.told(kOrder), has_text("in the wrong order") && has_text("line 30, sqrt("));
  CHECK_THAT(products.told(kOperation), has_text("wrong operation") && has_text("line 31, min("));
  CHECK_THAT(products.told(kRowFactor),
             has_text("wrong by one factor") && has_text("from line 32") && has_text("with 1 in"));
  CHECK_THAT(products.told(kShortGrid),
             has_text("the grid's size was 1, and each block's size was 32") &&
                 has_text("m = 4, n = 9, k = 1") && has_text("passes with m = 3 or n = 8"));
  CHECK_THAT(products.told(kSwapped, 9, true),
             has_text("In that case:") && has_text("are swapped"));
}

Values below(const course::Lesson& lesson, const Params& params, size_t param) {
  return SmallerCases(lesson, 1, params).values_below(params, param);
}

TEST_CASE("a smaller case keeps to what the lesson's own cases show") {
  const course::Lesson sizes = lesson_with({{{"n", {0, 48, 160, 4000}}, {"warps", {2, 8, 32}}}});
  CHECK(below(sizes, {{"n", 48}, {"warps", 2}}, 0) == Values{16, 32});
  CHECK(below(sizes, {{"n", 160}, {"warps", 32}}, 1) == Values{2, 8});

  const course::Lesson strides = lesson_with({{{"width", {2, 5, 40}}, {"stride", {41, 64, 0}}},
                                              {{"width", {3, 60}, true}, {"stride", {75}}}});
  CHECK(below(strides, {{"width", 5}, {"stride", 41}}, 0) == Values{2, 3, 4});
  CHECK(below(strides, {{"width", 38}, {"stride", 41}}, 1) == Values{39, 40});

  const course::Lesson odd = lesson_with({{{"side", {3, 7, 33}}, {"scale", {0.5, 2, 40}}}});
  CHECK(below(odd, {{"side", 9}, {"scale", 2}}, 0) == Values{3, 5, 7});
  CHECK(below(odd, {{"side", 9}, {"scale", 40}}, 1).empty());

  const course::Lesson squares =
      lesson_with({{{"m", {1}}, {"n", {1}}}, {{"m", {50}}, {"n", {50}}}});
  const Params square = {{"m", 50}, {"n", 50}};
  CHECK(SmallerCases(squares, 1, square).changed(square, 0, 1) == Params{{"m", 1}, {"n", 1}});
}

}  // namespace
}  // namespace warpschool::grading
