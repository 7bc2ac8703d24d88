#include "study/doctor.h"

#include <fmt/format.h>

#include "execution/gpu/card.h"
#include "execution/sandbox/process.h"
#include "execution/toolchain/toolchain.h"
#include "report/wording.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::study {
namespace {

// Why a trial compile failed. Empty if it did not.
template <typename Start>
std::string failure_of(Start start) {
  try {
    const toolchain::Compiled compiled = start().finish();
    if (compiled.succeeded()) return "";
    return compiled.findings.empty() ? "a library is missing"
                                     : report::worded(compiled.findings.front().message);
  } catch (const support::ToolError& error) {
    return error.what();
  }
}

std::string kernel_failure(const toolchain::Toolchain& toolchain, std::optional<int> gpu) {
  return failure_of([&] {
    return toolchain.library({"trial.cu", "__global__ void trial() {}\n"}, {.gpu = gpu});
  });
}

Diagnosis examine_nvcc(const toolchain::Toolchain& toolchain) {
  const toolchain::Toolkit& toolkit = toolchain.toolkit();
  const std::string state = fmt::format("{} at {}", toolkit.version, toolkit.nvcc.string());
  const std::string failure = kernel_failure(toolchain, std::nullopt);
  if (failure.empty()) return {"nvcc", Health::kGood, state};
  return {"nvcc", Health::kBroken, fmt::format("{} cannot build a kernel: {}", state, failure),
          "Install the CUDA toolkit again, or set GRADER_NVCC to another nvcc."};
}

Diagnosis examine_cpp(const toolchain::Toolchain& toolchain, const fs::path& scratch) {
  const fs::path file = scratch / "lesson/trial.cc";
  support::write_file(file, "#include <span>\nstd::span<int> trial;\n");
  const std::string compiler = plugin_compiler(toolchain.toolkit());
  const std::string failure = failure_of([&] { return toolchain.plugin(file); });
  if (failure.empty()) return {"C++", Health::kGood, compiler};
  return {"C++", Health::kBroken, fmt::format("{} cannot build a lesson: {}", compiler, failure),
          "Install g++ 12 or later."};
}

Diagnosis examine_tool(const std::string& name, const std::optional<fs::path>& found,
                       const std::string& loss, const std::string& fix) {
  if (found) return {name, Health::kGood, *found};
  return {name, Health::kLimited, "not found, so " + loss, fix};
}

Diagnosis examine_driver(const gpu::Card& card, const toolchain::Toolkit& toolkit) {
  const int major = card.driver_version / 1000;
  const std::string state = fmt::format("runs CUDA {}.{}", major, card.driver_version % 1000 / 10);
  if (support::parse_integer(support::split(toolkit.version, '.').front()) <= major) {
    return {"driver", Health::kGood, state};
  }
  return {"driver", Health::kLimited, state + ", which is too old for this nvcc's code",
          fmt::format("Update the NVIDIA driver, or set GRADER_NVCC to an nvcc {}.", major)};
}

Diagnosis examine_card(const gpu::Card& card, const toolchain::Toolchain& toolchain) {
  const std::string failure = kernel_failure(toolchain, card.capability);
  if (failure.empty()) return {"GPU", Health::kGood, describe(card)};
  return {"GPU", Health::kLimited,
          fmt::format("nvcc cannot build for the {}: {}", describe(card), failure),
          "Install a newer CUDA toolkit. Until then, scores come from the simulator."};
}

Diagnosis without_card(const gpu::CardSearch& search) {
  return {"GPU", Health::kLimited, search.why_not + "; the simulator gives the same scores",
          search.installed ? "For timings, get `nvidia-smi` to work: reinstall the driver, or "
                             "restart after updating it. The GPU must be sm_75 or later."
                           : "Only timings need a GPU. If you have one, install NVIDIA's driver "
                             "(under WSL2, on Windows) and check CUDA_VISIBLE_DEVICES."};
}

Diagnosis examine_sandbox(const std::vector<fs::path>& toolkit_folders) {
  const sandbox::Containment containment = sandbox::probe_containment(toolkit_folders);
  const sandbox::Level level = containment.level();
  const std::string state = fmt::format("{} ({})", name_of(level), describe(containment));
  if (level == sandbox::Level::kFull) return {"sandbox", Health::kGood, state};
  return {"sandbox", Health::kLimited, state,
          std::string("This matters only for grading other people's code. ") +
              (level == sandbox::Level::kFileModes
                   ? "Keep solutions and submissions in folders of mode 700, or use a kernel with "
                     "Landlock (Linux 5.13 or later)."
                   : "For that, use a kernel with seccomp and Landlock (Linux 5.13 or later), and "
                     "keep the grader on a Linux file system.")};
}

}  // namespace

std::vector<Diagnosis> examine_machine() {
  const support::ScratchFolder scratch;  // An empty cache, so that everything is really tried.
  std::optional<toolchain::Toolchain> toolchain;
  std::vector<Diagnosis> found;
  try {
    toolchain.emplace(scratch.path());
  } catch (const support::ToolError& error) {
    found.push_back({"nvcc", Health::kBroken, error.what()});
  }
  if (toolchain) {
    found.push_back(examine_nvcc(*toolchain));
    found.push_back(examine_cpp(*toolchain, scratch.path()));
    found.push_back(examine_tool("nvdisasm", find_tool(toolchain->toolkit(), "nvdisasm"),
                                 "`ptx --sass` cannot show machine code",
                                 "Install the toolkit's cuda-nvdisasm and cuda-cuobjdump."));
  }
  found.push_back(examine_tool("addr2line", sandbox::find_program("addr2line"),
                               "errors in host code are shown without a line number",
                               "Install binutils."));
  const gpu::CardSearch search = gpu::find_card();
  if (!search.card) {
    found.push_back(without_card(search));
  } else if (toolchain) {
    found.push_back(examine_driver(*search.card, toolchain->toolkit()));
    found.push_back(examine_card(*search.card, *toolchain));
  }
  found.push_back(
      examine_sandbox(toolchain ? toolchain->toolkit().folders : std::vector<fs::path>{}));
  return found;
}

}  // namespace warpschool::study
