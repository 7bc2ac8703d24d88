#pragma once

#include <string>
#include <vector>

#include "course/marked_source.h"
#include "results/finding.h"
#include "support/files.h"

namespace warpschool::course {

// How a student's file differs from its starter. The findings have lines, but no file.
struct Edits {
  // What to compile in the file's place, so that the compiler reads what the rule read.
  std::string compiled;
  Fillings fillings;
  Fillings additions;  // At file scope, by the editable span that comes next; "" if none does.
  bool rewritten =
      false;  // A blank was taken as its whole statement, so `fillings` fit no starter.
  std::vector<results::Finding> refused;  // Changes to given code, or to what it means.
  std::vector<results::Finding> guards;   // Each is a veto.
  std::vector<results::Finding> blanks;   // Not filled in yet.
  bool unbalanced = false;                // A bracket has no partner, and nvcc can say which.
  bool unreadable =
      false;  // The file is too long, or has characters or a layout that its language refuses.

  bool follow_the_rule() const { return refused.empty() && guards.empty(); }
};

// Compares token by token. Blanks, repairs, comments and layout may change, and declarations may be
// added that neither the given code nor its headers in `include_dir` can find.
Edits compare_with_starter(const MarkedSource& starter, const std::string& source,
                           const fs::path& include_dir = {});

}  // namespace warpschool::course
