#include "execution/toolchain/toolchain.h"

#include <fmt/format.h>

#include <algorithm>

#include "execution/toolchain/build.h"
#include "execution/toolchain/cublas.h"
#include "execution/toolchain/quick_route.h"
#include "execution/toolchain/scanner.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::toolchain {
namespace {

using Flags = std::vector<std::string>;

// With DWARF 5, addr2line 2.40 names the wrong file for templates and inline functions.
constexpr const char* kLineFlags = "-Xcompiler=-gdwarf-4,-g1,-fno-optimize-sibling-calls";
// A student's library and the reference share a process, and must share no symbol.
constexpr const char* kLibraryFlags = "-Xcompiler=-fPIC,-fno-gnu-unique";
constexpr const char* kLinkerFlags = "-Bsymbolic,--exclude-libs=ALL";

void append(Flags& flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

Recipe nvcc_recipe(const Toolkit& toolkit, const CodeOptions& options, const std::string& output) {
  Recipe recipe{.argv = {toolkit.nvcc, "-ccbin", toolkit.host_compiler, "-Xptxas=-v",
                         options.debug ? "-G" : "-lineinfo"},
                .compiler_identity = toolkit.identity,
                .compiler_folders = toolkit.folders,
                .output = output};
  for (const std::string& define : options.defines) recipe.argv.push_back("-D" + define);
  if (options.max_registers) {
    recipe.argv.push_back(fmt::format("-maxrregcount={}", *options.max_registers));
  }
  return recipe;
}

// What follows "sm_" and "compute_".
std::string version_for(const CodeOptions& options) {
  if (options.gpu && *options.gpu != options.arch->capability) return std::to_string(*options.gpu);
  return std::string(options.arch->version());
}

// Machine code is made for the simulator too: only ptxas rejects bad inline PTX.
Flags linked_code_flags(const CodeOptions& options) {
  Flags flags{kLineFlags};
  const std::string version = version_for(options);
  if (options.gpu) {
    flags.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", version));
  } else {
    append(flags, {"-arch=compute_" + version, fmt::format("-code=compute_{0},sm_{0}", version),
                   "--no-compress", "-cudart=none"});
  }
  return flags;
}

void stage(Recipe& recipe, const std::string& name, const Source& source,
           const std::vector<fs::path>& include_folders) {
  recipe.staged[name] = source.text;
  recipe.own_names[name] = source.name;
  for (auto& [path, text] : headers_for(source.text, include_folders)) {
    recipe.staged["include/" + path] = std::move(text);
  }
  append(recipe.argv, {"-Iinclude", name});
}

Recipe source_recipe(const Toolkit& toolkit, const Source& source, const CodeOptions& options,
                     const std::string& output) {
  Recipe recipe = nvcc_recipe(toolkit, options, output);
  recipe.ptx = "kernel.ptx";
  // Names in an unnamed namespace hold a hash of the source's path, which must not be that of the
  // scratch folder: a library and its -G twin have to spell their kernels alike.
  append(recipe.argv, {"-std=c++17", "--keep", "-Xcudafe=--orig_src_path_name=kernel.cu",
                       "-Xcicc=--orig_src_path_name=kernel.cu"});
  stage(recipe, "kernel.cu", source, options.include_folders);
  return recipe;
}

// We choose the architecture. The stand-in takes the place of CUDA's libraries, and leaving them
// out shows which of their functions it lacks.
Flags usable_flags(const Flags& flags, const CodeOptions& options) {
  Flags usable;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string name = flags[i].substr(0, flags[i].find('='));
    if (is_one_of(name, {"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode",
                         "--generate-code"})) {
      if (name == flags[i]) ++i;
    } else if (is_one_of(name, {"-dc", "--device-c"})) {
      usable.emplace_back("-rdc=true");  // The program is linked in the same run.
    } else if (options.gpu ||
               !is_one_of(name, {"-lcuda", "-lcudart", "-lcudart_static", "-lcublas", "-lcublasLt",
                                 "-lcudnn", "-lcufft", "-lcurand", "-lcusolver", "-lcusparse",
                                 "-lnccl", "-lnvrtc", "-lnvToolsExt", "-lnvidia-ml"})) {
      usable.push_back(flags[i]);
    }
  }
  return usable;
}

bool has_cublas(const Toolkit& toolkit) {
  const auto holds_it = [](const fs::path& folder) { return fs::exists(folder / "cublas_v2.h"); };
  return holds_it("/usr/include") || std::ranges::any_of(toolkit.folders, holds_it);
}

void add_own_cublas(Recipe& recipe, const fs::path& folder) {
  recipe.argv.push_back("-I" + folder.string());
  recipe.compiler_folders.push_back(folder);
  recipe.compiler_identity += support::digest(support::read_file(folder / "cublas_v2.h"));
}

Compilation start(Recipe recipe, const fs::path& cache) {
  return Compilation([build = std::make_shared<Build>(std::move(recipe), Cache(cache))] {
    return build->finish();
  });
}

// Each set of defines needs surveys of its own, which would cost a sweep more than they save.
bool may_be_quick(Route route, const CodeOptions& options) {
  return route == Route::kQuick && !options.gpu && options.defines.empty();
}

Recipe library_recipe(const Toolkit& toolkit, const Source& source, const CodeOptions& options) {
  Recipe recipe = source_recipe(toolkit, source, options, "kernel.so");
  append(recipe.argv, linked_code_flags(options));
  append(recipe.argv,
         {"-shared", "--no-device-link", kLibraryFlags, fmt::format("-Xlinker={}", kLinkerFlags)});
  if (options.gpu) recipe.argv.emplace_back("-O2");  // Its launcher is timed.
  if (options.gpu && uses_cublas(source, options)) {
    for (const fs::path& folder : cublas_folders(toolkit))
      append(recipe.argv, {"-L" + folder.string(), "-Xlinker=-rpath=" + folder.string()});
    recipe.argv.emplace_back("-lcublas");
  }
  return recipe;
}

// What is left of a library's compile after `nvcc -cuda`. The linker lists what is undefined, which
// is CUDA's alone.
Recipe host_recipe(const Toolkit& toolkit) {
  Recipe recipe{.argv = {toolkit.host_compiler, "-std=c++17", "-Wno-psabi", "-pipe", "-shared"},
                .compiler_identity = toolkit.identity,
                .compiler_folders = toolkit.folders,
                .output = "kernel.so",
                .own_names = {{"kernel.cu", "kernel.cu"}}};
  for (const std::string_view flags : {kLineFlags, kLibraryFlags})
    append(recipe.argv, support::split(flags.substr(flags.find('=') + 1), ','));
  recipe.argv.push_back(fmt::format("-Wl,{},-z,defs,--warn-unresolved-symbols", kLinkerFlags));
  return recipe;
}

}  // namespace

