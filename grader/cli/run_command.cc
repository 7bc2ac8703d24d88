#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/command.h"
#include "cli/context.h"
#include "course/folders.h"
#include "execution/sessions/worker.h"
#include "report/json.h"
#include "report/profile.h"
#include "report/terminal.h"
#include "results/language.h"
#include "simulator/machine/launch.h"
#include "study/run_program.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::cli {
namespace {

using results::ProgramRun;
using support::UsageError;

constexpr int64_t kDefaultHostSeconds = 15;
constexpr int64_t kMostHostSeconds = 1'000'000;
constexpr size_t kFindingsShown = 20;

// A program can be run from anywhere, also with no course in sight.
fs::path cache_of(const Arguments& arguments) {
  try {
    return course::cache_dir_of(course::locate_course(arguments.value("course")));
  } catch (const UsageError&) {
    if (arguments.has("course")) throw;
  }
  for (const auto& [variable, below] : {std::pair("GRADER_CACHE_DIR", ""),
                                        {"GRADER_STATE_DIR", "cache"},
                                        {"XDG_CACHE_HOME", "warpschool/cache"},
                                        {"HOME", ".cache/warpschool/cache"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::absolute(folder) / below;
  }
  throw UsageError("there is no folder for compiled code: set GRADER_CACHE_DIR");
}

const target::Target* arch_of(const Arguments& arguments) {
  const std::string name = arguments.value("arch").value_or(std::string(target::kDefault.name));
  if (const target::Target* arch = target::find(name)) return arch;
  throw UsageError(fmt::format("--arch {}: the simulator has {}", name, target::names()));
}

void check_script(const Arguments& arguments) {
  const auto script = std::ranges::find_if(arguments.words, [](const std::string& file) {
    return results::language_of(file) == results::Language::kTriton;
  });
  if (script == arguments.words.end()) return;
  if (arguments.words.size() > 1) {
    throw UsageError(
        fmt::format("{} is a script, which runs alone and imports what it needs. Its own arguments "
                    "go after `--`.",
                    *script));
  }
  for (const char* option : {"I", "D", "nvcc-flag"}) {
    if (!arguments.values(option).empty())
      throw UsageError("-I, -D and --nvcc-flag are for nvcc, and a Triton script does not use it");
  }
  if (arguments.has("debug")) {
    throw UsageError(
        "--debug is nvcc's -G. To turn on a Triton script's assertions, set TRITON_DEBUG=1");
  }
}

study::RunRequest request_of(const Arguments& arguments) {
  if (arguments.words.empty())
    throw UsageError("name the file to run: `run FILE.cu` or `run FILE.py`");
  for (const std::string& file : arguments.words) {
    if (!fs::is_regular_file(file)) {
      throw UsageError(fmt::format("there is no file {}{}", file,
                                   file == arguments.words.front()
                                       ? ""
                                       : ". The application's own arguments go after `--`."));
    }
  }
  check_script(arguments);
  const grading::Backend backend = backend_of(arguments, "sim");
  if (backend == grading::Backend::kGpu && arguments.has("profile")) {
    throw UsageError(
        "--profile shows the simulator's counters, so it cannot be used with --backend gpu");
  }
  const std::vector<std::string> folders = arguments.values("I");
  const int64_t host_seconds =
      arguments.integer("max-host-seconds", 1).value_or(kDefaultHostSeconds);
  return {
      .program = {{arguments.words.begin(), arguments.words.end()}, arguments.values("nvcc-flag")},
      .code = {.debug = arguments.has("debug"),
               .include_folders = {folders.begin(), folders.end()},
               .defines = arguments.values("D"),
               .arch = arch_of(arguments)},
      .arguments = arguments.passed_on,
      .backend = backend,
      .max_instructions = static_cast<uint64_t>(
          arguments.integer("max-instructions", 1).value_or(machine::kDefaultInstructionLimit)),
      .is_patient = !arguments.has("max-instructions"),
      .jobs = jobs_of(arguments),
      .max_host_time = std::chrono::seconds(std::min(host_seconds, kMostHostSeconds)),
      .cache = cache_of(arguments),
      .assume_yes = arguments.has("yes")};
}

std::string source_of(const std::string& file) {
  return fs::is_regular_file(file) ? support::read_file(file) : "";
}

std::string render_profile(const ProgramRun& run, const report::Style& style) {
  std::map<std::string, std::string> sources;
  for (const results::Launch& launch : run.execution.launches) {
    for (const results::LineProfile& line : launch.lines) {
      if (!sources.contains(line.file)) sources[line.file] = source_of(line.file);
    }
  }
  return report::render_profile(run.execution.launches, sources, style);
}

std::vector<std::string> closing_notes(const ProgramRun& run, const study::RunRequest& request) {
  std::vector<std::string> notes = run.notices;
  const std::vector<results::Finding>& findings = run.execution.findings;
  if (findings.size() > kFindingsShown) {
    notes.push_back(fmt::format("{} not shown; --report lists them all",
                                support::counted(findings.size() - kFindingsShown, "finding")));
  }
  if (results::has_error(findings, results::FindingKind::kTimeout)) {
    notes.push_back(
        fmt::format("if the code only needs more time, raise --max-instructions (now {}) for "
                    "kernels and runtime calls, or --max-host-seconds (now {}) for host code",
                    request.max_instructions, request.max_host_time.count()));
  }
  if (run.exit_code.value_or(0) != 0 && !results::has_error(findings)) {
    notes.push_back(fmt::format("the application exited with code {}", *run.exit_code));
  }
  return notes;
}

void print(const ProgramRun& run, const study::RunRequest& request, bool with_profile) {
  const auto style = report::Style::for_descriptor(STDERR_FILENO);
  std::vector<results::Finding> findings = run.execution.findings;
  // The compiler's warnings must not crowd out an error.
  if (findings.size() > kFindingsShown) {
    std::ranges::stable_partition(findings, &results::Finding::is_error);
    findings.resize(kFindingsShown);
  }
  std::string text;
  if (with_profile && run.evidence == results::Evidence::kSimulator)
    text = render_profile(run, style);
  for (const results::Finding& finding : findings) {
    text += "\n" + report::render_finding(finding, source_of(finding.file), style);
  }
  for (const std::string& note : closing_notes(run, request)) text += report::wrap(note, "note: ");
  support::write_all(STDERR_FILENO, text);
}

std::optional<fs::path> report_path_of(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.value("report");
  if (!path) return std::nullopt;
  std::error_code ignored;
  for (const std::string& file : arguments.words) {
    if (fs::equivalent(file, *path, ignored)) throw UsageError("--report would overwrite " + file);
  }
  if (fs::path(*path).extension() == ".cu" || fs::path(*path).extension() == ".py") {
    throw UsageError(fmt::format("--report needs the JSON file to write, not {}", *path));
  }
  return fs::absolute(*path);
}

ExitCode run_command(const Arguments& arguments) {
  const std::optional<fs::path> report_path = report_path_of(arguments);
  // In a worker, so that even a crash of the simulator leaves a message and a report.
  const auto work = [&] {
    const study::RunRequest request = request_of(arguments);
    const ProgramRun run = study::build_and_run(request);
    print(run, request, arguments.has("profile"));
    if (report_path) support::write_file(*report_path, report::run_to_json(run));
    return std::string(run.succeeded() ? "passed" : "failed");
  };
  try {
    const sessions::WorkerLimits unlimited{.memory_bytes = 0, .cpu_time = {}};
    return sessions::run_in_worker(work, unlimited) == "passed" ? ExitCode::kPassed
                                                                : ExitCode::kNotPassed;
  } catch (const std::exception& error) {
    if (report_path) support::write_file(*report_path, report::run_to_json({}, error.what()));
    throw;
  }
}

const Registration kRun({
    .name = "run",
    .audience = Audience::kTools,
    .words = "FILE.cu... | FILE.py [-- ARGS]",
    .summary = "Run and check any CUDA or Triton file on the simulator",
    .options = {{"backend", "auto|sim|gpu",
                 "sim (the default), gpu, or auto: the GPU if the simulator lacks a library"},
                {"arch", "NAME",
                 fmt::format("The architecture: there are {}, and the first is the default",
                             target::names())},
                {"report", "OUT.json", "Write the findings and counters as JSON"},
                {"profile", "", "Show each kernel's counters beside its source"},
                {"debug", "", "Compile device code without optimisation (nvcc -G)"},
                {"I", "DIR", "Look for headers in this folder too"},
                {"D", "NAME[=VALUE]", "Define a macro"},
                {"nvcc-flag", "FLAG", "Pass one more flag to nvcc"},
                {"jobs", "N", "How many cores to use (default: all); the results are the same"},
                {"max-instructions", "N",
                 fmt::format("Warp instructions allowed to a launch (default: {} without progress)",
                             machine::kDefaultInstructionLimit)},
                {"max-host-seconds", "N",
                 fmt::format("CPU time allowed to host code (default {})", kDefaultHostSeconds)}},
    .examples = {"run saxpy.cu", "run matmul.cu --profile -D TILE=16 -- 256",
                 "run tma.cu --arch sm_90a", "run softmax.py"},
    .run = run_command,
    .passes_arguments_on = true,
});

}  // namespace
}  // namespace warpschool::cli
