#include "teaching/classroom/marking.h"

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
  CHECK_THROWS_WITH(paper.mark({"101", "01", "q9", "1"}), has_text("the rows are ordinary, why"));
  for (const char* points : {"2.5", "-1", "", "nan", "1 point"})
    CHECK_THROWS_WITH(paper.mark({"101", "01", "why", points}), has_text("from 0 to 2"));
  CHECK_THROWS_WITH(paper.mark({.student = "101", .lesson = "01", .clear = true}),
                    "there is no such mark to clear");
}

}  // namespace
}  // namespace warpschool::classroom
