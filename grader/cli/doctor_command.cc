#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "study/doctor.h"

namespace warpschool::cli {
namespace {

using study::Diagnosis;
using study::Health;

void print(const Diagnosis& diagnosis, const report::Style& style) {
  const std::string mark =
      diagnosis.health == Health::kGood      ? style.paint(report::Tone::kGood, "ok  ")
      : diagnosis.health == Health::kLimited ? style.paint(report::Tone::kWarning, "note")
                                             : style.paint(report::Tone::kBad, "FAIL");
  const std::string text = diagnosis.state + (diagnosis.fix.empty() ? "" : "\n" + diagnosis.fix);
  fmt::print("{}", report::wrap(text, fmt::format("{}  {:<11}", mark, diagnosis.part)));
}

ExitCode run(const Arguments& arguments) {
  std::vector<Diagnosis> found = study::examine_machine();
  if (arguments.has("triton"))
    std::ranges::move(study::examine_triton(arguments.has("yes")), std::back_inserter(found));
  for (const Diagnosis& diagnosis : found) print(diagnosis, study::output_style());
  const bool ready = std::ranges::count(found, Health::kBroken, &Diagnosis::health) == 0;
  fmt::print("\n{}\n",
             ready ? "This machine is ready." : "Nothing can be graded until that is fixed.");
  return ready ? ExitCode::kPassed : ExitCode::kNotGraded;
}

const Registration kDoctor({
    .name = "doctor",
    .summary = "Check the compilers, the GPU and the sandbox",
    .options = {{"triton", "", "Also check Triton and PyTorch, and offer to install them"}},
    .examples = {"doctor", "doctor --triton --yes"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
