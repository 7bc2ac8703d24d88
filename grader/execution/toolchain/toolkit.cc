#include "execution/toolchain/toolkit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "execution/sandbox/process.h"
#include "execution/toolchain/scanner.h"
#include "simulator/target/target.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

using support::ToolError;

constexpr int kOldestRelease = 12;
constexpr std::string_view kAdvice =
    "Install the CUDA toolkit, 12 or later; it needs no GPU. Or, without root:\n"
    "  micromamba create -n cuda -c conda-forge cuda-nvcc\n"
    "  micromamba activate cuda\n"
    "To use an nvcc that is not on the PATH, set GRADER_NVCC to it.";

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_program(const fs::path& path) {
  return ::access(path.c_str(), X_OK) == 0 && !fs::is_directory(path);
}

// Those that exist, each once.
std::vector<fs::path> programs_among(const std::vector<fs::path>& paths) {
  std::vector<fs::path> programs;
  for (const fs::path& path : paths) {
    const auto is_same = [&](const fs::path& other) { return fs::equivalent(path, other); };
    if (is_program(path) && std::ranges::none_of(programs, is_same)) {
      programs.push_back(fs::absolute(path));
    }
  }
  return programs;
}

std::vector<fs::path> nvcc_candidates() {
  if (const fs::path chosen = setting("GRADER_NVCC"); !chosen.empty()) {
    if (is_program(chosen)) return {fs::absolute(chosen)};
    throw ToolError(
        fmt::format("no nvcc at {}, which GRADER_NVCC names.\n{}", chosen.string(), kAdvice));
  }
  return programs_among(
      {sandbox::find_program("nvcc").value_or(""), setting("CONDA_PREFIX") + "/bin/nvcc",
       fs::path(WARPSCHOOL_CXX).replace_filename("nvcc"), "/usr/local/cuda/bin/nvcc"});
}

// From the lines of `nvcc --dryrun`: "#$ NAME=value".
std::string value_in(const sandbox::Ending& plan, const std::string& name) {
  Scanner scanner(plan.err);
  return std::string(scanner.until("#$ " + name + "=") ? scanner.until("\n").value_or("") : "");
}

// Distributions and clusters put a script on the PATH, but the sandbox must know where nvcc lives.
fs::path unwrapped(const fs::path& nvcc, const fs::path& cache) {
  constexpr uintmax_t kLargestScript = 1 << 16;
  if (fs::file_size(nvcc) > kLargestScript) return nvcc;
  const fs::path record = cache / "toolkits" / support::digest_of({"script 1", identity_of(nvcc)});
  fs::path known = support::read_file_if_present(record).value_or("");
  if (is_program(known)) return known;

  const sandbox::Ending ending =
      sandbox::run({.argv = {nvcc, "--dryrun", "-E", "-x=cu", "/dev/null"},
                    .environment = sandbox::inherited_environment(),
                    .policy = {.confined = false}});
  const fs::path home = value_in(ending, "_HERE_");
  const fs::path program = is_program(home / "nvcc") ? fs::canonical(home / "nvcc") : nvcc;
  support::write_file_atomically(record, program.native());
  return program;
}

std::vector<fs::path> host_compiler_candidates(const fs::path& nvcc) {
  return programs_among({setting("NVCC_CCBIN"), nvcc.parent_path() / "x86_64-conda-linux-gnu-g++",
                         nvcc.parent_path() / "aarch64-conda-linux-gnu-g++",
                         nvcc.parent_path() / "g++", sandbox::find_program("g++").value_or(""),
                         "/usr/bin/g++"});
}

// Tells nvcc where its parts are. On Debian and Ubuntu it is a link into /etc.
fs::path profile_of(const fs::path& nvcc) { return nvcc.parent_path() / "nvcc.profile"; }

// The compilers' own folders, the profile, and the folders that the profile names.
std::vector<fs::path> paths_read_by(const Toolkit& toolkit) {
  std::vector<fs::path> paths = folders_of(toolkit.nvcc);
  std::ranges::copy(folders_of(toolkit.host_compiler), std::back_inserter(paths));
  const auto add = [&](const fs::path& path) {
    if (path.is_absolute() && fs::exists(path)) paths.push_back(fs::canonical(path));
  };
  add(profile_of(toolkit.nvcc));
  const sandbox::Ending plan = sandbox::run({.argv = {toolkit.nvcc, "-ccbin", toolkit.host_compiler,
                                                      "--dryrun", "-E", "-x=cu", "/dev/null"},
                                             .policy = {.confined = false}});
  for (const char* name : {"CICC_PATH", "NVVMIR_LIBRARY_DIR"}) add(value_in(plan, name));
  for (const char* name : {"INCLUDES", "SYSTEM_INCLUDES", "LIBRARIES"}) {
    std::istringstream flags(value_in(plan, name));
    for (std::string flag; flags >> std::quoted(flag);) {
      add(flag.starts_with("-I") || flag.starts_with("-L") ? flag.substr(2) : flag);
    }
  }
  return paths;
}

