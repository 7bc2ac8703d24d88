#pragma once

#include <string>

#include "results/program_run.h"
#include "results/tuning.h"

// The JSON that is printed and stored: the data of results/, with every phrase worded.
namespace warpschool::report {

// One line each, as `check`, `bench` and `tune` print with --json.
std::string scorecard_to_json(const results::Scorecard& card);
std::string sweep_to_json(const results::Sweep& sweep);
std::string tuning_to_json(const results::Tuning& tuning);

// What `run --report` writes. `tool_error` is the cause, if the grader itself could not go on.
std::string run_to_json(const results::ProgramRun& run, const std::string& tool_error = "");

}  // namespace warpschool::report
