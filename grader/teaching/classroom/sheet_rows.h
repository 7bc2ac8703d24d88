#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "teaching/classroom/lms_sheet.h"

namespace warpschool::classroom {

// Finds students in an instructor's sheet.
class SheetRows {
 public:
  using Rows = std::set<size_t>;

  SheetRows(const Sheet& sheet, const SheetLayout& layout);

  // Those with the text as a cell, or as an e-mail address up to its "@".
  Rows holding(const std::string& text) const;

  // The rows of each submission: one student's, or those of a group's members. None where the sheet
  // lacks the student, or two submissions have the same claim to a row.
  std::vector<Rows> match(const std::vector<Student>& students) const;

 private:
  struct Claim {
    Rows own;
    Rows as_group;
  };

  Claim claim_of(const Student& student) const;
  Rows only_row_holding(const std::string& text) const;
  Rows moodle_group(const Student& student) const;

  const Sheet& sheet_;
  const SheetLayout& layout_;
  std::map<std::string, Rows> by_cell_;
  std::map<std::string, Rows> by_number_;
  std::map<std::string, Rows> by_group_;
};

}  // namespace warpschool::classroom
