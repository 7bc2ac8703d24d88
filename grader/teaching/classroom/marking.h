#pragma once

#include <string>

#include "teaching/classroom/outcome.h"

namespace warpschool::classroom {

// A mark as the instructor typed it.
struct MarkRequest {
  std::string student;
  std::string lesson;
  std::string row;  // Empty for the lesson's whole score.
  std::string points;
  std::string comment;
  bool clear = false;
};

// Throws a UsageError if it names nothing in the class, or gives points that cannot be had.
MarkChange checked_change(const Outcomes& outcomes, const MarkRequest& request);

}  // namespace warpschool::classroom
