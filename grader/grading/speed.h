#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "execution/gpu/gpu_session.h"
#include "execution/toolchain/toolchain.h"
#include "grading/case_runner.h"
#include "grading/speed_verdict.h"

namespace warpschool::grading {

// Another kernel with the lesson's entries, to be timed beside the student's.
struct Rival {
  std::string name;  // "solution", "library baseline" or "tuned kernel"
  toolchain::Source source;
};

// Those of the three that this edition of the course has, in that order. In Triton, the "CUDA
// solution" follows the solution.
std::vector<Rival> rivals_of(const course::Lesson& lesson);

// The CUDA solution where it can be reached, else the library baseline: one mark for both
// languages.
std::optional<Rival> reference_of(const course::Lesson& lesson);

// Throws CardUnavailable if the lesson needs a newer card.
void require_card_for(const course::Lesson& lesson, const gpu::Card& card);

// A library that a GpuSession can load. Throws as above.
toolchain::Compilation compile_for_card(const toolchain::Toolchain& toolchain,
                                        const course::Lesson& lesson, const gpu::Card& card,
                                        const toolchain::Source& source,
                                        std::optional<int> max_registers = {});

// The library's file. Throws CardUnavailable if code that is known to be sound did not compile.
fs::path library_for_card(const toolchain::Compiled& compiled, const gpu::Card& card);

// What a GpuSession must be able to read to load these rivals: see GpuSessionOptions.
std::vector<fs::path> library_folders_for(const toolchain::Toolchain& toolchain,
                                          const course::Lesson& lesson,
                                          std::span<const Rival> rivals);

// As sessions::run_in_worker, with room for inputs of timing size.
std::string run_in_timing_worker(const std::function<std::string()>& work);

Workload workload_of(const course::TimingPlan& plan, const results::Params& params);

// Runs a case of timing size, checking a sample of its results, for a Contest to replay.
CaseRun run_timing_case(const Plugin& plugin, gpu::GpuSession& session,
                        const results::Params& params, uint64_t seed);

std::vector<gpu::OutputTolerance> tolerances_of(const CaseRun& run);

// Times the session's library against the reference at the plan's size. Code that goes wrong only
// there gets no times, and a notice that says why. Throws CardUnavailable.
results::Speed measure_speed(const Plugin& plugin, gpu::GpuSession& session,
                             const course::TimingPlan& plan, const fs::path& reference_library,
                             const std::string& reference_name, uint64_t seed);

}  // namespace warpschool::grading
