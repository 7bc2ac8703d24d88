#include "execution/sessions/program.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "execution/sessions/conclusion.h"
#include "execution/sessions/python_listener.h"
#include "execution/sessions/sim_child.h"
#include "results/say.h"
#include "simulator/runtime/leaks.h"
#include "simulator/runtime/server.h"
#include "support/digest.h"
#include "support/errors.h"

namespace warpschool::sessions {
namespace {

using results::ProgramRun;

// For a program that does not let the stand-in report its endless loop.
constexpr std::chrono::seconds kGraceAfterLimit{3};
// A script's own clock stops while Triton compiles, and the sandbox's does not.
constexpr std::chrono::minutes kTimeToCompile{20};

sandbox::Command command_of(const Invocation& invocation) {
  sandbox::Command command{.argv = {invocation.program},
                           .environment = sandbox::inherited_environment(),
                           .streams = sandbox::Streams::kShared};
  command.argv.insert(command.argv.end(), invocation.arguments.begin(), invocation.arguments.end());
  command.policy.confined = false;
  command.policy.may_create_processes = true;
  return command;
}

// A reader of its output that stops early, as `head` does, is no fault of the program's.
bool crashed(const sandbox::Ending& ending) {
  return ending.cause != sandbox::Cause::kExited &&
         (ending.cause != sandbox::Cause::kSignalled || ending.code != SIGPIPE);
}

void print_unflushed_output(runtime::Context& context) {
  if (context.kernel_output.empty()) return;
  support::write_all(STDOUT_FILENO, context.kernel_output);
  if (context.journal.fatal) return;
  context.journal.add(runtime::HostFinding{.finding = {.kind = results::FindingKind::kApiError,
                                                       .severity = results::Severity::kWarning,
                                                       .message = results::say<"host.unflushed">()},
                                           .site = context.kernel_output_site});
}

std::vector<std::string> notices_of(const runtime::Journal& journal) {
  std::vector<std::string> notices;
  if (journal.gave_event_time) {
    notices.emplace_back(
        "event times are not GPU times: on the simulator they only count the work between events");
  }
  if (journal.folded_launches) {
    notices.push_back(fmt::format(
        "launches after the first {} are counted with the last listed launch of the same kernel",
        runtime::Journal::kMaxLaunches));
  }
  return notices;
}

std::string source_of(const std::string& file) {
  return support::read_file_if_present(file).value_or("");
}

// Python with these arguments, and then the script with its own.
sandbox::Command command_of(const Script& script, std::vector<std::string> arguments) {
  const Invocation& own = script.invocation;
  arguments.push_back(own.program);
  arguments.insert(arguments.end(), own.arguments.begin(), own.arguments.end());
  sandbox::Command command = command_of({script.python.program, std::move(arguments)});
  command.environment.try_emplace("TRITON_PTXAS_PATH", script.python.ptxas);
  return command;
}

ProgramRun run_on_gpu(sandbox::Command command) {
  command.policy.may_use_gpu = true;
  const sandbox::Ending ending = sandbox::run(command);
  ProgramRun run{.evidence = results::Evidence::kGpu};
  if (ending.cause == sandbox::Cause::kExited) run.exit_code = ending.code;
  if (crashed(ending)) run.execution.findings.push_back(explain(ending));
  return run;
}

}  // namespace

ProgramRun run_on_simulator(const Invocation& invocation, const runtime::RuntimeSettings& settings,
                            std::chrono::milliseconds host_cpu_limit) {
  sandbox::Command command = command_of(invocation);
  command.policy.limits.cpu_time = host_cpu_limit + kGraceAfterLimit;
  SimChild child(std::move(command), {.host_cpu_time = host_cpu_limit}, settings);
  runtime::Context& context = child.context();
  std::optional<runtime::HostFinding>& fatal = context.journal.fatal;
  if (child.serve())
    fatal = runtime::broken_protocol(protocol::MalformedMessage("it sent an unexpected message"));
  const sandbox::Ending& ending = child.end();
  if (!fatal && crashed(ending)) fatal = runtime::HostFinding{explain(ending)};
  print_unflushed_output(context);
  // A program that gives up has not come to its own clean-up, unless memory is why it gave up.
  if ((!fatal && ending.succeeded()) ||
      std::ranges::count(context.journal.findings, protocol::CudaError::kMemoryAllocation,
                         &runtime::HostFinding::error) != 0) {
    runtime::warn_of_leaks(context, false);
  }

  ProgramRun run{.evidence = results::Evidence::kSimulator, .notices = notices_of(context.journal)};
  if (!fatal && ending.cause == sandbox::Cause::kExited) run.exit_code = ending.code;
  SourceMap map(invocation.program, settings.sources);
  run.execution = conclude(context, map, source_of, run.exit_code == 0);
  return run;
}

ProgramRun run_on_gpu(const Invocation& invocation) { return run_on_gpu(command_of(invocation)); }

ProgramRun run_on_simulator(const Script& script, const runtime::RuntimeSettings& settings,
                            std::chrono::milliseconds host_cpu_limit) {
  const fs::path& file = script.invocation.program;
  sandbox::Command command = command_of(script, {"-B", toolchain::python_guest(), "script"});
  command.policy.limits.cpu_time = host_cpu_limit + kTimeToCompile;
  command.environment["CUDA_VISIBLE_DEVICES"] = "";
  command.environment.erase("TRITON_INTERPRET");  // It would run no PTX, and so no check.
  command.environment.erase("TRITON_DISABLE_LINE_INFO");
  // Triton's key leaves out the name of the file, which its PTX holds.
  command.environment["TRITON_CACHE_DIR"] =
      fs::absolute(script.cache) / "triton" / support::digest(fs::absolute(file).string());
  SimChild child(std::make_unique<ChildProcess>(std::move(command), false), {}, settings);
  PythonListener listener(child,
                          {.file = file, .arch = script.arch, .host_cpu_time = host_cpu_limit});
  std::optional<runtime::HostFinding>& fatal = child.context().journal.fatal;
  if (!listener.serve()) {
    throw support::ToolError(fmt::format("{} could not set up Triton for the simulator: it {}",
                                         script.python.program.string(), describe(child.end())));
  }
  if (listener.serve())
    fatal = runtime::broken_protocol(protocol::MalformedMessage("it sent an unexpected message"));
  const sandbox::Ending& ending = child.end();
  if (!fatal && crashed(ending)) fatal = listener.explain_ending(ending);

  ProgramRun run{.evidence = results::Evidence::kSimulator,
                 .notices = notices_of(child.context().journal)};
  std::ranges::move(listener.notices(), std::back_inserter(run.notices));
  if (!fatal && ending.cause == sandbox::Cause::kExited) run.exit_code = ending.code;
  run.execution = listener.conclude(source_of, run.exit_code == 0);
  return run;
}

ProgramRun run_on_gpu(const Script& script) { return run_on_gpu(command_of(script, {})); }

}  // namespace warpschool::sessions
