#include "teaching/classroom/dates.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/table.h"
#include "teaching/classroom/times.h"

namespace warpschool::classroom {
namespace {

using support::UsageError;

const Table::Headings kSubmitted = {"submitted", "submitted at", "submission time"};
const Table::Headings kExtension = {"extension", "due"};

// Where several rows speak of one piece of work, as a group's do, the latest of each counts.
struct Dates {
  std::optional<int64_t> submitted;
  std::optional<int64_t> due;  // The student's own.
  int64_t extra = 0;           // Seconds beyond the class's due date.

  void add(const Dates& more) {
    *this = {std::max(submitted, more.submitted), std::max(due, more.due),
             std::max(extra, more.extra)};
  }
};

// What the clocks are put back by, in this machine's time zone, from one time to the next.
int64_t seconds_repeated(std::time_t from, std::time_t to) {
  std::tm before{};
  std::tm after{};
  ::localtime_r(&from, &before);
  ::localtime_r(&to, &after);
  return std::max<int64_t>(before.tm_gmtoff - after.tm_gmtoff, 0);
}

Dates dates_in(const std::string& submitted, const std::string& extension,
               std::optional<int64_t> class_due) {
  Dates dates;
  if (!submitted.empty()) {
    const Moment moment = require_moment(submitted);
    if (moment.is_whole_day())
      throw UsageError(fmt::format("`{}` has no time of day; add one, such as 23:59", submitted));
    dates.submitted = moment.first;
  }
  if (const std::optional<int64_t> extra = read_duration(extension)) {
    dates.extra = *extra;
    if (class_due && *extra % kDay == 0)
      dates.extra += seconds_repeated(*class_due, *class_due + *extra);
  } else if (number_in_cell(extension)) {
    throw UsageError(fmt::format("the extension `{0}` has no unit; write `{0} days`", extension));
  } else if (!extension.empty()) {
    dates.due = require_moment(extension).last;
  }
  if (!class_due && dates.submitted.has_value() != dates.due.has_value())
    throw UsageError("this date means nothing without the class's due date; give --due");
  if (class_due && dates.due) dates.extra = *dates.due - *class_due;
  return dates;
}

void time_work(const Dates& dates, std::optional<int64_t> class_due, Work& work) {
  work.extended |= dates.extra > 0;
  if (dates.submitted) {
    work.seconds_late =
        *dates.submitted - (class_due ? *class_due + dates.extra : dates.due.value_or(0));
  } else if (work.seconds_late > 0) {
    work.seconds_late -= dates.extra;
  } else {
    return;
  }
  work.seconds_late = std::max<int64_t>(work.seconds_late, 0);
  work.late = work.seconds_late > 0;
}

// A term's sheet may also have rows for other weeks' lessons, which give no column.
std::vector<std::string> lessons_named(ClassRecord& record, const Table& table, size_t row) {
  const std::string name = table.cell(row, {"lesson"});
  std::vector<std::string> lessons;
  if (name.empty())
    std::ranges::transform(record.columns, std::back_inserter(lessons), &Column::lesson);
  try {
    if (!name.empty()) lessons.push_back(record.column_named(name).lesson);
  } catch (const UsageError& error) {
    record.notes.push_back(table.about(row, fmt::format("skipped: {}", error.what())));
  }
  return lessons;
}

// By submission. A time is that of one submission, and an extension is the whole group's.
std::map<std::string, Dates> shares_of(const Dates& dates, const ClassRecord& record,
                                       const std::string& name) {
  const std::vector<const Student*> named = record.students_named(name);
  const std::string& group = named.front()->group;
  const bool one_group =
      !group.empty() && std::ranges::count(named, group, &Student::group) == std::ssize(named);
  const Student& own = one_group && !dates.submitted ? *named.front() : record.student_named(name);
  std::map<std::string, Dates> shares = {{own.key, dates}};
  for (const Student& student : record.students) {
    if (one_group && student.group == group)
      shares.try_emplace(student.key, Dates{std::nullopt, dates.due, dates.extra});
  }
  return shares;
}

}  // namespace

void apply_dates(ClassRecord& record, Sheet sheet, const std::string& file) {
  Table::Headings either = kSubmitted;
  either.insert(either.begin(), kExtension.begin(), kExtension.end());
  const Table table(std::move(sheet), file, {kStudentHeadings, either});
  if (const Row others =
          table.other_headings({kStudentHeadings, kSubmitted, kExtension, {"lesson"}});
      !others.empty())
    record.notes.push_back(
        fmt::format("{}: these columns are not read: {}", file, support::join(others, ", ")));
  std::optional<int64_t> class_due;
  if (!record.due.empty()) class_due = require_moment(record.due).last;

  std::map<std::pair<std::string, std::string>, Dates> by_work;
  for (const size_t row : table.rows()) {
    const std::string name = table.cell(row, kStudentHeadings);
    const std::string submitted = table.cell(row, kSubmitted);
    const std::string extension = table.cell(row, kExtension);
    if (is_blank({submitted, extension})) continue;
    try {
      const Dates dates = dates_in(is_blank({submitted}) ? "" : submitted,
                                   is_blank({extension}) ? "" : extension, class_due);
      if (record.students_named(name).empty()) {
        record.notes.push_back(table.about(row, fmt::format("no submission matches `{}`", name)));
        continue;
      }
      const std::map<std::string, Dates> shares = shares_of(dates, record, name);
      for (const std::string& lesson : lessons_named(record, table, row)) {
        for (const auto& [key, share] : shares)
          by_work.try_emplace({key, lesson}, share).first->second.add(share);
      }
    } catch (const UsageError& error) {
      throw UsageError(table.about(row, error.what()));
    }
  }

  const bool has_times = std::ranges::any_of(
      by_work, [](const auto& entry) { return entry.second.submitted.has_value(); });
  for (Student& student : record.students) {
    for (auto& [lesson, work] : student.work) {
      if (work.missing) continue;
      const Dates& dates = by_work[{student.key, lesson}];
      if (work.extended && dates.extra > 0 && !dates.submitted) {
        work.seconds_late = 0;  // The LMS has taken off an extension of a length that is not known.
        student.notes.push_back(fmt::format(
            "{}: both the LMS and {} give an extension; add the time of submission there", lesson,
            file));
      }
      time_work(dates, class_due, work);
      if (has_times && !dates.submitted && student.lms == Lms::kNone && !work.late)
        student.notes.push_back(
            fmt::format("{}: {} gives no time, so it counts as on time", lesson, file));
    }
  }
}

}  // namespace warpschool::classroom