Route default_route() {
  const char* full = std::getenv("GRADER_FULL_COMPILE");
  return full == nullptr || is_one_of(full, {"", "0"}) ? Route::kQuick : Route::kFull;
}

Toolchain::Toolchain(const fs::path& cache, Route route)
    : cache_(cache), toolkit_(find_toolkit(cache)), route_(route) {}

Compilation Toolchain::library(const Source& source, const CodeOptions& options) const {
  return start(library_recipe(toolkit_, source, options), cache_);
}

Compilation Toolchain::split_library(const Source& source, const CodeOptions& options) const {
  if (!may_be_quick(route_, options)) return library(source, options);
  Recipe survey = source_recipe(toolkit_, source, options, "translated.ii");
  append(survey.argv, linked_code_flags(options));
  survey.argv.emplace_back(kLibraryFlags);
  // All of nvcc's own stages, ptxas included, up to the C++ that it hands to the host compiler.
  Recipe translation = survey;
  translation.argv.emplace_back("-cuda");
  return Compilation(
      start_quickly({library_recipe(toolkit_, source, options), translation, Stages::kTranslation,
                     translation.staged, survey, host_recipe(toolkit_)},
                    Cache(cache_)));
}

Compilation Toolchain::ptx(const Source& source, const CodeOptions& options) const {
  Recipe recipe = source_recipe(toolkit_, source, options, "kernel.ptx");
  append(recipe.argv, {"-arch=compute_" + version_for(options)});
  const Recipe survey = recipe;
  recipe.argv.emplace_back("-ptx");
  if (!may_be_quick(route_, options)) return start(std::move(recipe), cache_);
  return Compilation(
      start_quickly({recipe, recipe, Stages::kDevice, recipe.staged, survey}, Cache(cache_)));
}

std::optional<std::vector<Inclusion>> Toolchain::inclusions(const Source& source,
                                                            const CodeOptions& options) const {
  std::vector<Inclusion> all;
  const Source part{source.name, including_part(source.text)};
  if (part.text.empty()) return all;
  Recipe device = source_recipe(toolkit_, part, options, "inclusions");
  append(device.argv, linked_code_flags(options));
  append(device.argv, {kLibraryFlags, "-E"});
  if (options.gpu) device.argv.emplace_back("-O2");
  device.ptx.clear();
  device.after = [](const fs::path& folder) {
    const fs::path output = folder / "inclusions";
    support::write_file(output, inclusion_list(support::read_file(output)));
  };
  Recipe host = device;
  host.argv.emplace_back(kAsHostPass);
  for (Compilation pass : {start(device, cache_), start(host, cache_)}) {
    const Compiled listed = pass.finish();
    if (!listed.succeeded()) return std::nullopt;
    std::ranges::move(parse_inclusion_list(support::read_file(listed.file)),
                      std::back_inserter(all));
  }
  return all;
}

