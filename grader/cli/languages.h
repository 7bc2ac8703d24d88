#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "course/course.h"

// How a command line chooses between CUDA and Triton.
namespace warpschool::cli {

// By --triton, --cuda or the ending of --file. Throws a UsageError if they disagree.
std::optional<results::Language> named_language(const Arguments& arguments);

// The name of the one language that a class is held to; empty for --any-language.
std::optional<std::string> only_language_of(const Arguments& arguments);

// Whether the lesson has an exercise in the language that the command line names, if it names one.
bool has_named_language(const course::Course& course, const std::string& id,
                        const Arguments& arguments);
// Throws a UsageError if it has not.
void require_named_language(const course::Course& course, const std::string& id,
                            const Arguments& arguments);

// If no Python has Triton, asks whether to install it. Without it, what needs it is not graded.
void offer_triton(const fs::path& cache_dir, const Arguments& arguments);
// The same, if the course is in Triton.
void offer_triton(const course::Course& course, const Arguments& arguments);

}  // namespace warpschool::cli
