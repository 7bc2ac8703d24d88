#include "teaching/classroom/marking.h"

#include "support/text.h"
#include "teaching/classroom/marks_sheet.h"
#include "teaching/classroom/output.h"
#include "teaching/classroom/summary.h"
#include "testing/catch.h"
#include "testing/classes/paper_class.h"

namespace warpschool::classroom {
namespace {

using classes::PaperClass;
using testing::has_text;

TEST_CASE("a mark settles a question, an override the lesson, and either can be taken back") {
  PaperClass paper;
  paper.add("s1", "101", 8, "Because.");
  CHECK(paper.cell("s1") == "incomplete");
  paper.mark({"101", "1", "Why", "1,5"});
  CHECK(paper.cell("s1") == "9.5");
  paper.mark({"s1", "fill", "", "4", "Seen in the lab."});
  CHECK(paper.cell("s1") == "4");
  CHECK(paper.outcome("s1").comment == "Seen in the lab.");
  paper.mark({.student = "s1", .lesson = "01", .clear = true});
  CHECK(paper.cell("s1") == "9.5");
}

TEST_CASE("an override reopens when the work changes") {
  PaperClass paper;
  paper.add("s1", "", 8);
  paper.mark({"s1", "01", "", "4"});
  paper.work(0).kernel = paper.folder.store().put("// newer");
  CHECK(paper.cell("s1") == "incomplete");
  CHECK_THAT(paper.outcome("s1").open.at(0).text, has_text("reopened: you gave 4"));
}

TEST_CASE("a mark that cannot be meant is refused") {
  PaperClass paper;
  paper.add("twin", "101", 8, "Because.");
  paper.add("twin", "102", 8);
  CHECK_THROWS_WITH(paper.mark({"twin", "01", "", "1"}),
                    "`twin` could be `twin_101` or `twin_102`");
  CHECK_THROWS_WITH(paper.mark({"twin_10", "01", "", "1"}), has_text("Did you mean `twin_101`"));
  CHECK_THROWS_WITH(paper.mark({"101", "17", "", "1"}),
                    "`17` does not name one of this class's lessons: 01-fill");
  CHECK_THROWS_WITH(paper.mark({"101", "01", "q9", "1"}), has_text("the rows are ordinary, why"));
  for (const char* points : {"2.5", "-1", "", "nan", "1 point"})
    CHECK_THROWS_WITH(paper.mark({"101", "01", "why", points}), has_text("from 0 to 2"));
  CHECK_THROWS_WITH(paper.mark({.student = "101", .lesson = "01", .clear = true}),
                    "there is no such mark to clear");
}

TEST_CASE("a bonus and a deduction count beside the score, and outlast a change of the work") {
  PaperClass paper;
  paper.add("s1", "", 8);
  paper.mark({"s1", "01", "bonus", "1.5"});
  paper.mark({"s1", "01", "deduction", "2"});
  paper.work(0).kernel = paper.folder.store().put("// newer");
  CHECK(paper.cell("s1") == "7.5");
  paper.mark({"s1", "01", "", "1"});
  CHECK(paper.cell("s1") == "1.5");
}

TEST_CASE("damaged marks or a damaged record stop everything, and stay as they are") {
  PaperClass paper;
  paper.add("s1", "", 8);
  paper.mark({"s1", "01", "", "4"});
  const std::string text =
      support::replace_all(support::read_file(paper.folder.marks_file()), "\"s1\"", "\"s1\",");
  support::write_file(paper.folder.marks_file(), text);
  CHECK_THROWS_WITH(write_output(paper.folder, paper.record),
                    has_text("marks.json is damaged: parse error at line"));
  CHECK_THROWS(change_marks(paper.folder, {}));
  CHECK(support::read_file(paper.folder.marks_file()) == text);
  CHECK_FALSE(fs::exists(paper.folder.root() / "gradebook.csv"));
  support::write_file(paper.folder.data_dir() / "class.json", "{\"schema\": 2}");
  CHECK_THROWS_WITH(paper.folder.load(), has_text("class.json is damaged"));
}

TEST_CASE("marks follow a student whose name is now read rightly") {
  PaperClass paper;
  paper.add("Jos‚", "", 8);
  paper.mark({"Jos‚", "01", "", "4"});
  const std::vector<Student> before = paper.record.students;
  paper.record.students[0].key = "José";
  CHECK(summarise(paper.outcomes()).notes.at(0).text ==
        "has marks of yours, and is no longer among the submissions");
  follow_renamed_students(paper.folder, before, paper.record.students);
  CHECK(paper.cell("José") == "4");
}

TEST_CASE("marks go out in a sheet and come back, all or none") {
  PaperClass paper;
  paper.add("=s1", "", 8, "-One, \"two\"");
  paper.add("s2", "", 8, "Three");
  Sheet sheet = Sheet::parse(marks_sheet(paper.outcomes()).to_csv(), "");
  REQUIRE(sheet.rows.size() == 5);
  CHECK(Row(sheet.rows[2].begin(), sheet.rows[2].end() - 1) ==
        Row{"s2", "s2", "01-fill", "why", "Three", "waiting", "2", "", "", ""});
  const auto take = [&] { change_marks(paper.folder, changes_in(sheet, "f", paper.outcomes())); };
  constexpr size_t kPoints = 7;
  sheet.rows[1][kPoints] = "1,5";
  sheet.rows[1][kPoints + 1] = "Close.";
  sheet.rows[2][kPoints] = "3";
  sheet.rows.push_back({"s2", "", "01", "bonus", "", "", "", "1"});
  CHECK_THROWS_WITH(
      take(),
      "no mark was taken, because of 1 row:\n  f, row 3: the points must be from 0 to 2, not `3`");
  sheet.rows[2][kPoints] = "0";
  take();
  CHECK(paper.cell("=s1") + " " + paper.cell("s2") == "9.5 9");
  CHECK_THAT(marks_sheet(paper.outcomes()).to_csv(),
             has_text(",1.5,2,,,Close.,v") && has_text("s2,01-fill,bonus,,1,10,"));

  sheet.rows.back()[kPoints] = "clear";
  take();
  CHECK(paper.cell("s2") == "8");
  sheet.rows.push_back(sheet.rows[2]);
  CHECK_THROWS_WITH(take(), has_text("row 7: an earlier row gives the same mark"));
  sheet.rows.pop_back();
  sheet.rows[4][kPoints] = "6";
  paper.work(1).kernel = paper.folder.store().put("// newer");
  CHECK_THROWS_WITH(take(), has_text("row 5: the work has changed since this sheet was written"));
}

TEST_CASE(
    "the overview lists everyone, counts what is unanswered, and takes no comment for a mistake") {
  PaperClass paper;
  paper.add("s1", "", 8, "Because.");
  paper.add("<s2>", "", 8);
  paper.record.absent = {"s3"};
  paper.mark({"s1", "01", "why", "1", "Say more."});
  paper.mark({"s1", "01", "deduction", "2", "No name"});
  const results::LessonSummary lesson = write_output(paper.folder, paper.record).lessons.at(0);
  CHECK(lesson.mistakes.empty());
  CHECK(lesson.unanswered == std::map<std::string, size_t>{{"Why", 1}});
  CHECK_THAT(support::read_file(paper.folder.root() / "overview.html"),
             has_text("href=\"feedback/%3Cs2%3E.html\">&lt;s2&gt;") && has_text("no submission") &&
                 has_text("Why by 1 student") && !has_text("Say more."));
  for (const char* file : {"feedback/s1.html", "feedback/s1.txt"}) {
    CHECK_THAT(support::read_file(paper.folder.root() / file),
               has_text("Say more.") && has_text("Earned: 9/10") &&
                   has_text("-2 deduction: No name") && has_text("Recorded: 7/10"));
  }
}

}  // namespace
}  // namespace warpschool::classroom
