#include "teaching/classroom/lms_export.h"

#include "teaching/classroom/groups.h"
#include "testing/catch.h"
#include "testing/classes/paper_class.h"

namespace warpschool::classroom {
namespace {

using classes::PaperClass;
using testing::has_text;

std::string filled(const PaperClass& paper, const std::string& sheet,
                   const ExportOptions& options = {}) {
  return fill_sheet(Sheet::parse(sheet, "f"), "f", paper.outcomes(), options).sheet.to_csv();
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
  CHECK_THROWS_WITH(filled(paper, canvas, {.columns = {"Week 2"}}),
                    has_text("0 columns headed `Week 2`"));
}

TEST_CASE("a filled cell changes only on request, and is never emptied") {
  PaperClass paper;
  paper.add("a", "101", 8);
  paper.add("b", "102", 8, "Waits.");
  paper.add("c", "103", 8);
  paper.add("d", "104", 8);
  const std::string top =
      "Student,ID,Section,01-fill (77),Quiz: Fill an array (78)\nPoints Possible,,,10.00,50.00\n";
  const std::string others = "B,102,x,9.00,40.00\nC,103,x,EX,31.00\nD,104,x,8.00,\n";
  const std::string sheet = top + "A,101,x,5.00,\n" + others;
  const Export kept = fill_sheet(Sheet::parse(sheet, "f"), "f", paper.outcomes(), {});
  CHECK(kept.sheet.to_csv() == sheet);
  CHECK(kept.marks_kept == 1);
  CHECK(kept.notes.at(0) == "A (101): `5.00` in `01-fill (77)` is kept, where the mark is 8");
  CHECK(filled(paper, sheet, {.overwrite = true}) == top + "A,101,x,8,\n" + others);
}

TEST_CASE("a column is never guessed") {
  PaperClass paper;
  paper.add("a", "101", 8);
  for (const std::string heading : {"Quiz: Fill an array (78)", "01-fill (resit) (79)"}) {
    const std::string header = "Student,ID,Section," + heading;
    CHECK_THROWS_WITH(filled(paper, header + "\nA,101,x,\n"),
                      has_text("whether 01-fill belongs in `" + heading));
    CHECK(filled(paper, header + "\nA,101,x,\n", {.columns = {"01=01-fill"}}) ==
          header + ",01-fill\nA,101,x,,8\n");
  }
  CHECK_THROWS_WITH(filled(paper, "Student,ID,W\nA,101,\n", {.columns = {"W", "01=W"}}),
                    has_text("two marks would go in `W`"));
  // Graded on a scale, and with a number for the group's name.
  CHECK_THROWS_WITH(
      filled(paper, "ID,Name,Status,Gruppe,Bewertung,Skala\nTeilnehmer/in101,A,ok,3,,gut\n"),
      has_text("cannot tell which column is the grade"));
}

TEST_CASE("Canvas's split names, and a filler row under Moodle's header, lose nobody") {
  PaperClass paper;
  paper.add("One", "101", 8);
  const std::string canvas =
      "LastName,FirstName,ID,Section,01-fill (77)\n    Points "
      "Possible,,,,20.00\nOne,Student,101,A,";
  CHECK(filled(paper, canvas + "\n") == canvas + "16\n");
  for (const std::string filler : {",,,,-,\n", "id,text,text,points,points,text\n"}) {
    const std::string top =
        "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n" + filler;
    CHECK(filled(paper, top + "Participant 101,One,,,10,\n") ==
          top + "Participant 101,One,,8,10,01-fill: 8/10\n");
  }
}

TEST_CASE("a Moodle group's mark goes to its members, and not to whoever has its number") {
  PaperClass paper;
  paper.add("Team Red", "12", 8).lms = Lms::kMoodle;
  for (const std::string heading : {"Group", "Ryhmä"}) {
    const auto sheet = [&](const std::string& mark, const std::string& comment) {
      return "Identifier,Full name,Status," + heading + ",Grade,Maximum Grade,Feedback comments\n" +
             "Participant 11,One,,Team Red," + mark + ",10," + comment + "\n" +
             "Participant 12,Two,,Team Blue,,10,\n" + "Participant 13,Three,,Team Red," + mark +
             ",10,- See me\n";
    };
    CHECK(filled(paper, sheet("", "")) == sheet("8", "01-fill: 8/10"));
  }
  const std::string canvas = "Student,ID,Section,01-fill\nTwo,12,x,\n";
  CHECK(filled(paper, canvas) == canvas);
}

TEST_CASE("a sheet of groups shares a mark, but a member's own work counts first") {
  PaperClass paper;
  paper.add("teamred", "101", 8).lms = Lms::kCanvas;
  Student& member = paper.add("c", "103", 3);
  member.lms = Lms::kCanvas;
  member.id = "s3";
  paper.add("anon_aB3xZ", "", 5).id = "s5";
  apply_groups(paper.record,
               Sheet::parse("id,group\ns1,Team Red\ns2,Team Red\ns3,Team Red\ns4,Blue\n", ""), "g");
  CHECK(paper.record.notes == std::vector<std::string>{"g: the group Blue has only s4"});
  const std::string header = "Student,ID,SIS User ID,01-fill\n";
  CHECK(filled(paper, header + "A,101,s1,\nB,102,s2,\nC,103,s3,\nD,104,s4,\nE,105,s5,\n") ==
        header + "A,101,s1,8\nB,102,s2,8\nC,103,s3,3\nD,104,s4,\nE,105,s5,5\n");
  CHECK_THROWS_WITH(apply_groups(paper.record, Sheet::parse("id,group\ns1,A\ns1,B\n", ""), "g"),
                    "g, row 3: s1 is already in the group A");
}

TEST_CASE("a bonus passes the maximum in Canvas, and stops at it in Moodle") {
  PaperClass paper;
  paper.add("a", "101", 8);
  paper.mark({"a", "01", "bonus", "3", "Fastest"});
  CHECK_THAT(filled(paper, "Student,ID,01-fill\nPoints Possible,,10\nA,101,\n"),
             has_text("A,101,11\n"));
  CHECK_THAT(filled(paper,
                    "Identifier,Full name,Status,Grade,Maximum Grade,Feedback "
                    "comments\nParticipant 101,A,,,10,\n"),
             has_text("A,,10,10,01-fill: 11/10 (+3 bonus: Fastest)\n"));
}

TEST_CASE("groups 1.1 and 11 are two groups") {
  PaperClass paper;
  paper.add("Team 1.1", "7", 8).lms = Lms::kMoodle;
  const std::string moodle =
      "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 1,A,,Team 11,,10\n"
      "Participant 2,B,,Team 1.1,";
  CHECK(filled(paper, moodle + ",10\n") == moodle + "8,10\n");
  paper.add("team11", "103", 3).lms = Lms::kCanvas;
  apply_groups(paper.record,
               Sheet::parse("id,group\n101,Team 11\n102,Team 1.1\n103,team 1-1\n", ""), "g");
  CHECK(paper.record.students[0].members == std::vector<std::string>{"102", "103"});
  CHECK(paper.record.students[1].group == "Team 1.1");
}

TEST_CASE("overwriting replaces an export's comment, unless the instructor has added to it") {
  PaperClass paper;
  paper.add("A", "101", 8);
  const auto sheet = [](const std::string& mark, const std::string& comment) {
    return "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n"
           "Participant 101,A,," +
           mark + ",10," + comment + "\n";
  };
  for (const char* ours : {"01-fill: 5/10", "01-fill: 4.5/10 (-1 for late work); 02-add: 9/10"})
    CHECK(filled(paper, sheet("5", ours), {.overwrite = true}) == sheet("8", "01-fill: 8/10"));
  for (const char* theirs : {"01-fill: see me", "01-fill: 5/10. See me (on Monday)",
                             "01-fill: 5/10 (+1 bonus) Well done"})
    CHECK(filled(paper, sheet("5", theirs), {.overwrite = true}) == sheet("8", theirs));
}

}  // namespace
}  // namespace warpschool::classroom
