#include "teaching/classroom/dates.h"

#include "teaching/classroom/groups.h"
#include "teaching/classroom/roster.h"
#include "teaching/classroom/times.h"
#include "testing/catch.h"
#include "testing/classes/paper_class.h"
#include "testing/scoped.h"

namespace warpschool::classroom {
namespace {

using classes::PaperClass;
using testing::has_text;

void give_dates(PaperClass& paper, const std::string& text) {
  apply_dates(paper.record, Sheet::parse(text, "f"), "f");
}

TEST_CASE("dates and durations are read where they have one reading") {
  constexpr int64_t kNoon = 1791201600;  // On 5 October 2026, in Greenwich.
  for (const char* text :
       {"2026-10-05T12:00:00Z", "2026-10-05 14:00 +02:00", "2026/10/5 5:00:00.250 -0700",
        "05.10.2026 12:00 UTC", "2026-10-05 1:00 PM +01:00"}) {
    INFO(text);
    CHECK(read_moment(text).value_or(Moment()).first == kNoon);
  }
  CHECK(require_moment("2026-10-05").last == require_moment("2026-10-05 23:59").last);
  for (const char* text : {"5/10/2026", "05/10/26", "2026-02-30", "2026-10-05 25:00",
                           "2026-10-05 12:00 PST", "46300.5", ""})
    CHECK_FALSE(read_moment(text));
  CHECK(read_duration("1 day 3 hours") == kDay + 3 * kHour);
  CHECK(read_duration("1,5 Tage") == 36 * kHour);
  CHECK_FALSE(read_duration("2"));
  CHECK(describe_duration(8 * kDay + 61) == "8 days 1 minute");
}

TEST_CASE("a late policy counts each period that has begun, between its grace and its most") {
  const auto cost = [](const char* rule, int64_t seconds) {
    return LatePolicy(rule).penalty({.late = true, .seconds_late = seconds}, 20).value_or(-1);
  };
  CHECK(cost("10%/day", kDay) == 2);
  CHECK(cost("10%/day", kDay + 1) == 4);
  CHECK(cost("0.5 / hour", 3 * kHour) == 1.5);
  CHECK(cost("10%/day, max=25%, grace=15min", 15 * kMinute) == 0);
  CHECK(cost("10%/day, max=25%, grace=15min", 9 * kDay) == 5);
  CHECK(cost("3", 0) == 3);
  CHECK(cost("10%/day", 0) == -1);
  CHECK(cost("", kDay) == 0);
  for (const char* rule : {"ten", "-1", "200%", "1/0h", "1/moon", "0,5/day", "1,max", "1,grace=5"})
    CHECK_THROWS_WITH(LatePolicy(rule), has_text("in the late penalty"));
}

TEST_CASE("a sheet gives submission times and extensions") {
  PaperClass paper;
  for (const char* name : {"s1", "s2", "s3", "s4", "s5"}) paper.add(name, "", 8);
  const std::string sheet =
      "Week 1\nStudent,Submitted,Extension\ns1,2026-10-05 23:59:30,\ns2,2026-10-06 00:00,\n"
      "s3,2026-10-08 09:00,2 days\ns4,2026-10-08 09:00,2026-10-08\ns9,,1 day\n";
  CHECK_THROWS_WITH(give_dates(paper, sheet),
                    has_text("f, row 3: this date means nothing without"));
  paper.record.due = "2026-10-05 23:59";
  paper.record.late_penalty = "10%/day";
  give_dates(paper, sheet);
  std::string cells;
  for (const Student& student : paper.record.students) cells += paper.cell(student.key) + " ";
  CHECK(cells == "8 7 7 8 8 ");
  CHECK(paper.record.notes == std::vector<std::string>{"f, row 7: no submission matches `s9`"});
  CHECK(paper.record.students[4].notes.at(0) ==
        "01-fill: f gives no time, so it counts as on time");
  CHECK_THROWS_WITH(give_dates(paper, "student,submitted\ns1,6/10/2026 09:00\n"),
                    has_text("row 2: cannot read `6/10/2026 09:00`"));
  give_dates(paper, "student,submitted,extention\n");
  CHECK(paper.record.notes.back() == "f: these columns are not read: extention");
  CHECK_THROWS_WITH(give_dates(paper, "student,extension\ns1,2\n"), has_text("has no unit"));
}

TEST_CASE("Moodle says how late, and Canvas's bare flag waits under a rate") {
  PaperClass paper;
  paper.record.late_penalty = "1/day";
  paper.add("A", "11", 8).lms = Lms::kMoodle;
  paper.add("B", "12", 8).lms = Lms::kMoodle;
  paper.add("c", "103", 8).lms = Lms::kCanvas;
  paper.work(2).late = true;
  check_roster(paper.record.students,
               Sheet::parse("Identifier,Full name,Status,Grade,Feedback comments\n"
                            "Participant 11,A,Submitted for grading - 2 days 3 hours late,,\n"
                            "Participant 12,B,Submitted for grading,,Good - and never late\n",
                            ""));
  CHECK(paper.cell("A") + " " + paper.cell("B") + " " + paper.cell("c") == "5 8 incomplete");
  give_dates(paper, "student,extension\nA,48h\nc,1 day\n");
  CHECK(paper.cell("A") == "7");
  paper.record.late_penalty = "2";
  CHECK(paper.cell("c") == "incomplete");
  paper.mark({"c", "01", "late", "0"});
  CHECK(paper.cell("c") == "8");
}

TEST_CASE("Moodle's lateness is rounded down, and its extension is not taken off twice") {
  PaperClass paper;
  paper.record.late_penalty = "1/day";
  paper.add("A", "11", 8).lms = Lms::kMoodle;
  paper.add("B", "12", 8).lms = Lms::kMoodle;
  check_roster(
      paper.record.students,
      Sheet::parse(
          "Identifier,Full name,Status,Grade,Feedback comments\n"
          "Participant 11,A,Submitted - 1 day late,,\n"
          "Participant 12,B,Submitted - 3 hours late - Extension granted until: Friday,,\n",
          ""));
  CHECK(paper.cell("A") + " " + paper.cell("B") == "6 7");
  give_dates(paper, "student,extension\nB,2 days\n");
  CHECK(paper.cell("B") == "incomplete");
  CHECK_THAT(paper.record.students[1].notes.at(0), has_text("both the LMS and f give"));
}

TEST_CASE("an extension of whole days loses no hour when the clocks go back") {
  const testing::ScopedVariable zone("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
  PaperClass paper;
  for (const char* name : {"s1", "s2"}) paper.add(name, "", 8);
  paper.record.due = "2026-10-24 23:59";
  paper.record.late_penalty = "1/day";
  give_dates(
      paper,
      "student,submitted,extension\ns1,2026-10-26 23:30,2 days\ns2,2026-10-27 00:00,2 days\n");
  CHECK(paper.cell("s1") + " " + paper.cell("s2") == "8 7");
}

TEST_CASE("a Moodle group is on time if it is for any member") {
  PaperClass paper;
  paper.record.late_penalty = "1/day";
  for (const char* name : {"Red", "Blue"}) paper.add(name, "7", 8).lms = Lms::kMoodle;
  Student& alone = paper.add("E", "15", 8);
  alone.lms = Lms::kMoodle;
  alone.members = {"E", "F"};
  check_roster(paper.record.students,
               Sheet::parse("Identifier,Full name,Status,Group,Grade\n"
                            "Participant 11,A,Submitted - 2 days 3 hours late,Red,\n"
                            "Participant 12,B,Submitted - Extension granted until: Friday,Red,\n"
                            "Participant 13,C,Submitted - 3 hours late,Blue,\n"
                            "Participant 14,D,Submitted - 2 days 3 hours late,Blue,\n"
                            "Participant 15,E,Submitted - 1 day 3 hours late,,\n"
                            "Participant 16,F,No submission,,\n",
                            ""));
  CHECK(paper.cell("Red") + " " + paper.cell("Blue") + " " + paper.cell("E") == "8 7 6");
}

TEST_CASE("where two members of a group hand in, each has a time, and both have its extension") {
  PaperClass paper;
  paper.record.due = "2026-06-01 23:59";
  paper.record.late_penalty = "1/day";
  paper.add("a", "101", 8).lms = Lms::kCanvas;
  paper.add("b", "102", 8).lms = Lms::kCanvas;
  apply_groups(paper.record, Sheet::parse("id,group\n101,Red\n102,Red\n103,Red\n", ""), "g");
  give_dates(paper,
             "student,submitted,extension\n101,2026-06-03 09:00,\n102,2026-06-04 09:00,\n"
             "103,,2 days\n");
  CHECK(paper.cell("101") + " " + paper.cell("102") == "8 7");
}

}  // namespace
}  // namespace warpschool::classroom
