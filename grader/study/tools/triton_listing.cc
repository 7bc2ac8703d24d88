#include "study/tools/triton_listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "execution/sessions/worker.h"
#include "grading/code_check.h"
#include "results/json.h"
#include "study/tools/listing.h"
#include "study/tools/triton_ir.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::sessions {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TritonKernel, symbol, name, settings, shared_bytes, ttir, ttgir,
                                   llir, ptx)
}

namespace warpschool::tools {
namespace {

using results::FindingKind;
using sessions::TritonKernel;

constexpr std::array<std::string_view, 4> kStageNames = {"ttir", "ttgir", "llir", "ptx"};

// A wrong result is no reason not to look at the code.
nlohmann::json run_cases(const Workbench& workbench, const TritonListingRequest& request,
                         const fs::path& plugin_file) {
  std::vector<TritonKernel> kernels;
  const auto keep = [&](const TritonKernel& kernel) {
    const auto is_like = [&](const TritonKernel& other) {
      return other.name == kernel.name && other.settings == kernel.settings;
    };
    if (std::ranges::none_of(kernels, is_like)) kernels.push_back(kernel);
  };
  const grading::Plugin plugin(plugin_file);
  std::unique_ptr<sessions::Session> session;
  std::vector<results::Finding> findings;
  for (const results::Params& params : request.cases) {
    if (!session || !session->usable()) session = workbench.open_simulator({}, keep);
    findings = grading::run_case(plugin, *session, {params, request.seed}).execution.findings;
    const bool hangs = results::has_error(findings, FindingKind::kTimeout);
    std::erase_if(findings, [&](const results::Finding& finding) {
      return finding.kind != FindingKind::kCompileError && finding.kind != FindingKind::kCrash &&
             !(kernels.empty() && finding.is_error());
    });
    if (hangs || results::has_error(findings, FindingKind::kCompileError) ||
        results::has_error(findings, FindingKind::kCrash))
      break;
  }
  return {{"kernels", kernels}, {"findings", findings}};
}

}  // namespace

results::KernelListing list_triton_kernel(const TritonKernel& kernel,
                                          const toolchain::Python& python,
                                          const toolchain::Source& source,
                                          const std::set<Stage>& stages) {
  // The guest calls the file kernel.py, whatever the student calls it.
  const toolchain::Compiled compiled{.ptx = sessions::with_user_lines(kernel.ptx, {"kernel.py"}),
                                     .own_files = {{"kernel.py", source.name}}};
  std::vector<results::KernelListing> found = list_kernels(source, compiled);
  if (found.empty()) throw support::ToolError("Triton's PTX for " + kernel.name + " has no kernel");
  results::KernelListing listing = std::move(found.front());
  const toolchain::KernelResources resources = toolchain::assemble(python, kernel.ptx);
  listing.name = kernel.name;
  listing.settings = kernel.settings;
  listing.registers = resources.registers;
  listing.shared_bytes = kernel.shared_bytes;
  listing.stack_bytes = resources.stack_bytes;
  listing.spill_store_bytes = resources.spill_store_bytes;
  listing.spill_load_bytes = resources.spill_load_bytes;
  if (stages.contains(Stage::kTtir))
    listing.stages.push_back({"TTIR", list_mlir(kernel.ttir, source.text)});
  if (stages.contains(Stage::kTtgir))
    listing.stages.push_back({"TTGIR", list_mlir(kernel.ttgir, source.text)});
  if (stages.contains(Stage::kLlvmIr))
    listing.stages.push_back({"LLVM IR", list_llvm_ir(kernel.llir, source.text)});
  // These labels serve only the debug information.
  for (results::ListedLine& line : listing.ptx) {
    std::erase_if(line.instructions, [](const results::ListedInstruction& each) {
      return each.text.starts_with("$L__tmp") || each.text.starts_with("$L__func_");
    });
  }
  if (!stages.contains(Stage::kPtx)) listing.ptx.clear();
  return listing;
}

std::set<Stage> stages_named(const std::vector<std::string>& names) {
  std::set<Stage> stages;
  for (const std::string& typed : names) {
    const std::string name = support::lowercase(typed);
    if (name == "all") return {Stage::kTtir, Stage::kTtgir, Stage::kLlvmIr, Stage::kPtx};
    const auto* const found = std::ranges::find(kStageNames, name == "llvm" ? "llir" : name);
    if (found == kStageNames.end())
      throw support::UsageError(
          fmt::format("--stage takes ttir, ttgir, llir, ptx or all, not `{}`", typed));
    stages.insert(static_cast<Stage>(found - kStageNames.begin()));
  }
  return stages;
}

std::vector<results::Params> cases_to_list(const course::Lesson& lesson,
                                           const results::Params& changes) {
  const std::vector<course::Case> all = grading::cases_for(lesson, {.params = changes});
  std::vector<results::Params> cases;
  for (const course::Case& test : all) {
    if (test.row == all.front().row && !test.costly) cases.push_back(test.params);
  }
  return cases;
}

TritonListing list_triton_kernels(const Workbench& workbench, const TritonListingRequest& request) {
  const fs::path plugin = workbench.build_plugin();
  const nlohmann::json found = nlohmann::json::parse(sessions::run_in_worker(
      [&] { return results::dump(run_cases(workbench, request, plugin)); }));
  const toolchain::Source& source = workbench.subject.source;
  TritonListing listing{.findings = found.at("findings")};
  std::map<std::string, int> copies;
  for (const TritonKernel& kernel : found.at("kernels").get<std::vector<TritonKernel>>()) {
    listing.kernels.push_back(
        list_triton_kernel(kernel, workbench.python.value(), source, request.stages));
    if (const int copy = ++copies[kernel.name]; copy > 1)
      listing.kernels.back().name += fmt::format(" #{}", copy);
  }
  return listing;
}

}  // namespace warpschool::tools
