#pragma once

#include <functional>
#include <string>
#include <vector>

#include "results/execution.h"
#include "testing/shell.h"

// `grader run` on the programs of testing/corpus.
namespace warpschool::testing {

fs::path programs();

struct Run : ShellResult {
  results::Execution execution;
};

Run run(const std::string& arguments, const fs::path& folder = programs());

// Also holds all that it tells to be the same on one core and on several.
Run run_on_any_cores(const std::string& arguments);

// Calls `check` with each program of the group whose name starts with one of the prefixes.
void for_each_program(const std::string& group, const std::vector<std::string>& prefixes,
                      const std::function<void(const fs::path&, const Run&)>& check);

void check_correct(const fs::path& file, const Run& result);

// KIND__name.bad.cu has a mistake of that kind on a line marked `<- here`, and KIND__name.good.cu
// has none. Any other error must be on a line that is marked with its own kind: `<- race`.
void check_mistake(const fs::path& file, const Run& result);

}  // namespace warpschool::testing
