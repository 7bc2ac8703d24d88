#include "study/tools/tuning_cases.h"

#include <fmt/format.h>

#include <algorithm>

#include "study/tools/bench.h"

namespace warpschool::tools {
namespace {

using results::find_param;
using results::Params;

constexpr double kMostSimulatedBytes = 1 << 22;

// The sizes that the lesson's sweep stops growing once they reach those of its timing, such as the
// length of a row. They decide what one block does, and the other sizes how many blocks there are.
Params block_sizes(const course::TimingPlan& plan, const Params& timed) {
  const Params large = sweep_params(plan, uint64_t{1} << 20);
  const Params largest = sweep_params(plan, uint64_t{1} << 27);
  Params sizes;
  for (const auto& [name, formula] : plan.sweep) {
    const std::optional<double> own = find_param(plan.params, name);
    const std::optional<double> value = find_param(timed, name);
    if (value && find_param(large, name) == own && find_param(largest, name) == own)
      sizes.push_back({name, *value});
  }
  return sizes;
}

}  // namespace

TuningCases tuning_cases(const course::Lesson& lesson, const Params& timed) {
  TuningCases cases;
  for (const course::Case& test : lesson.cases(course::kDefaultSeed)) {
    if (lesson.tuning && test.name == lesson.tuning->case_name)
      cases.checked.push_back(test.params);
  }
  if (!lesson.timing || cases.checked.empty()) return cases;
  const Params sizes = block_sizes(*lesson.timing, timed);
  const Params like_timed = results::merged(cases.checked.front(), sizes);
  if (like_timed == cases.checked.front()) return cases;
  if (lesson.timing->bytes.evaluate(results::merged(lesson.timing->params, like_timed)) >
      kMostSimulatedBytes) {
    cases.notice =
        fmt::format("Loads and occupancy are for {}, because {} is too large to simulate.",
                    results::to_string(cases.checked.front()), results::to_string(sizes));
    return cases;
  }
  cases.like_timed = like_timed;
  cases.notice =
      fmt::format("Loads and occupancy are for the timed size, {}.", results::to_string(sizes));
  return cases;
}

}  // namespace warpschool::tools
