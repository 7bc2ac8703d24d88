#pragma once

#include <cstdint>
#include <vector>

#include "teaching/classroom/student.h"
#include "teaching/classroom/uploads.h"

namespace warpschool::classroom {

struct OwnedFile {
  Upload upload;           // Its path is now the student's own, without what the LMS put before it.
  int64_t attachment = 0;  // Canvas's number for the upload. It tells nothing of attempts.
  bool late = false;       // Canvas says so of a whole attempt, so a late file is of a later one.
};

struct Handin {
  Student student;
  std::vector<OwnedFile> files;
};

struct Handins {
  std::vector<Handin> students;
  std::vector<std::string> notes;  // Of files that are nobody's.
};

// Tells whose each file is, by Canvas's or Moodle's names or else by the top folder.
Handins sort_by_owner(std::vector<Upload> uploads, bool from_archive);

}  // namespace warpschool::classroom
