#include "execution/toolchain/build.h"

#include <algorithm>
#include <set>
#include <thread>

#include "execution/toolchain/diagnostics.h"
#include "execution/toolchain/resources.h"
#include "execution/toolchain/scanner.h"
#include "results/say.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

using sandbox::Cause;
using sandbox::kMebibyte;

constexpr sandbox::Limits kLimits{.wall_time = std::chrono::minutes(15),
                                  .cpu_time = std::chrono::minutes(2),
                                  .memory_bytes = 2048 * kMebibyte,
                                  .tasks = 256,
                                  .file_bytes = 128 * kMebibyte,
                                  .scratch_bytes = 512 * kMebibyte,
                                  .output_bytes = 4 * kMebibyte};

// A grader that was suspended keeps its claims.
constexpr std::chrono::seconds kPatience{60};
constexpr std::chrono::milliseconds kAskEvery{10};

thread_local std::set<Build*> running_builds;

std::string key_of(const Recipe& recipe) {
  std::string key = support::digest_of({recipe.compiler_identity, recipe.output});
  for (const std::string& argument : recipe.argv) key = support::digest_of({key, argument});
  for (const auto& [name, text] : recipe.staged) key = support::digest_of({key, name, text});
  for (const fs::path& input : recipe.inputs) key = support::digest_of({key, input.native()});
  return key;
}

// Results are cached under the staged names, so that equal files of different students share one.
Compiled with_own_names(Compiled compiled, const std::map<std::string, std::string>& names) {
  const auto rename = [&](std::string& name) {
    if (const auto found = names.find(name); found != names.end()) name = found->second;
  };
  for (results::Finding& finding : compiled.findings) rename(finding.file);
  for (auto& [path, name] : compiled.own_files) rename(name);
  return compiled;
}

// From the lines of `gcc -H`: ".. include/common.h".
std::optional<fs::path> header_in(const std::string& line) {
  const size_t depth = line.find_first_not_of('.');
  if (depth == 0 || depth == std::string::npos || line[depth] != ' ') return std::nullopt;
  return line.substr(depth + 1);
}

bool is_below(const fs::path& file, const fs::path& folder) {
  return file.native().starts_with(folder.native() + '/');
}

// Those that -isystem names. Their headers are a library's, so findings name the calling line.
std::vector<fs::path> system_folders(const std::vector<std::string>& argv, const fs::path& start) {
  std::vector<fs::path> folders;
  for (size_t i = 0; i < argv.size(); ++i) {
    const std::string name = argv[i].substr(0, argv[i].find('='));
    const bool is_joined = name != argv[i];
    if (!is_one_of(name, {"-isystem", "--system-include"}) || (!is_joined && ++i == argv.size()))
      continue;
    for (const std::string& folder :
         support::split(argv[i].substr(is_joined ? name.size() + 1 : 0), ',')) {
      folders.push_back((start / folder / "").lexically_normal().parent_path());
    }
  }
  return folders;
}

// Such a failure says nothing about the source, so it must be neither marked nor cached.
void throw_if_machine_failed(const sandbox::Ending& ending) {
  if (ending.cause == Cause::kSignalled || ending.cause == Cause::kWallTime ||
      ending.cause == Cause::kStopped) {
    throw support::ToolError("the compiler " + describe(ending));
  }
  for (const std::string& line : support::split_lines(ending.err)) {
    const bool is_quotation = line.starts_with(' ') || line.find(": #") != std::string::npos;
    for (const char* fault : {"No space left on device", "Disk quota exceeded",
                              "Cannot allocate memory", "Killed signal terminated"}) {
      if (!is_quotation && line.find(fault) != std::string::npos) {
        throw support::ToolError("the compiler failed: " + line);
      }
    }
  }
}

std::string last_lines(const std::string& output) {
  constexpr size_t kMostLines = 12;
  std::vector<std::string> lines = support::split_lines(output);
  std::erase_if(lines, [](const std::string& line) { return header_in(line).has_value(); });
  if (lines.size() > kMostLines) lines.erase(lines.begin(), lines.end() - kMostLines);
  return support::join(lines, "\n");
}

}  // namespace

Build::Build(Recipe recipe, Cache cache)
    : recipe_(std::move(recipe)), cache_(std::move(cache)), key_(key_of(recipe_)) {
  find_or_start(true);
}

bool Build::is_cached(const Recipe& recipe, const Cache& cache) {
  return recipe.cacheable && cache.find(key_of(recipe));
}

Build::~Build() { running_builds.erase(this); }

// False if someone else is at it.
bool Build::find_or_start(bool may_wait) {
  if (recipe_.cacheable) {
    result_ = cache_.find(key_);
    if (result_) return true;
    claim_ = cache_.claim(key_);
    if (!claim_ && may_wait) return false;
    result_ = cache_.find(key_);  // It may have arrived just before the claim was free.
    if (result_) {
      claim_.reset();
      return true;
    }
  }
  const Files first_headers = recipe_.first_headers ? recipe_.first_headers() : Files();
  const fs::path& scratch = scratch_.emplace(fs::canonical(fs::temp_directory_path())).path();
  folder_ = is_staged() ? scratch : fs::current_path();
  for (const auto& [name, text] : recipe_.staged) support::write_file(scratch / name, text);
  for (const auto& [name, text] : first_headers)
    support::write_file(scratch / "first" / name, text);
  process_.emplace(command());
  running_builds.insert(this);
  return true;
}

