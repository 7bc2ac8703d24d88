// What users stored with release fe5d698 opens whole.
#include <nlohmann/json.hpp>

#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"

namespace warpschool::classes {
namespace {

using Json = nlohmann::json;
using testing::has_text;

// Today's first lesson, with the stored files laid over it.
class OldCourse : public testing::ScratchCourse {
 public:
  OldCourse() : ScratchCourse({"01-fill"}) {
    for (const char* part : {"course", "class"}) {
      fs::copy(testing::source_dir() / "grader/testing/testdata/v1" / part, root(),
               fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
  }

  std::string must(const std::string& command) const {
    const testing::ShellResult result = run(command);
    INFO(command << "\n" << result.out << result.err);
    REQUIRE(result.exit_code == 0);
    CHECK_THAT(result.err, !has_text("damaged"));
    return result.out;
  }
};

// Fields may have been added since, and none may have changed.
void check_holds(const Json& now, const Json& before) {
  const Json fields = now.flatten();
  const Json old_fields = before.flatten();
  for (const auto& [pointer, value] : old_fields.items()) {
    INFO(pointer);
    CHECK(fields.value(pointer, Json("absent")) == value);
  }
}

TEST_CASE("release 1: exercises, answers, progress, runs, a sweep and an own lesson open whole") {
  const OldCourse course;
  CHECK_THAT(course.must("grader list"), has_text("passed 10/10") && has_text("passed 10/12") &&
                                             has_text("2 of 2 lessons finished"));
  CHECK_THAT(course.must("grader id"), has_text("s1001"));
  CHECK_THAT(course.must("grader check 01 --backend sim"), has_text("10/10, passed."));
  // Its write-up names a measured figure, which is a veto unless the run is on record.
  CHECK_THAT(course.must("grader report 20 --backend sim --output page.html"),
             has_text("10/12, passed."));
  CHECK_THAT(course.read("page.html"), has_text("Made-up GPU") && !has_text("is left out"));
  CHECK(Json::parse(course.read(".grader/progress.json"))["lessons"]["01-fill"]["hints"] == 2);
  CHECK_THAT(course.must("grader verify 20 --quick"), has_text("1 of 1 lesson verified."));
}

TEST_CASE("release 1: a graded class keeps its marks, takes more, and is exported") {
  const OldCourse course;
  const std::string book = course.read("week1-graded/gradebook.csv");
  const std::string filled = course.read("week1-graded/grades-filled.csv");
  const Json details = Json::parse(course.read("week1-graded/gradebook.json"));
  course.must("rm week1-graded/grade*");

  CHECK_THAT(course.must("grader class mark week1-graded"),
             has_text("s1003_103 20-square why: to be marked"));
  CHECK(course.read("week1-graded/gradebook.csv") == book);
  check_holds(Json::parse(course.read("week1-graded/gradebook.json")), details);
  CHECK_THAT(course.read("week1-graded/feedback/s1001_101.txt"),
             has_text("Say what they would overwrite."));
  CHECK_THAT(course.read("week1-graded/feedback/s1002_102.txt"),
             has_text("Shown in the lab.") && has_text("never written"));
  course.must("grader class export week1-graded grades.csv");
  CHECK(course.read("week1-graded/grades-filled.csv") == filled);

  course.must("grader class mark week1-graded s1003 20 why --points 2");
  const auto check_export = [&] {
    course.must("grader class export week1-graded grades.csv");
    CHECK_THAT(course.read("week1-graded/grades-filled.csv"),
               has_text("s1001,A,10,11.5\ns1002,102,s1002,A,6,2\ns1003,103,s1003,A,3,5\n"));
  };
  check_export();

  // The download holds the zip from `submit`. A new grader grades everything again.
  course.must("grader class grade week1.zip --allow-uncontained");
  CHECK(Json::parse(course.read("week1-graded/data/class.json"))["seed"] == 4711);
  CHECK_THAT(course.read("week1-graded/feedback/s1002_102.txt"),
             has_text("--seed ") && !has_text("--seed 4711"));
  CHECK_THAT(course.run("grader class grade week1.zip --allow-uncontained --seed 4711").err,
             has_text("this seed is so small"));
  check_export();
}

}  // namespace
}  // namespace warpschool::classes