Compilation Toolchain::cubin(const Source& source, const CodeOptions& options) const {
  Recipe recipe = source_recipe(toolkit_, source, options, "kernel.cubin");
  append(recipe.argv, {"-cubin", "-arch=sm_" + version_for(options)});
  return start(std::move(recipe), cache_);
}

Compilation Toolchain::program(const Program& program, const CodeOptions& options) const {
  Recipe recipe = nvcc_recipe(toolkit_, options, "program");
  append(recipe.argv, linked_code_flags(options));
  recipe.argv.emplace_back("-Xcompiler=-H");
  for (const fs::path& folder : options.include_folders)
    recipe.argv.push_back("-I" + folder.string());
  for (const fs::path& file : program.files) {
    if (!fs::is_regular_file(file)) throw support::UsageError("there is no file " + file.string());
    recipe.inputs.push_back(fs::absolute(file));
    recipe.argv.push_back(file.native().starts_with('-') ? "." / file : file);
  }
  bool relocatable = false;
  for (const std::string& flag : usable_flags(program.nvcc_flags, options)) {
    recipe.argv.push_back(flag);
    if (std::error_code none; fs::is_regular_file(flag, none))
      recipe.inputs.push_back(fs::absolute(flag));
    if (flag.starts_with("-L")) recipe.cacheable = false;  // We cannot tell what it finds there.
    if (flag.starts_with("-rdc") || flag.starts_with("--relocatable-device-code"))
      relocatable = true;
  }
  if (!relocatable) recipe.argv.emplace_back("--no-device-link");
  if (!options.gpu && !program.runtime_library.empty()) {
    const fs::path runtime = fs::absolute(program.runtime_library);
    append(recipe.argv,
           {"-L" + runtime.parent_path().string(), "-l:" + runtime.filename().string()});
    recipe.compiler_identity += identity_of(runtime);
    // nvcc links device code only for a runtime of its own, so it is shown an empty one.
    if (relocatable) {
      std::ranges::replace(recipe.argv, std::string("-cudart=none"), std::string("-cudart=shared"));
      recipe.argv.insert(recipe.argv.begin() + 1, "-L" + (runtime.parent_path() / "link").string());
    }
    if (!has_cublas(toolkit_)) add_own_cublas(recipe, runtime.parent_path() / "include");
    recipe.argv.emplace_back("-Xcompiler=-g2");  // For the sizes of host variables.
  }
  recipe.compiler_identity += fs::current_path().string();  // Relative paths start there.
  const bool is_plain = program.files.size() == 1 && program.files[0].extension() == ".cu" &&
                        program.nvcc_flags.empty() && options.include_folders.empty();
  // A program is edited and run again with the same defines, so for it the surveys pay.
  if (!is_plain || route_ != Route::kQuick || options.gpu) return start(std::move(recipe), cache_);
  Recipe survey = nvcc_recipe(toolkit_, options, "");
  append(survey.argv, linked_code_flags(options));
  survey.argv.emplace_back("kernel.cu");
  const Files files{{"kernel.cu", support::read_file(program.files[0])},
                    {"defines", support::join(options.defines, "\n")}};
  return Compilation(
      start_quickly({recipe, recipe, Stages::kAll, files, std::move(survey)}, Cache(cache_)));
}

Compilation Toolchain::plugin(const fs::path& file,
                              const std::vector<fs::path>& include_folders) const {
  const fs::path compiler = plugin_compiler(toolkit_);
  Recipe recipe{
      .argv = {compiler, "-std=c++20", "-O1", "-shared", "-fPIC", "-fno-gnu-unique", "-pipe"},
      .compiler_identity = identity_of(compiler),
      .compiler_folders = folders_of(compiler),
      .output = "plugin.so"};
  std::vector<fs::path> folders{fs::absolute(file).parent_path()};
  folders.insert(folders.end(), include_folders.begin(), include_folders.end());
  folders.push_back(support::installed_path("share/warpschool/include"));
  stage(recipe, "plugin.cc", {file, support::read_file(file)}, folders);
  return start(std::move(recipe), cache_);
}

}  // namespace warpschool::toolchain
