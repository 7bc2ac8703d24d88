#include "execution/toolchain/python.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "execution/sandbox/process.h"
#include "execution/toolchain/resources.h"
#include "execution/toolchain/toolkit.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

using support::ToolError;
using Facts =
    std::map<std::string, std::string>;  // As guest/python/warpschool/probe.py prints them.

constexpr std::string_view kTestedVersion = "3.6";
constexpr std::chrono::minutes kLongestTool{2};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Shared by all of a user's courses, because it is large.
fs::path own_environments() {
  const std::string cache = variable("XDG_CACHE_HOME");
  return (cache.empty() ? fs::path(variable("HOME")) / ".cache" : fs::path(cache)) / "warpschool";
}

std::string environment_name(Packages packages) {
  return packages == Packages::kTriton ? "triton" : "triton-torch";
}

std::vector<std::string> candidates() {
  if (const std::string named = variable("GRADER_PYTHON"); !named.empty()) {
    const bool is_path = named.find('/') != std::string::npos;
    return {is_path ? fs::absolute(named) : sandbox::find_program(named).value_or(named)};
  }
  std::vector<fs::path> folders;
  for (const std::string& folder : support::split(variable("PATH"), ':'))
    folders.emplace_back(folder);
  for (const char* active : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (!variable(active).empty()) folders.push_back(fs::path(variable(active)) / "bin");
  }
  for (const Packages packages : {Packages::kTritonAndTorch, Packages::kTriton}) {
    const fs::path own = own_environments() / environment_name(packages);
    // An environment gets this file when it is finished.
    if (::access((own / "environment.yml").c_str(), R_OK) == 0) folders.push_back(own / "bin");
  }
  std::vector<std::string> programs;
  for (const fs::path& folder : folders) {
    const std::string program = folder / "python3";
    if (folder.is_absolute() && ::access(program.c_str(), X_OK) == 0 &&
        std::ranges::count(programs, program) == 0) {
      programs.push_back(program);
    }
  }
  return programs;
}

Facts facts_in(const std::string& text) {
  Facts facts;
  for (const std::string& line : support::split_lines(text)) {
    if (const size_t sign = line.find('='); sign != std::string::npos)
      facts[line.substr(0, sign)] = line.substr(sign + 1);
  }
  return facts;
}

// Changes when a part of the installation is replaced or removed.
std::string identity_in(Facts facts) {
  std::string identity;
  for (const char* part : {"program", "compiler", "ptxas", "torch"}) {
    std::error_code unreadable;
    identity += fs::exists(facts[part], unreadable) ? identity_of(facts[part]) : "none";
  }
  return support::digest(identity);
}

Python python_from(Facts facts) {
  Python python{.program = facts["program"],
                .interpreter = facts["interpreter"],
                .triton_version = facts["triton_version"],
                .packages = facts["packages"],
                .ptxas = facts["ptxas"],
                .ptxas_version = facts["ptxas_version"],
                .has_torch = !facts["torch"].empty()};
  python.folders = {python.packages, facts["standard_library"], facts["shared_libraries"],
                    python.ptxas};
  return python;
}

sandbox::Ending probe(const std::string& program) {
  sandbox::Command command{.argv = {program, "-B", python_guest(), "probe"},
                           .environment = sandbox::inherited_environment()};
  command.policy = {.may_create_processes = true,
                    .confined = false,
                    .limits = {.cpu_time = kLongestTool, .output_bytes = sandbox::kMebibyte}};
  return sandbox::run(command);
}

// Sets `obstacle` to why the last one that was tried will not do.
std::optional<Python> search(const fs::path& cache, Packages needed, std::string& obstacle) {
  const std::vector<std::string> programs = candidates();
  const fs::path record =
      cache / ("python-" + support::digest_of({"1", support::join(programs, "\n"),
                                               variable("PYTHONPATH"), environment_name(needed)}));
  Facts known = facts_in(support::read_file_if_present(record).value_or(""));
  if (known["identity"] == identity_in(known)) return python_from(known);
  for (const std::string& program : programs) {
    obstacle = "it cannot be run";
    if (::access(program.c_str(), X_OK) != 0 || fs::is_directory(program)) continue;
    const sandbox::Ending ending = probe(program);
    const std::string text = fmt::format("{}program={}\n", ending.out, program);
    Python python = python_from(facts_in(text));
    if (!ending.succeeded() || python.triton_version.empty()) {
      obstacle = support::split_lines("it is not Python\n" + ending.err).back();
    } else if (needed == Packages::kTritonAndTorch && !python.has_torch) {
      obstacle = "it has no PyTorch";
    } else {
      support::write_file_atomically(
          record, fmt::format("{}identity={}\n", text, identity_in(facts_in(text))));
      return python;
    }
  }
  return std::nullopt;
}

