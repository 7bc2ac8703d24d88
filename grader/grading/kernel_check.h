#pragma once

#include "grading/code_check.h"

namespace warpschool::grading {

// Applies the edit rule to `card.source`, runs it, and fills in the card's code report, code rows
// and guard vetoes. Work on an older starter is checked in the current one too, and gets the
// better mark; `card.source` is then the text that earned it. Throws a ToolError if it cannot.
void check_kernel(const course::Lesson& lesson, const fs::path& cache_dir,
                  const CheckOptions& options, results::Scorecard& card);

// What that check gave the compiler. Nothing else of a student's may be compiled for a mark.
toolchain::Source compiled_source(const course::Lesson& lesson, const results::Scorecard& card);

}  // namespace warpschool::grading
