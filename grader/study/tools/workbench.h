#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "execution/sessions/triton_kernel.h"
#include "grading/speed.h"
#include "results/sweep.h"
#include "study/tools/subject.h"

namespace warpschool::tools {

// Called before each step, perhaps in a worker process.
using Progress = std::function<void(size_t done, size_t total, const std::string& step)>;

using KernelSink = std::function<void(const sessions::TritonKernel&)>;

// What the tools work with.
struct Workbench {
  const course::Lesson& lesson;
  const toolchain::Toolchain& toolchain;
  Subject subject;
  std::optional<gpu::Card> card;
  Progress progress;
  // For a subject in Triton, which has no library: its kernels are compiled as they are launched.
  std::optional<toolchain::Python> python;

  toolchain::Compilation compile_for_simulator(std::optional<int> max_registers = {}) const;
  // Throws a ToolError if the lesson's own file does not compile.
  fs::path build_plugin() const;
  std::unique_ptr<sessions::Session> open_simulator(const fs::path& library,
                                                    KernelSink on_kernel = {}) const;
  // Throws CardUnavailable if the lesson needs a newer card.
  gpu::GpuSessionOptions card_options(const gpu::Card& on, const fs::path& library) const;
};

results::Rate rate_of(const std::vector<double>& samples_ms, const grading::Workload& workload,
                      const gpu::Card& card);

}  // namespace warpschool::tools
