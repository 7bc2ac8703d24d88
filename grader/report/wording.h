#pragma once

#include <string>
#include <vector>

#include "results/finding.h"

// Where phrases become text. It is plain: printers add colour and escapes.
namespace warpschool::report {

struct WordedFinding {
  std::string message;             // "store past the end of `out` (10000 floats)"
  std::vector<std::string> notes;  // Lines of evidence and pictures.
  std::string nudge;
};

WordedFinding worded(const results::Finding& finding);
std::string worded(const results::Phrase& phrase);

// Where the tables of wording/ and these phrases do not fit each other, a line for each fault.
std::vector<std::string> wording_faults(const std::vector<results::Phrase>& phrases);

}  // namespace warpschool::report
