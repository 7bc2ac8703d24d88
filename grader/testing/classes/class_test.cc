#include "support/zip.h"
#include "testing/classes/staged_class.h"

namespace warpschool::classes {
namespace {

using testing::has_text;
using testing::ScratchCourse;
using testing::ShellResult;

// Few distinct kernels, which the shared cache has already compiled: these tests are about the
// rest.
Files work_of(const ScratchCourse& course, const std::string& student,
              const std::string& offset = "") {
  const course::Lesson lesson = course::Course(course.root()).lesson("01");
  const std::map<std::string, std::string> changes = {{offset.empty() ? "" : "offset", offset}};
  return {solved(lesson, "", changes).kernel, solved(lesson, student).answers};
}

void hand_in(const ScratchCourse& course, const std::string& folder, const Files& files) {
  course.write("class/" + folder + "/kernel.cu", files.kernel);
  course.write("class/" + folder + "/answers.toml", files.answers);
}

std::string cell(const ScratchCourse& course, const std::string& student) {
  return read_gradebook(course.root() / "class-graded").at(student).at("01-fill");
}

constexpr const char* kGrade = "grader class grade --lessons 01 --allow-uncontained ";

}  // namespace

TEST_CASE("a class with every kind of bad submission gets the marks that are due") {
  if (!StagedClass::can_contain()) SKIP_TEST("this machine has no sandbox");
  const StagedClass staged(true);
  const ShellResult result = staged.course.run("grader class grade class");
  INFO(result.out << result.err);
  REQUIRE(result.exit_code == 0);
  staged.check_marks();
  const std::string book = staged.course.read("class-graded/gradebook.json");
  for (const char* listed :
       {"no kernel was handed in", "`a.cu` and `b.cu` differ", "the path `../escape.cu` leaves",
        "`notes` is a link", "unpacks to more than 256 MiB",
        "`My Kernel (1).CU.txt` was taken as kernel.cu", "answers.toml:1: "}) {
    CHECK_THAT(book, has_text(listed));
  }
  size_t student = 0;
  for (const char* cause :
       {"null", "still running", "process", "memory", "file", "no kernel was launched",
        "no kernel was launched", "network", "file not found", "exit"}) {
    const std::string feedback =
        staged.course.read("class-graded/feedback/s000" + std::to_string(student++) + ".txt");
    CHECK_THAT(feedback.substr(feedback.find("==== 02"), 300), has_text(cause));
  }
  CHECK_THAT(staged.course.read("class-graded/overview.html"), has_text("only block 0 is right"));
  CHECK_THAT(staged.course.run("grader class grade class").err, has_text(": 0 to grade"));
}

TEST_CASE("a class that is killed half way resumes to the same marks") {
  if (!StagedClass::can_contain()) SKIP_TEST("this machine has no sandbox");
  const StagedClass staged(false);
  // With a warm cache, a small class would be done before the kill.
  staged.course.run(R"sh([ -n "$WARPSCHOOL_TEST_STUDENTS" ] || unset GRADER_CACHE_DIR
    grader class grade class &
    until [ "$(ls class-graded/data/results 2>/dev/null | wc -l)" -ge 2 ] || ! kill -0 $!; do sleep 0.05; done; kill -9 $!; wait)sh");
  REQUIRE_FALSE(fs::exists(staged.course.root() / "class-graded/gradebook.csv"));
  const ShellResult resumed = staged.course.run("grader class grade class");
  CHECK_THAT(resumed.err, !has_text(" 0 unchanged") && !has_text(": 0 to grade"));
  staged.check_marks();
}

TEST_CASE("with no sandbox, a class is graded only on request") {
  const ScratchCourse course;
  hand_in(course, "ada", work_of(course, "ada"));
  const ShellResult refused =
      course.run("GRADER_SANDBOX_WITHOUT=landlock,seccomp,user grader class grade class");
  CHECK(refused.exit_code == 3);
  CHECK_THAT(refused.err, has_text("--allow-uncontained"));
}

TEST_CASE("marks survive a regrade, and reopen when the answer changes") {
  const ScratchCourse course;
  course.write("lessons/01-fill/lesson.toml",
               course.read("lessons/01-fill/lesson.toml") +
                   "[[questions]]\nid = 'why'\nkind = 'text'\npoints = 2\nprompt = 'Why?'\n");
  Files files = work_of(course, "s1");
  files.answers += "[why]\nanswer = <b>the mask</b>\n";
  hand_in(course, "ada", files);
  course.run(std::string(kGrade) + "class");
  CHECK(cell(course, "ada").empty());
  CHECK_THAT(course.run("grader class mark class-graded").out,
             has_text("ada 01-fill why: to be marked, out of 2: <b>the mask</b>"));
  CHECK_THAT(course.read("class-graded/overview.html"),
             has_text("&lt;b&gt;the mask") && !has_text("<b>the mask"));
  CHECK(course.run("grader class mark class-graded s1 1 why --points 3").exit_code == 2);
  CHECK(course.run("grader class mark class-graded s1 1 why --points 1,5 --comment Close.")
            .exit_code == 0);
  CHECK(cell(course, "ada") == "11.5");
  CHECK_THAT(course.read("class-graded/feedback/ada.txt"),
             has_text("Marked by your instructor. Close."));

  course.write("class/ada/kernel.cu", work_of(course, "s1", "threadIdx.x").kernel);
  CHECK_THAT(course.run(std::string(kGrade) + "class").err, has_text("1 to grade"));
  CHECK(cell(course, "ada") == "8.5");
  course.run("grader class mark class-graded ada fill --points 4");
  CHECK(cell(course, "ada") == "4");

  course.edit("class/ada/answers.toml", "the mask", "the grid");
  CHECK_THAT(course.run(std::string(kGrade) + "class").out,
             has_text("reopened: you gave 1.5") && has_text("reopened: you gave 4"));
  CHECK(cell(course, "ada").empty());
}

TEST_CASE("a Canvas download is graded, and its gradebook filled in") {
  const ScratchCourse course;
  const Files first = work_of(course, "s1");
  const Files second = work_of(course, "s1", "threadIdx.x");
  course.write(
      "class.zip",
      support::zip_of({{"ada_101_900_kernel.cu", second.kernel},
                       {"ada_101_901_answers.toml", first.answers},
                       {"ada_LATE_101_1000_kernel-1.cu", first.kernel},
                       {"bo_102_902_work.zip",
                        support::zip_of({{"exercises/01-fill/kernel.cu", second.kernel},
                                         {"exercises/01-fill/answers.toml", second.answers}})},
                       {"cy_103_903_essay.pdf", "%PDF"},
                       {"../evil.cu", ""}}));
  const std::string title =
      "\xEF\xBB\xBFNotes 2026;;\r\nStudent;ID;SIS User ID;Section;Week 1 (77)\r\n    Points "
      "Possible;;;;5,00\r\n";
  course.write(
      "grades.csv",
      title + "\"Ñ, Ada\";101;s1;A;\r\n=Bo;102;s2;A;\r\nCy;103;s3;A;\r\nDi;104;s4;A;2,50\r\n");
  const ShellResult graded = course.run(std::string(kGrade) + "class.zip --roster grades.csv");
  CHECK_THAT(graded.out, has_text("the student id s1 is also used by bo_102") &&
                             has_text("Di (104) is on the roster") &&
                             has_text("`../evil.cu` is refused"));
  CHECK_THAT(
      course.read("class-graded/gradebook.csv"),
      has_text("ada_101,ada,s1,10,01-fill,\nbo_102,bo,s1,7,,\ncy_103,cy,,,,01-fill missing\n"));

  CHECK(course.run("grader class export class-graded grades.csv --column 'Week 1'").exit_code == 0);
  CHECK(course.read("class-graded/grades-filled.csv") ==
        title + "Ñ, Ada;101;s1;A;5\r\n'=Bo;102;s2;A;3,5\r\nCy;103;s3;A;\r\nDi;104;s4;A;2,50\r\n");
  CHECK_THAT(course.run("grader class export class-graded grades.csv --column 01=Week2").err,
             has_text("Section | Week 1 (77)"));
  course.run("grader class export class-graded grades.csv");
  CHECK_THAT(course.read("class-graded/grades-filled.csv"),
             has_text("(77);01-fill\r\n    Points Possible;;;;5,00;10\r\nÑ, Ada;101;s1;A;;10\r\n"));
}

TEST_CASE("a Moodle download is graded, and its worksheet filled in") {
  const ScratchCourse course;
  const Files files = work_of(course, "s9", "threadIdx.x");
  course.write(
      "class.zip",
      support::zip_of({{"week1/=Zoë Ü_55_assignsubmission_file_/kernel.cu", files.kernel},
                       {"week1/=Zoë Ü_55_assignsubmission_file_/answers.toml", files.answers}}));
  const std::string header =
      "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Feedback als Kommentar\n";
  course.write("sheet.csv",
               header + "Teilnehmer/in55,Zoë Ü,Abgegeben - 2 Stunden zu spät,,\"100,00\",\n");
  CHECK_THAT(course.run(std::string(kGrade) + "class.zip --roster sheet.csv").out,
             has_text("the student id s9 is not on the roster"));
  CHECK_THAT(course.read("class-graded/gradebook.csv"),
             has_text("'=Zoë Ü_55,'=Zoë Ü,s9,7,01-fill,\n"));
  course.write("odd.csv", header + "Teilnehmer/in55,Zoë Ü,,,n/a,\n");
  CHECK_THAT(course.run("grader class export class-graded odd.csv --column Bewertung").err,
             has_text("the maximum for `Bewertung` is `n/a`"));
  course.run("grader class export class-graded sheet.csv --output filled.csv");
  CHECK(course.read("filled.csv") ==
        header +
            "Teilnehmer/in55,Zoë Ü,Abgegeben - 2 Stunden zu spät,70,\"100,00\",01-fill: 7/10\n");
}

}  // namespace warpschool::classes
