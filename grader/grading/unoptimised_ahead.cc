#include "grading/unoptimised_ahead.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "grading/case_runner.h"

namespace warpschool::grading {
namespace {

constexpr std::string_view kPassed = "passed";

std::string run_unoptimised(const SimulationRequest& request, const fs::path& scratch) {
  ::setenv("TMPDIR", scratch.c_str(), 1);
  const Plugin plugin(request.plugin);
  const auto session = sessions::open_sim_session(session_options(request, request.debug->ptx));
  for (const course::Case& test : request.cases) {
    const CaseOptions options{.params = test.params, .seed = request.seed};
    if (test.debug && !run_case(plugin, *session, options).passed()) return "";
  }
  return std::string(kPassed);
}

}  // namespace

bool UnoptimisedAhead::is_of_use(const SimulationRequest& request) {
  return request.jobs > 1 && request.debug && request.debug->succeeded() &&
         std::ranges::any_of(request.cases, &course::Case::debug);
}

UnoptimisedAhead::UnoptimisedAhead(const SimulationRequest& request)
    : worker_([&] { return run_unoptimised(request, scratch_.path()); }) {}

bool UnoptimisedAhead::have_all_passed() {
  try {
    return worker_.finish() == kPassed;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace warpschool::grading
