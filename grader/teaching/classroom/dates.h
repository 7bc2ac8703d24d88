#pragma once

#include <string>

#include "teaching/classroom/class_folder.h"
#include "teaching/classroom/sheet.h"

namespace warpschool::classroom {

// Corrects the lateness that the LMS gave, by the record's due date and a sheet of submission times
// and extensions. Throws a UsageError that names the row of anything that it cannot read.
void apply_dates(ClassRecord& record, Sheet sheet, const std::string& file);

}  // namespace warpschool::classroom
