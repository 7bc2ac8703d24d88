#include "teaching/classroom/lms_export.h"

#include "testing/catch.h"
#include "testing/classes/paper_class.h"

namespace warpschool::classroom {
namespace {

using classes::PaperClass;
using testing::has_text;

std::string filled(const PaperClass& paper, const std::string& sheet,
                   const std::vector<std::string>& columns = {}) {
  return fill_sheet(Sheet::parse(sheet, "f"), "f", paper.outcomes(), columns).sheet.to_csv();
}

TEST_CASE("points go to each student's row, scaled to the sheet's maximum") {
  PaperClass paper;
  paper.add("a", "101", 8);
  paper.add("b", "102", 8, "Waits.");
  paper.add("s3", "", 3);
  const std::string canvas = "Student,ID,SIS User ID,01-fill (7)\nPoints Possible,,,50\n";
  CHECK(filled(paper, canvas + "C,103,s3,\nB,102,s2,\nA,101,s1,\nD,104,s4,1\n") ==
        canvas + "C,103,s3,15\nB,102,s2,\nA,101,s1,40\nD,104,s4,1\n");
  const std::string moodle = "Identifier;Name;Status;Note;Note maximale;Commentaires\n";
  CHECK(filled(paper, moodle + "Participant101;A;;;2,00;\n") ==
        moodle + "Participant101;A;;1,6;2,00;01-fill: 8/10\n");
  CHECK_THROWS_WITH(filled(paper, "id,points\ns3,\n"), has_text("neither a Canvas"));
  CHECK_THROWS_WITH(filled(paper, canvas, {"Week 2"}), has_text("0 columns headed `Week 2`"));
}

}  // namespace
}  // namespace warpschool::classroom
