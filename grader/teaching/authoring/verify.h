#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grading/code_check.h"

namespace warpschool::authoring {

// One thing that must hold of a lesson.
struct Verification {
  std::string subject;                  // "wrong: floor division"
  std::vector<std::string> problems;    // None if it holds.
  std::vector<std::string> warnings{};  // They fail nothing.
};

using VerificationSink = std::function<void(const Verification&)>;

// The text, hints, questions and starter are complete and current. Compiles nothing.
void verify_files(const course::Lesson& lesson, const VerificationSink& sink);

// The starter fails, the solution gets full marks, and each variation gets its stated verdict.
// With Backend::kGpu the variations also run on the card, which must not contradict the simulator.
void verify_code(const course::Lesson& lesson, const fs::path& cache_dir, grading::Backend backend,
                 const VerificationSink& sink);

}  // namespace warpschool::authoring
