#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.h"
#include "course/marked_source.h"
#include "results/finding.h"

namespace warpschool::course {

// The solution with a few small changes, and what the grader must make of it.
struct Variation {
  std::string name;
  Fillings fill;                             // By span; a guard's name tries the veto.
  std::optional<results::FindingKind> kind;  // Of the error that it must get. None: it must pass.
  std::string says;                          // Text which that finding must hold.
  bool on_gpu = true;                        // False for endless loops.
  int line = 0;                              // In solution.toml.
  Fillings add;         // Declarations at file scope, by the span whose function they come before.
  std::string mistake;  // The first cell of its row in the lesson's "Common mistakes", if any.
  std::optional<double> points;           // That the code must earn.
  std::optional<std::string> whole_file;  // In a lab, in place of `fill` and `add`.

  // The file that a student would hand in.
  std::string applied_to(const MarkedSource& kernel) const;
};

// A lesson's folder under solutions/, but for its keys.
struct Solution {
  MarkedSource kernel;
  std::string hint;                                  // The last one.
  Fillings bugs;                                     // What each repair holds in the starter.
  std::map<std::string, VariantText> model_answers;  // By question.
  std::vector<Variation> wrong;
  std::vector<Variation> right;
  // From format 2 on: each common mistake needs a wrong filling, whose first error is the one
  // judged.
  bool is_strict = false;
  std::optional<MarkedSource> lab_starter;
  std::vector<Variation> plain;  // Each passes, with a part of the points.

  MarkedSource starter() const;
};

// Nothing where the solution is withheld. Throws a FileError for a mistake in it.
std::optional<Solution> load_solution(const Lesson& lesson);

}  // namespace warpschool::course
