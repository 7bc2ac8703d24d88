#include "grading/writeup.h"

#include <algorithm>
#include <cmath>

#include "course/typed_answer.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

// Room for a figure that was rounded to two digits.
constexpr double kTolerance = 0.05;

std::optional<double> value_in(const std::string& unit, const course::RunRecord& run) {
  if (unit == "gb/s") return run.gb_per_s;
  if (unit == "tb/s") return run.gb_per_s / 1e3;
  if (unit == "ms") return run.median_ms;
  if (unit == "us") return run.median_ms * 1e3;
  if (unit == "tflop/s") return run.tflops;
  if (unit == "gflop/s") return run.tflops * 1e3;
  return std::nullopt;
}

// "2,950 GB/s" and "1.250 ms" each have two readings, and either may be the one on record.
std::vector<course::Quantity> readings_of(const std::string& figure) {
  std::vector<course::Quantity> readings;
  for (const bool decimals : {true, false}) {
    try {
      readings.push_back(course::read_quantity(figure, decimals));
    } catch (const course::UnreadableAnswer&) {
      continue;
    }
  }
  std::erase_if(readings,
                [](const course::Quantity& quantity) { return !value_in(quantity.unit, {}); });
  return readings;
}

bool backs(const course::RunRecord& run, const course::Quantity& claim) {
  const double measured = value_in(claim.unit, run).value_or(0);
  return measured > 0 && std::abs(claim.value - measured) <= kTolerance * measured;
}

}  // namespace

std::vector<results::Veto> unmeasured_figures(const std::vector<std::string>& figures,
                                              const std::string& lesson_id,
                                              const std::vector<course::RunRecord>& runs) {
  std::vector<results::Veto> vetoes;
  for (const std::string& figure : figures) {
    const std::vector<course::Quantity> readings = readings_of(figure);
    const bool backed = std::ranges::any_of(runs, [&](const course::RunRecord& run) {
      return run.lesson == lesson_id &&
             std::ranges::any_of(readings,
                                 [&](const course::Quantity& claim) { return backs(run, claim); });
    });
    if (backed) continue;
    vetoes.push_back(
        {results::VetoKind::kUnmeasuredFigure,
         results::say<"veto.unmeasured(figure, readable)">(figure, !readings.empty())});
  }
  return vetoes;
}

course::RunRecord record_of(const std::string& lesson_id, const results::Speed& speed) {
  return {lesson_id, speed.gpu, speed.size, speed.student.median_ms, speed.gb_per_s, speed.tflops};
}

}  // namespace warpschool::grading