[[noreturn]] void throw_missing(Packages needed, const std::string& obstacle) {
  const char* packages = needed == Packages::kTriton ? "Triton" : "Triton and PyTorch";
  if (!variable("GRADER_PYTHON").empty()) {
    throw ToolError(fmt::format("GRADER_PYTHON is {}, and must be a Python with {} ({})",
                                variable("GRADER_PYTHON"), packages, obstacle));
  }
  throw ToolError(fmt::format(
      "no Python with {} was found. `doctor --triton --yes` installs one from conda-forge, or "
      "GRADER_PYTHON can name yours.",
      packages));
}

void install(Packages needed, bool assume_yes) {
  sandbox::Command command{.argv = {"bash", python_guest() / "set_up.sh", own_environments(),
                                    environment_name(needed), assume_yes ? "true" : "false"},
                           .environment = sandbox::inherited_environment(),
                           .streams = sandbox::Streams::kShared};
  command.policy = {.may_create_processes = true, .confined = false};
  sandbox::run(command);
}

}  // namespace

std::optional<std::string> Python::notice() const {
  if (triton_version.starts_with(fmt::format("{}.", kTestedVersion))) return std::nullopt;
  return fmt::format(
      "This is Triton {}, and the course was tested with Triton {}. Counts and messages may "
      "differ.",
      triton_version, kTestedVersion);
}

Python find_python(const fs::path& cache, Packages needed) {
  std::string obstacle;
  std::optional<Python> python = search(cache, needed, obstacle);
  if (!python) throw_missing(needed, obstacle);
  return std::move(*python);
}

Python set_up_python(const fs::path& cache, Packages needed, bool assume_yes) {
  std::string obstacle;
  if (std::optional<Python> python = search(cache, needed, obstacle)) return std::move(*python);
  if (variable("GRADER_PYTHON").empty()) install(needed, assume_yes);
  return find_python(cache, needed);
}

fs::path python_guest() { return support::installed_path("lib/warpschool/python"); }

sandbox::Command guest_command(const Python& python, const std::string& mode,
                               const fs::path& scratch) {
  // No site packages but Triton's, no files of bytecode, and no buffering of what is printed.
  sandbox::Command command{.argv = {python.interpreter, "-SBu", python_guest(), mode},
                           .environment = {{"PYTHONPATH", python.packages},
                                           {"PYTHONHASHSEED", "0"},
                                           {"PYTHONUTF8", "1"},
                                           {"OMP_NUM_THREADS", "1"},
                                           {"TRITON_PTXAS_PATH", python.ptxas},
                                           {"WARPSCHOOL_PTXAS_VERSION", python.ptxas_version}}};
  command.policy = {.readable = python.folders, .scratch = scratch, .scratch_is_disposable = true};
  command.policy.readable.push_back(python_guest());
  return command;
}

KernelResources assemble(const Python& python, const std::string& ptx) {
  const support::ScratchFolder scratch;
  support::write_file(scratch.path() / "kernel.ptx", ptx);
  const size_t start = std::min(ptx.find("sm_", ptx.find("\n.target ")), ptx.size());
  const std::string arch = ptx.substr(start, ptx.find_first_of(", \n", start) - start);
  sandbox::Command command{
      .argv = {python.ptxas, "-v", "--gpu-name=" + arch, "kernel.ptx", "-o", "kernel.cubin"}};
  command.policy = {.readable = python.folders,
                    .scratch = scratch.path(),
                    .scratch_is_disposable = true,
                    .limits = {.cpu_time = kLongestTool,
                               .memory_bytes = 2048 * sandbox::kMebibyte,
                               .scratch_bytes = 512 * sandbox::kMebibyte,
                               .output_bytes = sandbox::kMebibyte}};
  const sandbox::Ending ending = sandbox::run(command);
  const std::vector<KernelResources> kernels = read_kernel_resources(ending.out + ending.err);
  if (!ending.succeeded() || kernels.empty()) {
    throw ToolError(
        fmt::format("Triton's ptxas {}: {}", describe(ending), ending.err.substr(0, 300)));
  }
  return kernels.front();
}

}  // namespace warpschool::toolchain
