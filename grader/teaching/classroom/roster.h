#pragma once

#include <string>
#include <vector>

#include "teaching/classroom/file_store.h"
#include "teaching/classroom/sheet.h"
#include "teaching/classroom/student.h"

namespace warpschool::classroom {

// Reads each student's id from their answers, and notes those that are missing, mixed or doubled.
void read_student_ids(std::vector<Student>& students, const FileStore& store);

// Notes ids that are not on the roster, and takes lateness and groups from a Moodle worksheet.
// Returns everyone on the roster who handed in nothing.
std::vector<std::string> check_roster(std::vector<Student>& students, Sheet roster);

}  // namespace warpschool::classroom