sandbox::Command Build::command() const {
  sandbox::Command command{.argv = recipe_.argv,
                           .folder = folder_,
                           .policy = {.readable = recipe_.compiler_folders,
                                      .scratch = scratch_->path(),
                                      .scratch_is_disposable = true,
                                      .may_create_processes = true,
                                      .confined = is_staged(),
                                      .limits = is_staged() ? kLimits : sandbox::Limits{}}};
  command.argv.insert(command.argv.end(), {"-o", scratch_->path() / recipe_.output});
  if (recipe_.first_headers)
    command.argv.insert(command.argv.begin() + 1, "-I" + (scratch_->path() / "first").string());
  return command;
}

Compiled Build::finish() {
  if (!result_ && !process_) {
    // Whoever we wait for may be waiting for one of ours.
    while (!running_builds.empty()) (*running_builds.begin())->collect();
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (!find_or_start(std::chrono::steady_clock::now() < deadline))
      std::this_thread::sleep_for(kAskEvery);
  }
  if (!result_) collect();
  return with_own_names(*result_, recipe_.own_names);
}

void Build::collect() {
  running_builds.erase(this);
  const std::unique_ptr<Claim> claim = std::move(claim_);
  const sandbox::Ending& ending = process_->wait();
  Compiled compiled = result_of(ending);
  // A failure in place may come from a file that is missing, and so is on no list of inputs.
  const bool repeatable = recipe_.cacheable && ending.cause == Cause::kExited &&
                          (is_staged() || (compiled.succeeded() && !inputs_changed_meanwhile()));
  if (repeatable) {
    result_ = cache_.store(key_, compiled, recipe_.inputs);
  } else if (compiled.succeeded()) {
    result_ = cache_.store(key_ + scratch_->path().string(), compiled);
  } else {
    result_ = std::move(compiled);
  }
  scratch_.reset();
}

Compiled Build::result_of(const sandbox::Ending& ending) {
  if (!ending.succeeded()) throw_if_machine_failed(ending);
  const std::string output = ending.err + ending.out;
  Compiled compiled;
  find_own_files(output, compiled);
  read_diagnostics(output, folder_, compiled);
  if (ending.succeeded()) {
    if (recipe_.after) recipe_.after(scratch_->path());
    compiled.file = scratch_->path() / recipe_.output;
    compiled.kernels = read_kernel_resources(output);
    if (!recipe_.ptx.empty()) compiled.ptx = support::read_file(scratch_->path() / recipe_.ptx);
    for (results::Finding& finding : compiled.findings)
      finding.severity = results::Severity::kWarning;
  } else if (ending.cause != Cause::kExited) {
    compiled.findings.push_back({.kind = results::FindingKind::kCompileError,
                                 .message = results::say<"compiler.ended(how)">(describe(ending))});
  } else if (!results::has_error(compiled.findings) && compiled.missing_symbols.empty() &&
             compiled.missing_libraries.empty()) {
    throw support::ToolError("the compiler " + describe(ending) + ":\n" + last_lines(output));
  }
  return compiled;
}

// Adds the headers that were read in place to the inputs, too.
void Build::find_own_files(const std::string& output, Compiled& compiled) {
  for (const auto& [name, shown] : recipe_.own_names) compiled.own_files[folder_ / name] = name;
  if (is_staged()) return;
  const std::vector<fs::path> named = recipe_.inputs;
  std::vector<fs::path> foreign = recipe_.compiler_folders;
  foreign.insert(foreign.end(), {scratch_->path(), "/usr/include", "/usr/lib"});
  for (const std::string& line : support::split_lines(output)) {
    const std::optional<fs::path> header = header_in(line);
    if (!header) continue;
    const fs::path path = folder_ / *header;
    const auto holds = [&](const fs::path& folder) {
      return is_below(path.lexically_normal(), folder);
    };
    if (std::ranges::none_of(foreign, holds) &&
        std::ranges::find(recipe_.inputs, path) == recipe_.inputs.end()) {
      recipe_.inputs.push_back(path);
    }
  }
  const std::vector<fs::path> libraries = system_folders(recipe_.argv, folder_);
  for (const fs::path& input : recipe_.inputs) {
    const fs::path path = input.lexically_normal();
    const auto holds = [&](const fs::path& library) { return is_below(path, library); };
    // A library's examples lie in its folder, and are still the program.
    if (std::ranges::any_of(libraries, holds) && std::ranges::count(named, input) == 0) continue;
    const fs::path name = is_below(path, folder_) ? path.lexically_relative(folder_) : path;
    compiled.own_files[input] = compiled.own_files[path] = name;
  }
}

bool Build::inputs_changed_meanwhile() const {
  const fs::file_time_type now = fs::file_time_type::clock::now();
  return std::ranges::any_of(recipe_.inputs, [&](const fs::path& input) {
    std::error_code gone;
    const fs::file_time_type written = fs::last_write_time(input, gone);
    return gone || (written > started_ && written <= now);
  });
}

}  // namespace warpschool::toolchain
