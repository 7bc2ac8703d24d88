#include "teaching/classroom/gradebook.h"

#include <nlohmann/json.hpp>

#include "results/json.h"
#include "support/text.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {
namespace {

using Json = nlohmann::json;

Json cell_json(const Outcome& outcome, const Work& work) {
  Json cell;
  cell["status"] = outcome.status;
  cell["points"] = outcome.points ? Json(*outcome.points) : Json();
  cell["late"] = work.late;
  cell["seconds_late"] = work.seconds_late > 0 ? Json(work.seconds_late) : Json();
  cell["earned"] = outcome.points ? Json(outcome.earned) : Json();
  cell["adjustments"] = Json::array();
  for (const auto& [points, reason, comment] : outcome.adjustments)
    cell["adjustments"].push_back({{"points", points}, {"reason", reason}, {"comment", comment}});
  cell["twins"] = work.twins > 0 ? Json(work.twins) : Json();
  cell["open"] = Json::array();
  for (const OpenItem& item : outcome.open) cell["open"].push_back(item.text);
  if (!outcome.card) return cell;
  const results::CodeReport& code = outcome.card->code;
  cell["code_passed"] = outcome.card->code_passed;
  cell["language"] = results::name_of(outcome.card->language);
  cell["evidence"] = results::name_of(code.evidence);
  cell["speed_score"] = code.speed && code.speed->score ? Json(*code.speed->score) : Json();
  for (const results::RubricRow& row : outcome.card->rows) cell["rows"][row.id] = row.points;
  cell["findings"] = Json::array();
  cell["seed"] = outcome.card->seed;
  for (const results::Finding& finding : code.findings) {
    if (finding.is_error()) cell["findings"].push_back(results::name_of(finding.kind));
  }
  return cell;
}

}  // namespace

std::string gradebook_csv(const Outcomes& outcomes) {
  const ClassRecord& record = outcomes.record();
  // The mark makes spreadsheet programs read accents as UTF-8.
  Sheet sheet{.rows = {{"submission", "name", "student_id"}}, .byte_order_mark = true};
  for (const Column& column : record.columns) sheet.rows[0].push_back(column.lesson);
  sheet.rows[0].insert(sheet.rows[0].end(), {"late", "waiting"});
  for (const Student& student : record.students) {
    Row row = {student.key, student.name, student.id};
    std::vector<std::string> late;
    std::vector<std::string> waiting;
    for (const Column& column : record.columns) {
      const Outcome outcome = outcomes.of(student, column);
      row.push_back(outcome.points ? sheet.format(*outcome.points) : "");
      if (student.work.at(column.lesson).late) late.push_back(column.lesson);
      if (!outcome.points) waiting.push_back(column.lesson + " " + outcome.status);
    }
    row.insert(row.end(), {support::join(late, " "), support::join(waiting, "; ")});
    sheet.rows.push_back(std::move(row));
  }
  return sheet.to_csv();
}

std::string gradebook_json(const Outcomes& outcomes) {
  const ClassRecord& record = outcomes.record();
  Json lessons;
  for (const Column& column : record.columns)
    lessons[column.lesson]["max_points"] = outcomes.max_points(column);
  // A line for each student: a tree of the whole class would grow with it.
  std::string text = R"({"schema": 1, "lessons": )" + results::dump(lessons) + R"(, "students": [)";
  for (const Student& student : record.students) {
    Json entry;
    entry["submission"] = student.key;
    entry["name"] = student.name;
    entry["student_id"] = student.id;
    entry["lms_id"] = student.lms_id;
    entry["group"] = student.group;
    entry["members"] = student.members;
    entry["notes"] = student.notes;
    for (const Column& column : record.columns) {
      entry["lessons"][column.lesson] =
          cell_json(outcomes.of(student, column), student.work.at(column.lesson));
    }
    text += (&student == &record.students.front() ? "\n" : ",\n") + results::dump(entry);
  }
  return text + "\n]}\n";
}

}  // namespace warpschool::classroom