std::vector<Toolkit> untried_toolkits(const fs::path& cache) {
  std::vector<Toolkit> toolkits;
  for (const fs::path& link : nvcc_candidates()) {
    const fs::path nvcc = unwrapped(fs::canonical(link), cache);
    const std::vector<fs::path> compilers = host_compiler_candidates(nvcc);
    if (compilers.empty()) throw ToolError("nvcc needs g++, which is not on the PATH. Install it.");
    for (const fs::path& compiler : compilers) {
      std::string identity = identity_of(nvcc) + identity_of(compiler);
      if (fs::exists(profile_of(nvcc))) identity += identity_of(profile_of(nvcc));
      toolkits.push_back({.nvcc = nvcc, .host_compiler = compiler, .identity = identity});
    }
  }
  if (toolkits.empty()) throw ToolError(fmt::format("no nvcc was found.\n{}", kAdvice));
  return toolkits;
}

std::string first_complaint(const sandbox::Ending& ending) {
  for (const std::string& line : support::split_lines(ending.err + ending.out)) {
    for (const char* sign : {"error", "fatal", "not found", "denied"}) {
      if (line.find(sign) != std::string::npos) return line;
    }
  }
  return "it " + describe(ending);
}

// The toolkit's version. Throws why it cannot be used.
std::string try_toolkit(const Toolkit& toolkit) {
  const support::ScratchFolder scratch;
  // Unlike an empty kernel, sinf needs libdevice.
  support::write_file(scratch.path() / "trial.cu",
                      "__global__ void trial(float* x) { *x = sinf(*x); }\n");
  const sandbox::Ending ending = sandbox::run(
      {.argv = {toolkit.nvcc, "-ccbin", toolkit.host_compiler, "-std=c++17",
                fmt::format("-arch=compute_{}", target::kDefault.version()), "-ptx", "trial.cu"},
       .policy = {.readable = toolkit.folders,
                  .scratch = scratch.path(),
                  .scratch_is_disposable = true,
                  .may_create_processes = true}});
  if (!ending.succeeded()) throw ToolError(first_complaint(ending));

  // "// Cuda compilation tools, release 13.0, V13.0.88"
  const std::string ptx = support::read_file(scratch.path() / "trial.ptx");
  const size_t mark = ptx.find(", V");
  if (mark == std::string::npos) throw ToolError("its PTX names no version");
  std::string version = ptx.substr(mark + 3, ptx.find('\n', mark) - mark - 3);
  if (support::parse_integer(support::split(version, '.').front()) < kOldestRelease) {
    throw ToolError("version " + version + " is too old");
  }
  return version;
}

}  // namespace

Toolkit find_toolkit(const fs::path& cache) {
  std::vector<Toolkit> toolkits = untried_toolkits(cache);
  // A choice holds for as long as all that there was to choose from stays the same.
  std::string choices = "toolkit 2";
  for (const Toolkit& toolkit : toolkits) choices += toolkit.identity;
  const auto record_of = [&](const Toolkit& toolkit) {
    return cache / "toolkits" / support::digest_of({choices, toolkit.identity});
  };
  for (Toolkit& toolkit : toolkits) {
    const std::vector<std::string> lines =
        support::split_lines(support::read_file_if_present(record_of(toolkit)).value_or(""));
    if (lines.size() < 2) continue;
    toolkit.version = lines.front();
    toolkit.folders.assign(lines.begin() + 1, lines.end());
    return toolkit;
  }

  std::string failures;
  for (Toolkit& toolkit : toolkits) {
    try {
      toolkit.folders = paths_read_by(toolkit);
      toolkit.version = try_toolkit(toolkit);
    } catch (const ToolError& error) {
      failures += fmt::format("  {} with {}: {}\n", toolkit.nvcc.string(),
                              toolkit.host_compiler.string(), error.what());
      continue;
    }
    std::string record = toolkit.version;
    for (const fs::path& folder : toolkit.folders) record += "\n" + folder.string();
    support::write_file_atomically(record_of(toolkit), record);
    return toolkit;
  }
  throw ToolError(fmt::format("no nvcc passed a trial compile.\n{}{}", failures, kAdvice));
}

fs::path plugin_compiler(const Toolkit& toolkit) {
  // A wrapper such as ccache would want to write outside the sandbox.
  const bool usable =
      is_program(WARPSCHOOL_CXX) && fs::canonical(WARPSCHOOL_CXX).filename() != "ccache";
  return usable ? WARPSCHOOL_CXX : toolkit.host_compiler;
}

std::string identity_of(const fs::path& program) {
  return fmt::format("{} {} {}\n", fs::canonical(program).string(), fs::file_size(program),
                     fs::last_write_time(program).time_since_epoch().count());
}

std::vector<fs::path> folders_of(const fs::path& compiler) {
  const fs::path home = fs::canonical(compiler).parent_path();
  std::vector<fs::path> folders{home};
  // Never share/, where a course may be installed with its solutions.
  for (const char* name : {"include", "lib", "lib64", "libexec", "nvvm", "targets",
                           "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}) {
    const fs::path folder = home.parent_path() / name;
    if (fs::is_directory(folder)) folders.push_back(folder);
  }
  return folders;
}

std::optional<fs::path> find_tool(const Toolkit& toolkit, const std::string& name) {
  const fs::path beside = toolkit.nvcc.parent_path() / name;
  return is_program(beside) ? beside : sandbox::find_program(name);
}

}  // namespace warpschool::toolchain
