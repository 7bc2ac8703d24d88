#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpschool::classroom {

// What one student handed in for one lesson. Files are digests in the store.
struct Work {
  std::string kernel;
  std::string answers;
  std::string runs;
  std::string problem;   // Why there is nothing to grade: "no kernel was handed in".
  bool missing = false;  // The problem is only that.
  bool late = false;
  std::string job;  // Identifies its result, by all that the result depends on.
};

struct Student {
  std::string key;  // Unique in the class: the name of the folder, or the LMS's name and number.
  std::string name;
  std::string lms_id;  // Canvas's user id, or Moodle's participant number.
  std::string id;      // From the answers files.
  bool id_is_doubled = false;
  std::vector<std::string> notes;    // What was resolved, refused or found amiss.
  std::map<std::string, Work> work;  // By lesson.
};

}  // namespace warpschool::classroom
