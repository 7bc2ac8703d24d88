#pragma once

#include <map>
#include <string>
#include <vector>

#include "course/course.h"

namespace warpschool::classes {

// A kernel and its answers, which earn full marks unless they are changed.
struct Files {
  std::string kernel;
  std::string answers;
};

// Different for every student id. `changes` replace spans of the solution.
Files solved(const course::Lesson& lesson, const std::string& student,
             const std::map<std::string, std::string>& changes = {});

struct ClassPlan {
  size_t students = 0;
  // The first students each do one thing wrong, from a crash to a zip with `..` in it. That needs
  // lessons 01 and 02, and kTroublemakers students.
  bool trouble = true;
  int listener_port = 0;  // On loopback, for the one who opens a socket.
};

inline constexpr size_t kTroublemakers = 22;

// The gradebook's cells, by submission and then by lesson. A cell that waits is "".
using Cells = std::map<std::string, std::map<std::string, std::string>>;

// Writes a folder of submissions for every lesson of the course, and returns the marks that are
// due.
Cells generate_class(const course::Course& course, const fs::path& folder, const ClassPlan& plan);

Cells read_gradebook(const fs::path& graded_folder);

}  // namespace warpschool::classes
