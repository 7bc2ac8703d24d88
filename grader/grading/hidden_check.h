#pragma once

#include "course/hidden_cases.h"
#include "grading/simulation.h"

namespace warpschool::grading {

// Runs the hidden cases on the code of `request`, apart from the others and after them, and adds
// their tallies to `report`. Unless `shows_all`, each group gives no more than the kind of its
// first fault, and a ToolError gives no cause: the student's code can put what it saw into anything
// else.
void check_hidden(const course::HiddenCases& hidden, const toolchain::Toolchain& toolchain,
                  const SimulationRequest& request, bool shows_all, results::CodeReport& report);

// Whether it is one of those that check_hidden gives in place of the true ones.
bool is_of_hidden_case(const results::Finding& finding);

// The card as an edition without the hidden cases would give it. A broken ban still shows.
results::Scorecard without_hidden_cases(results::Scorecard card, const course::Lesson& lesson);

// Starts to compile what runs the hidden cases.
toolchain::Compilation start_plugin(const course::HiddenCases& hidden,
                                    const toolchain::Toolchain& toolchain);

}  // namespace warpschool::grading
