#include "study/tools/workbench.h"

#include "execution/sessions/sim_session.h"
#include "grading/code_check.h"

namespace warpschool::tools {

toolchain::Compilation Workbench::compile_for_simulator(std::optional<int> max_registers) const {
  toolchain::CodeOptions options = grading::code_options(lesson);
  options.max_registers = max_registers;
  return toolchain.library(subject.source, options);
}

fs::path Workbench::build_plugin() const {
  toolchain::Compilation compilation = grading::start_plugin(lesson, toolchain);
  return grading::finish_plugin(compilation);
}

std::unique_ptr<sessions::Session> Workbench::open_simulator(const fs::path& library,
                                                             KernelSink on_kernel) const {
  return sessions::open_sim_session({.library = library,
                                     .source_name = subject.source.name,
                                     .source_text = python ? subject.source.text : "",
                                     .instruction_limit = lesson.instruction_limit,
                                     .python = python,
                                     .arch = lesson.arch,
                                     .on_kernel = std::move(on_kernel)});
}

gpu::GpuSessionOptions Workbench::card_options(const gpu::Card& on, const fs::path& library) const {
  grading::require_card_for(lesson, on);
  return {.card = on,
          .library = library,
          .source_name = subject.source.name,
          .python = python,
          .source_text = subject.source.text};
}

results::Rate rate_of(const std::vector<double>& samples_ms, const grading::Workload& workload,
                      const gpu::Card& card) {
  const results::Timing timing = grading::summarize(samples_ms);
  const double gb_per_s = workload.gb_per_s(timing);
  return {timing, gb_per_s, card.share_of_peak(gb_per_s), workload.tflops(timing)};
}

}  // namespace warpschool::tools
