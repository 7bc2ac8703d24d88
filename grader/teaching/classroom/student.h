#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/language.h"

namespace warpschool::classroom {

enum class Lms : uint8_t { kNone, kCanvas, kMoodle };

// What one student handed in for one lesson. Files are digests in the store.
struct Work {
  std::string kernel;  // In CUDA.
  std::string answers;
  std::string runs;
  std::string problem;   // Why there is nothing to grade: "no kernel was handed in".
  bool missing = false;  // The problem is only that.
  bool late = false;
  std::string job;           // Identifies its result, by all that the result depends on.
  int64_t seconds_late = 0;  // Of late work, 0 where the LMS does not say.
  bool extended = false;     // The student has an extension.
  int twins = 0;  // Shared by kernels that are the same but for names; 0 if there are none.
  std::string triton_kernel;  // With both kernels, the one that earns more counts.

  const std::string& kernel_in(results::Language language) const {
    return language == results::Language::kTriton ? triton_kernel : kernel;
  }
};

struct Student {
  std::string key;  // Unique in the class: the name of the folder, or the LMS's name and number.
  std::string name;
  std::string lms_id;  // Canvas's user id, or Moodle's number for a participant or a group.
  std::string id;      // From the answers files.
  bool id_is_doubled = false;
  std::vector<std::string> notes;    // What was resolved, refused or found amiss.
  std::map<std::string, Work> work;  // By lesson.
  Lms lms = Lms::kNone;              // Whose download it came in. Schema 1 did not record that.
  std::string group;
  std::vector<std::string> members;  // Of that group, as the instructor's sheet names them.
};

}  // namespace warpschool::classroom
