#include "execution/toolchain/toolchain.h"

#include <fmt/format.h>

#include <algorithm>

#include "execution/toolchain/build.h"
#include "simulator/target/target.h"
#include "support/digest.h"
#include "support/errors.h"

namespace warpschool::toolchain {
namespace {

using Flags = std::vector<std::string>;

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

// Machine code is made for the simulator too: only ptxas rejects bad inline PTX.
Flags linked_code_flags(const CodeOptions& options) {
  // With DWARF 5, addr2line 2.40 names the wrong file for templates and inline functions.
  Flags flags{"-Xcompiler=-gdwarf-4,-g1,-fno-optimize-sibling-calls"};
  if (options.gpu) {
    flags.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", *options.gpu));
  } else {
    append(flags,
           {"-arch=" + target::kDefault.virtual_name(),
            fmt::format("-code={},{}", target::kDefault.virtual_name(), target::kDefault.name),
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

// nvcc parses <cmath> three times, and C++17's Bessel functions and the like, with all that they
// include, are a quarter of a small compile. Code that never names `std` cannot miss them.
bool can_skip_special_functions(const Recipe& recipe) {
  return std::ranges::none_of(recipe.staged, [](const auto& file) {
    return file.second.find("std") != std::string::npos ||
           file.second.find("include <") != std::string::npos ||
           file.second.find("include<") != std::string::npos;
  });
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
  if (!options.gpu && can_skip_special_functions(recipe))
    recipe.argv.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
  return recipe;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// We choose the architecture. The simulator has none of CUDA's libraries, and leaving them out
// shows which of their functions a program really calls.
Flags usable_flags(const Flags& flags, const CodeOptions& options) {
  Flags usable;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string name = flags[i].substr(0, flags[i].find('='));
    if (is_one_of(name, {"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode",
                         "--generate-code"})) {
      if (name == flags[i]) ++i;
    } else if (options.gpu ||
               !is_one_of(name, {"-lcuda", "-lcudart", "-lcudart_static", "-lcublas", "-lcublasLt",
                                 "-lcudnn", "-lcufft", "-lcurand", "-lcusolver", "-lcusparse",
                                 "-lnccl", "-lnvrtc", "-lnvToolsExt", "-lnvidia-ml"})) {
      usable.push_back(flags[i]);
    }
  }
  return usable;
}

Compilation start(Recipe recipe, const fs::path& cache) {
  return Compilation(std::make_unique<Build>(std::move(recipe), Cache(cache)));
}

}  // namespace

Compilation::Compilation(std::unique_ptr<Build> build) : build_(std::move(build)) {}
Compilation::Compilation(Compilation&&) noexcept = default;
Compilation& Compilation::operator=(Compilation&&) noexcept = default;
Compilation::~Compilation() = default;

Compiled Compilation::finish() { return build_->finish(); }

Toolchain::Toolchain(const fs::path& cache) : cache_(cache), toolkit_(find_toolkit(cache)) {}

Compilation Toolchain::library(const Source& source, const CodeOptions& options) const {
  Recipe recipe = source_recipe(toolkit_, source, options, "kernel.so");
  append(recipe.argv, linked_code_flags(options));
  // A student's library and the reference share a process, and must share no symbol.
  append(recipe.argv, {"-shared", "--no-device-link", "-Xcompiler=-fPIC,-fno-gnu-unique",
                       "-Xlinker=-Bsymbolic,--exclude-libs=ALL"});
  if (options.gpu) recipe.argv.emplace_back("-O2");  // Its launcher is timed.
  return start(std::move(recipe), cache_);
}

Compilation Toolchain::ptx(const Source& source, const CodeOptions& options) const {
  Recipe recipe = source_recipe(toolkit_, source, options, "kernel.ptx");
  append(recipe.argv, {"-ptx", fmt::format("-arch=compute_{}",
                                           options.gpu.value_or(target::kDefault.capability))});
  return start(std::move(recipe), cache_);
}

Compilation Toolchain::cubin(const Source& source, const CodeOptions& options) const {
  Recipe recipe = source_recipe(toolkit_, source, options, "kernel.cubin");
  append(recipe.argv,
         {"-cubin", fmt::format("-arch=sm_{}", options.gpu.value_or(target::kDefault.capability))});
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
    recipe.compiler_identity += support::digest(support::read_file(runtime));
  }
  recipe.compiler_identity += fs::current_path().string();  // Relative paths start there.
  return start(std::move(recipe), cache_);
}

Compilation Toolchain::plugin(const fs::path& file,
                              const std::vector<fs::path>& include_folders) const {
  const fs::path compiler = plugin_compiler(toolkit_);
  Recipe recipe{
      .argv = {compiler, "-std=c++20", "-O2", "-shared", "-fPIC", "-fno-gnu-unique", "-pipe"},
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
