#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpschool::results {

// Points added to a score or, if negative, taken off it.
struct Adjustment {
  double points = 0;
  std::string reason;  // "bonus"
  std::string comment;
};

struct CommonMistake {
  std::string kind;     // A finding's kind, "veto", or a question's title.
  std::string example;  // As the first student was told it.
  size_t students = 0;
  std::vector<std::string> some_students;
};

struct LessonSummary {
  std::string lesson;
  std::string title;
  double max_points = 0;
  std::map<std::string, size_t> statuses;
  std::map<int, size_t> scores;  // Students, by their points rounded down.
  double mean = 0;
  std::vector<CommonMistake> mistakes;       // The commonest first.
  std::map<std::string, size_t> unanswered;  // Students, by the question's title.
};

struct ClassNote {
  std::string student;
  std::string lesson;
  std::string text;
};

struct ClassCell {
  std::string status;
  std::optional<double> points;
  std::string lateness;  // "2 days late"
  size_t unanswered = 0;
  bool has_twin = false;
};

// One submission's line of the overview.
struct StudentSummary {
  std::string key;
  std::string id;
  std::vector<std::string> members;
  std::string page;              // Its feedback, from the overview's folder.
  std::vector<ClassCell> cells;  // By lesson.
};

struct ClassSummary {
  std::vector<StudentSummary> students;
  std::vector<std::string> absent;  // On the roster, with no submission.
  std::vector<LessonSummary> lessons;
  std::vector<ClassNote> queue;  // Each leaves a cell empty until the instructor settles it.
  std::vector<ClassNote> twins;  // Each names submissions that are the same but for names.
  std::vector<ClassNote> notes;
};

}  // namespace warpschool::results
