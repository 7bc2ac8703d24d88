#include "report/class_overview.h"

#include <fmt/format.h>

#include <algorithm>

#include "report/html.h"
#include "results/params.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr size_t kNotesShownOpen = 12;
constexpr int kMostBars = 15;

std::string tone_of(const std::string& status) {
  return status == "passed"       ? "good"
         : status == "failed"     ? "bad"
         : status == "overridden" ? ""
                                  : "warn";
}

std::string status_chips(const results::LessonSummary& lesson) {
  std::string chips;
  for (const auto& [status, count] : lesson.statuses)
    chips += chip_html(tone_of(status), fmt::format("{} {}", count, status));
  if (!lesson.scores.empty()) {
    chips += element(
        "span", "chip",
        fmt::format("mean {:.1f} of {}", lesson.mean, results::format_number(lesson.max_points)));
  }
  return element("p", "chips", chips);
}

std::string histogram(const results::LessonSummary& lesson) {
  // A bonus can take a score past the maximum.
  const int top = std::max(static_cast<int>(lesson.max_points),
                           lesson.scores.empty() ? 0 : lesson.scores.rbegin()->first);
  int step = 1;
  for (const int wider : {2, 5, 10, 20, 50, 100, top / 10})
    step = top / step < kMostBars ? step : wider;
  std::vector<size_t> counts(static_cast<size_t>(top / step) + 1);
  for (const auto& [points, count] : lesson.scores)
    counts[static_cast<size_t>(std::max(points, 0) / step)] += count;
  const size_t tallest = std::max<size_t>(std::ranges::max(counts), 1);
  std::string bars;
  for (size_t bar = 0; bar < counts.size(); ++bar) {
    bars += fmt::format(R"(<div><span>{}</span><i style="height:{}%"></i><b>{}</b></div>)",
                        counts[bar] == 0 ? "" : std::to_string(counts[bar]),
                        counts[bar] * 70 / tallest, bar * step);
  }
  return element("div", "card",
                 element("p", "eyebrow", "Students by points") + element("div", "histogram", bars));
}

std::string unanswered_line(const results::LessonSummary& lesson) {
  if (lesson.unanswered.empty()) return "";
  std::vector<std::string> parts;
  parts.reserve(lesson.unanswered.size());
  for (const auto& [title, count] : lesson.unanswered)
    parts.push_back(fmt::format("{} by {}", title, support::counted(count, "student")));
  return element("p", "", "Not answered: " + escape_html(support::join(parts, ", ")) + ".");
}

std::string lesson_section(const results::LessonSummary& lesson) {
  Rows rows;
  for (const results::CommonMistake& mistake : lesson.mistakes) {
    rows.push_back(
        {std::to_string(mistake.students), escape_html(mistake.kind), prose_html(mistake.example),
         element("span", "faint", escape_html(support::join(mistake.some_students, ", ")))});
  }
  return element("h2", "", escape_html(lesson.lesson + ": " + lesson.title)) +
         status_chips(lesson) + histogram(lesson) + unanswered_line(lesson) +
         (rows.empty()
              ? element("p", "faint", "The grader found no mistake.")
              : table_html({">Students", "Kind", "Most common mistakes, with one student's numbers",
                            "For example"},
                           rows));
}

std::string link_to(const results::StudentSummary& student) {
  return fmt::format(R"(<a href="{}">{}</a>)", url_of_path(student.page), escape_html(student.key));
}

// class.js sorts by `data-points`, and filters by the chips' text.
std::string cell_html(const results::ClassCell& cell) {
  std::string html = fmt::format(R"(<b data-points="{}">{}</b>)", cell.points.value_or(-1),
                                 cell.points ? results::format_number(*cell.points) : "–") +
                     chip_html(tone_of(cell.status), cell.status);
  if (!cell.lateness.empty()) html += chip_html("warn", cell.lateness);
  if (cell.unanswered > 0) html += chip_html("", fmt::format("{} unanswered", cell.unanswered));
  if (cell.has_twin) html += chip_html("bad", "same as another");
  return element("div", "chips", html);
}

std::string students_section(const results::ClassSummary& summary) {
  std::vector<std::string> headings = {"Submission"};
  for (const results::LessonSummary& lesson : summary.lessons)
    headings.push_back(escape_html(
        fmt::format("{}, of {}", lesson.lesson, results::format_number(lesson.max_points))));
  Rows rows;
  for (const results::StudentSummary& student : summary.students) {
    const std::string ids =
        !student.members.empty() ? support::join(student.members, ", ") : student.id;
    rows.push_back({link_to(student) +
                    (ids == student.key ? "" : " " + element("span", "faint", escape_html(ids)))});
    std::ranges::transform(student.cells, std::back_inserter(rows.back()), cell_html);
  }
  for (const std::string& name : summary.absent) {
    rows.push_back({escape_html(name)});
    rows.back().resize(headings.size(), cell_html({"no submission"}));
  }
  return R"(<h2 id="students">Students</h2>)" +
         element("div", "students", table_html(headings, rows));
}

// A long list starts folded.
std::string notes_section(const std::string& id, const std::string& heading,
                          const std::vector<results::ClassNote>& notes,
                          const results::ClassSummary& summary) {
  if (notes.empty()) return "";
  std::map<std::string, std::string> links;
  for (const results::StudentSummary& student : summary.students)
    links[student.key] = link_to(student);
  std::string items;
  for (const auto& [student, lesson, text] : notes) {
    const std::string who = links.contains(student) ? links.at(student) : escape_html(student);
    const std::string subject(support::trim(who + " " + escape_html(lesson)));
    items += element("li", "", (subject.empty() ? "" : subject + ": ") + prose_html(text)) + "\n";
  }
  return fmt::format(
      R"(<details id="{}"{}><summary><h2>{} ({})</h2></summary><ul class="card">{}</ul></details>)",
      id, notes.size() <= kNotesShownOpen ? " open" : "", heading, notes.size(), items);
}

}  // namespace

std::string class_overview_html(const results::ClassSummary& summary) {
  std::string body = element("p", "eyebrow", "Class overview") +
                     element("h1", "", support::counted(summary.students.size(), "submission")) +
                     notes_section("waiting", "Waiting for you", summary.queue, summary) +
                     notes_section("twins", "The same except for names, comments and layout",
                                   summary.twins, summary) +
                     students_section(summary) + R"(<div id="lessons"></div>)";
  for (const results::LessonSummary& lesson : summary.lessons) body += lesson_section(lesson);
  body += notes_section("notes", "For your information", summary.notes, summary);
  return page_html(
      {.title = "Class overview",
       .top_links = R"(<a href="#students">Students</a><a href="#lessons">Lessons</a>)",
       .body = element("main", "wide", body),
       .assets = {"class.css", "class.js"}});
}

}  // namespace warpschool::report
