#include "teaching/classroom/sheet.h"

#include "teaching/classroom/lms_sheet.h"
#include "testing/catch.h"

namespace warpschool::classroom {
namespace {

using testing::has_text;

TEST_CASE("a sheet is written back in its own dialect") {
  for (const char* text : {"a,b\n\"x, \"\"y\"\"\",1.5\n", "\xEF\xBB\xBFname;n\r\nÑ, A;1,5\r\n",
                           "a\tb\n\"two\nlines\"\t-2\n"}) {
    CHECK(Sheet::parse(text, "f").to_csv() == text);
  }
  CHECK(Sheet::parse("a;b\nx;2,50\n", "f").format(1.256) == "1,26");
  CHECK(Sheet::parse("sep=;\na,b;c\n", "f").rows == std::vector<Row>{{"a,b", "c"}});
  CHECK(Sheet{{{"=1+1", "-3", "@x"}}}.to_csv() == "'=1+1,-3,'@x\n");
}

TEST_CASE("a sheet that cannot be read is refused with its cause") {
  CHECK_THROWS_WITH(Sheet::parse("a,b\n\"x,1\n", "f.csv"), "f.csv:2: a quote is never closed");
  CHECK_THROWS_WITH(Sheet::parse("PK\x03\x04", "f.xlsx"), has_text("save it as CSV"));
}

TEST_CASE("the students' rows are found below titles and above totals") {
  Sheet canvas = Sheet::parse(
      "Marks,,,\nStudent,ID,Section,W\nPoints Possible,,,5\nA,101,x,\n\nB,102,x\nMean,,,3\n", "");
  const SheetLayout layout = layout_of(canvas);
  CHECK(layout.lms == Lms::kCanvas);
  CHECK(layout.points_possible == 2U);
  CHECK(layout.student_rows == std::vector<size_t>{3, 5});

  Sheet moodle = Sheet::parse("ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in55,Z,,,10\n", "");
  CHECK(layout_of(moodle).lms == Lms::kMoodle);
  Sheet list = Sheet::parse("s1001\ns1002\n", "");
  CHECK(layout_of(list).student_rows == std::vector<size_t>{0, 1});
}

TEST_CASE("a sheet that is not Unicode needs its encoding named") {
  const support::ScratchFolder scratch;
  const fs::path file = scratch.path() / "sheet.csv";
  support::write_file(file, "id,name\ns1,\xD5\xC5\xC8\xFD\n");
  CHECK_THROWS_WITH(Sheet::load(file, ""), has_text("sheet.csv is not UTF-8. Name its encoding"));
  CHECK_THROWS_WITH(Sheet::load(file, "ASCII"), has_text("is not UTF-8, and not ASCII"));
  CHECK_THROWS_WITH(Sheet::load(file, "runes"), has_text("there is no encoding `runes`"));
  CHECK(Sheet::load(file, "GBK").to_csv() == "\xEF\xBB\xBFid,name\ns1,张三\n");
  support::write_file(file, "s1,张三\n");
  CHECK(Sheet::load(file, "GBK").rows == std::vector<Row>{{"s1", "张三"}});
}

TEST_CASE("no control character reaches a sheet") {
  CHECK(Sheet{{{"\x1B[2Js1", "a\rb"}}}.to_csv() == "?[2Js1,a?b\n");
}

}  // namespace
}  // namespace warpschool::classroom
