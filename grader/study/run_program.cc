#include "study/run_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "execution/gpu/card.h"
#include "execution/sessions/host_variables.h"
#include "execution/sessions/missing.h"
#include "execution/sessions/program.h"
#include "execution/sessions/sim_child.h"
#include "results/language.h"
#include "results/say.h"
#include "study/launch_progress.h"
#include "support/text.h"

namespace warpschool::study {
namespace {

using results::Finding;
using results::FindingKind;
using results::ProgramRun;
using results::say;
using toolchain::Compiled;

// A program may launch a kernel several times, and so gets more than one launch does.
constexpr uint64_t kLaunchesAtTheLimit = 5;

int version_number(const std::string& version) {
  const std::vector<std::string> parts = support::split(version + ".0", '.');
  return static_cast<int>(support::parse_integer(parts[0]).value_or(0) * 1000 +
                          support::parse_integer(parts[1]).value_or(0) * 10);
}

runtime::RuntimeSettings settings_for(const RunRequest& request) {
  const auto progress = std::make_shared<LaunchProgress>();
  return {.launch_steps = request.max_instructions,
          .total_steps = std::min(request.max_instructions, UINT64_MAX / kLaunchesAtTheLimit) *
                         kLaunchesAtTheLimit,
          .is_patient = request.is_patient,
          .jobs = request.jobs,
          .on_progress = [=](const machine::Progress& so_far) { progress->show(so_far); },
          .on_launch_end = [=] { progress->end_launch(); }};
}

runtime::RuntimeSettings settings_for(const RunRequest& request, const Compiled& compiled,
                                      const toolchain::Toolkit& toolkit) {
  runtime::RuntimeSettings settings = settings_for(request);
  settings.toolkit_version = version_number(toolkit.version);
  settings.offers_cublas = true;
  settings.guest = runtime::GuestKind::kUsersOwn;
  settings.find_host_variable =
      [variables = std::make_shared<sessions::HostVariables>(compiled.file)](
          const protocol::Whereabouts& whereabouts) { return variables->find(whereabouts); };
  for (const auto& [path, name] : compiled.own_files) settings.sources.push_back({path, name});
  // A finding with no line is charged to the first.
  std::ranges::stable_partition(settings.sources, [&](const checks::SourceFile& source) {
    return source.shown_path.ends_with(request.program.files.front().filename().string());
  });
  // Unoptimised code needs registers that the program's real build would not.
  if (request.code.debug) return settings;
  for (const toolchain::KernelResources& kernel : compiled.kernels) {
    settings.registers[kernel.symbol] = kernel.registers;
  }
  return settings;
}

Finding missing_symbol(const std::string& symbol, const Compiled& compiled, bool on_gpu) {
  Finding finding = sessions::unsupported_symbol(symbol).value_or(Finding{
      .kind = FindingKind::kUnsupported, .message = say<"unsupported.symbol(symbol)">(symbol)});
  if (on_gpu) {
    finding = {.kind = FindingKind::kCompileError,
               .message = say<"link.not_linked(symbol)">(symbol)};
  }
  for (const auto& [path, name] : compiled.own_files) {
    const int line =
        sessions::line_that_uses(symbol, support::read_file_if_present(path).value_or(""));
    if (line == 0) continue;
    finding.file = name;
    finding.line = line;
    break;
  }
  return finding;
}

ProgramRun failed_build(const Compiled& compiled, bool on_gpu) {
  std::vector<Finding> findings;
  findings.reserve(compiled.missing_symbols.size());
  for (const std::string& symbol : compiled.missing_symbols) {
    findings.push_back(missing_symbol(symbol, compiled, on_gpu));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.line == 0, finding.file, finding.line);
  });
  for (const std::string& library : compiled.missing_libraries) {
    findings.push_back({.kind = on_gpu ? FindingKind::kCompileError : FindingKind::kUnsupported,
                        .message = say<"link.no_library(library, on_gpu)">(library, on_gpu)});
  }
  findings.insert(findings.begin(), compiled.findings.begin(), compiled.findings.end());
  return {.execution = {std::move(findings)}};
}

ProgramRun with_warnings(ProgramRun run, const Compiled& compiled) {
  std::vector<Finding>& findings = run.execution.findings;
  findings.insert(findings.begin(), compiled.findings.begin(), compiled.findings.end());
  return run;
}

std::string unchecked_on(const gpu::Card& card) {
  return fmt::format("ran on {}, with none of the simulator's checks", card.name);
}

ProgramRun on_gpu(const RunRequest& request, const toolchain::Toolchain& tools,
                  const gpu::Card& card) {
  toolchain::CodeOptions code = request.code;
  code.gpu = card.capability;
  const Compiled compiled = tools.program(request.program, code).finish();
  if (!compiled.succeeded()) return failed_build(compiled, true);
  ProgramRun run = sessions::run_on_gpu({compiled.file, request.arguments});
  run.notices.push_back(unchecked_on(card));
  return with_warnings(std::move(run), compiled);
}

toolchain::Packages packages_for(const fs::path& script) {
  for (const std::string& line : support::split_lines(support::read_file(script))) {
    const std::string_view code = support::trim(std::string_view(line).substr(0, line.find('#')));
    if ((code.starts_with("import ") || code.starts_with("from ")) &&
        code.find(" torch") != std::string_view::npos) {
      return toolchain::Packages::kTritonAndTorch;
    }
  }
  return toolchain::Packages::kTriton;
}

ProgramRun run_script(const RunRequest& request) {
  const fs::path& file = request.program.files.front();
  const std::optional<gpu::Card> card =
      request.backend == grading::Backend::kGpu ? std::optional(gpu::require_card()) : std::nullopt;
  const sessions::Script script{
      toolchain::set_up_python(request.cache, packages_for(file), request.assume_yes),
      {file, request.arguments},
      request.code.arch,
      request.cache};
  ProgramRun run =
      card ? sessions::run_on_gpu(script)
           : sessions::run_on_simulator(script, settings_for(request), request.max_host_time);
  if (card) run.notices.push_back(unchecked_on(*card));
  if (auto notice = script.python.notice()) run.notices.push_back(std::move(*notice));
  return run;
}

}  // namespace

ProgramRun build_and_run(const RunRequest& request) {
  if (results::language_of(request.program.files.front().string()) == results::Language::kTriton)
    return run_script(request);
  if (request.backend == grading::Backend::kGpu) {
    const gpu::Card card = gpu::require_card();
    return on_gpu(request, toolchain::Toolchain(request.cache), card);
  }
  const toolchain::Toolchain tools(request.cache);
  toolchain::Program program = request.program;
  program.runtime_library = sessions::stand_in_library();
  const Compiled compiled = tools.program(program, request.code).finish();
  if (compiled.succeeded()) {
    return with_warnings(
        sessions::run_on_simulator({compiled.file, request.arguments},
                                   settings_for(request, compiled, tools.toolkit()),
                                   request.max_host_time),
        compiled);
  }
  if (request.backend == grading::Backend::kAuto && !results::has_error(compiled.findings)) {
    if (const std::optional<gpu::Card> card = gpu::find_card().card) {
      return on_gpu(request, tools, *card);
    }
  }
  return failed_build(compiled, false);
}

}  // namespace warpschool::study
