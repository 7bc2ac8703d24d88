#include "execution/toolchain/toolchain.h"

#include <dlfcn.h>

#include <algorithm>

#include "execution/sandbox/process.h"
#include "execution/toolchain/cache.h"
#include "report/wording.h"
#include "support/errors.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scoped.h"

namespace warpschool::toolchain {
namespace {

using support::ScratchFolder;
using support::write_file;
using testing::has_text;

const std::string kName = "exercises/01 填充/kernel.cu";

const std::string kGoodSource = R"(#include "twice.cuh"
namespace {
__global__ void fill(float* out) {
  __shared__ float tile[TILE];
  int unused;
  tile[threadIdx.x] = twice(out[0]);
  __syncthreads();
  out[threadIdx.x] = tile[0];
}
}
extern "C" void launch(float* out) { fill<<<1, TILE>>>(out); }
extern "C" int count() { static int calls = 0; return ++calls; }
)";

Toolchain shared_toolchain() { return Toolchain(testing::shared_cache_dir()); }

CodeOptions options_with_headers(const fs::path& folder) {
  write_file(folder / "twice.cuh", "#include \"deep/two.cuh\"\n#define twice(x) (kTwo * (x))\n");
  write_file(folder / "deep/two.cuh", "constexpr float kTwo = 2;\n");
  return {.include_folders = {folder}, .defines = {"TILE=32"}};
}

results::Finding only_error(const Compiled& compiled) {
  CHECK_FALSE(compiled.succeeded());
  REQUIRE(compiled.findings.size() == 1);
  CHECK(compiled.findings[0].is_error());
  return compiled.findings[0];
}

TEST_CASE("code that uses the standard library sees all that nvcc includes by itself") {
  const std::string source =
      "double most() { return std::numeric_limits<float>::max() * std::beta(1.0, 2.0); }";
  CHECK(shared_toolchain().ptx({kName, source}).finish().succeeded());
}

TEST_CASE("a library comes with its PTX, resources and warnings, and is cached by content") {
  const ScratchFolder root;
  const fs::path folder = root.path() / "mön cours";
  fs::create_directories(folder / "tmp");
  const testing::ScopedVariable temporary("TMPDIR", folder / "tmp");
  const Toolchain toolchain(folder / "cache");
  CodeOptions options = options_with_headers(folder / "include");
  Compilation library = toolchain.library({kName, kGoodSource}, options);
  options.debug = true;
  const Compiled twin = toolchain.ptx({kName, kGoodSource}, options).finish();
  options.debug = false;
  const Compiled compiled = library.finish();

  REQUIRE(compiled.succeeded());
  CHECK_FALSE(compiled.from_cache);
  CHECK_THAT(compiled.ptx, has_text(".target sm_80"));
  CHECK_THAT(support::read_file(compiled.file), has_text("\n.target sm_80\n"));
  REQUIRE(compiled.kernels.size() == 1);
  CHECK(compiled.kernels[0].shared_bytes == 128);
  CHECK(compiled.kernels[0].registers > 0);
  CHECK_THAT(twin.ptx, has_text("sm_80, debug") && has_text(compiled.kernels[0].symbol));
  REQUIRE(compiled.findings.size() == 1);
  CHECK_FALSE(compiled.findings[0].is_error());
  CHECK(compiled.findings[0].file == kName);
  CHECK(compiled.findings[0].line == 5);
  CHECK(fs::is_empty(folder / "tmp"));

  write_file(folder / "include/unrelated.cuh", "");
  const Compiled again = toolchain.library({"other.cu", kGoodSource}, options).finish();
  CHECK(again.from_cache);
  CHECK(again.file == compiled.file);
  CHECK(again.ptx == compiled.ptx);
  CHECK(again.kernels == compiled.kernels);
  CHECK(again.findings.at(0).file == "other.cu");

  write_file(folder / "include/deep/two.cuh", "#error broken\n");
  const results::Finding error =
      only_error(toolchain.library({kName, kGoodSource}, options).finish());
  CHECK(error.file == kName);
  CHECK(error.line == 1);
  CHECK(report::worded(error).notes == std::vector<std::string>{"in two.cuh, line 1"});
  CHECK(toolchain.library({kName, kGoodSource}, options).finish().from_cache);
}

TEST_CASE("two libraries for a GPU load side by side and share nothing") {
  const ScratchFolder folder;
  CodeOptions options = options_with_headers(folder.path());
  options.gpu = 90;
  const Compiled compiled = shared_toolchain().library({kName, kGoodSource}, options).finish();
  REQUIRE(compiled.succeeded());
  CHECK_THAT(compiled.ptx, has_text(".target sm_90"));
  for (const char* name : {"student.so", "reference.so"}) {
    fs::copy_file(compiled.file, folder.path() / name);
    void* library = ::dlopen((folder.path() / name).c_str(), RTLD_NOW);
    REQUIRE(library != nullptr);
    CHECK(reinterpret_cast<int (*)()>(::dlsym(library, "count"))() == 1);
    CHECK(::dlsym(library, "cudaMalloc") == nullptr);
  }
}

TEST_CASE("a register cap shows as spills") {
  const Source source{kName, R"(__global__ void mix(volatile float* data) {
  float held[64];
  _Pragma("unroll") for (int i = 0; i < 64; ++i) held[i] = data[i];
  _Pragma("unroll") for (int i = 0; i < 64; ++i) data[i] = held[63 - i];
})"};
  const Compiled compiled = shared_toolchain().cubin(source, {.max_registers = 32}).finish();
  REQUIRE(compiled.kernels.size() == 1);
  CHECK(compiled.kernels[0].registers == 32);
  CHECK(compiled.kernels[0].spill_store_bytes > 0);
  CHECK(compiled.kernels[0].spill_load_bytes > 0);
  CHECK(compiled.kernels[0].stack_bytes > 0);
  REQUIRE(compiled.own_files.size() == 1);
  CHECK(compiled.own_files.begin()->second == kName);
  CHECK_THAT(compiled.ptx, has_text('"' + compiled.own_files.begin()->first + '"'));
}

TEST_CASE("errors land on the student's own line") {
  const Toolchain toolchain = shared_toolchain();
  const ScratchFolder folder;
  write_file(folder.path() / "get.cuh",
             "template <class T> __device__ T get(T a) { return a.x; }\n");
  const auto error_in = [&](const std::string& statement) {
    const std::string text =
        "#include \"get.cuh\"\n__global__ void k(float* out) {\n  " + statement + "\n}\n";
    results::Finding error =
        only_error(toolchain.library({kName, text}, {.include_folders = {folder.path()}}).finish());
    CHECK(error.file == kName);
    CHECK(error.line == 3);
    return error;
  };
  const results::Finding undefined = error_in("out[0] = valeu;");
  CHECK(report::worded(undefined).message == "identifier \"valeu\" is undefined");
  CHECK(undefined.column == 12);
  CHECK(error_in("out[0] = /* a comment */ valeu;").column == 0);
  CHECK(report::worded(error_in("out[0] = get(1);")).notes ==
        std::vector<std::string>{"in get.cuh, line 1"});
  CHECK_THAT(report::worded(error_in("asm volatile(\"nonsense;\");")).message,
             has_text("nonsense"));
  CHECK_THAT(report::worded(error_in("#include \"absent.h\"")).message,
             has_text("absent.h: No such file"));
  CHECK_THAT(report::worded(error_in("#error No space left on device")).message,
             has_text("No space left"));
}

TEST_CASE("a source cannot read a file that it was not given") {
  if (sandbox::probe_containment().level() == sandbox::Level::kNone) SKIP_TEST("no containment");
  const ScratchFolder folder;
  const std::string secret = folder.path() / "solution.cu";
  write_file(secret, "the answer is 42\n");
  const Toolchain toolchain = shared_toolchain();
  const results::Finding error =
      only_error(toolchain.library({kName, "#include \"" + secret + "\"\n"}).finish());
  CHECK(report::worded(error).message == secret + ": Permission denied");
  CHECK(error.line == 1);
  const std::string embedding = R"(asm(".incbin \")" + secret + R"(\"");)";
  CHECK_THAT(report::worded(only_error(toolchain.library({kName, embedding}).finish())).message,
             has_text(secret));
}

TEST_CASE("a program is rebuilt when a header changes, and names what it lacks") {
  const ScratchFolder root;
  const fs::path folder = root.path() / "mön (1)";
  write_file(folder / "main.cc",
             "#include \"code.h\"\nint other();\nint main() { return CODE + other(); }\n");
  write_file(folder / "other.cc", "int other() { return EXTRA; }\n");
  write_file(folder / "inc/code.h", "#define CODE 3\n");
  const Toolchain toolchain = shared_toolchain();
  const CodeOptions options{.include_folders = {folder / "inc"}, .defines = {"EXTRA=10"}};
  const auto compile = [&] {
    return toolchain
        .program({.files = {folder / "main.cc", folder / "other.cc"},
                  .nvcc_flags = {"-arch", "sm_52", "-lcublas"}},
                 options)
        .finish();
  };
  const auto exit_code = [](const Compiled& compiled) {
    return sandbox::run({.argv = {compiled.file}}).code;
  };
  const Compiled first = compile();
  CHECK(exit_code(first) == 13);
  CHECK(first.own_files.contains(folder / "inc/code.h"));
  CHECK(compile().from_cache);
  write_file(folder / "inc/code.h", "#define CODE 4\n");
  CHECK(exit_code(compile()) == 14);

  const Program on_a_library{
      .files = {folder / "main.cc", folder / "other.cc"},
      .nvcc_flags = {"-isystem=" + (folder / "inc/").string() + "," + (folder / "").string()}};
  const Compiled with_library = toolchain.program(on_a_library, {.defines = {"EXTRA=1"}}).finish();
  CHECK(exit_code(with_library) == 5);
  CHECK(with_library.own_files.contains(folder / "main.cc"));
  CHECK_FALSE(with_library.own_files.contains(folder / "inc/code.h"));

  write_file(folder / "other.cc",
             "extern \"C\" int cublasCreate_v2();\nint absent();\n"
             "int other() { return cublasCreate_v2() + absent(); }\n");
  const Compiled unlinked = compile();
  CHECK(unlinked.missing_symbols == std::vector<std::string>{"cublasCreate_v2"});
  CHECK(report::worded(only_error(unlinked)).message == "undefined reference to `absent()`");
  CHECK(only_error(unlinked).line == 3);

  const Program lacking{.files = {folder / "main.cc"}, .nvcc_flags = {"-lnowhere"}};
  CHECK(toolchain.program(lacking, options).finish().missing_libraries ==
        std::vector<std::string>{"nowhere"});
  const Program misflagged{.files = {folder / "main.cc"}, .nvcc_flags = {"--nonsense"}};
  CHECK_THAT(report::worded(only_error(toolchain.program(misflagged).finish())).message,
             has_text("--nonsense"));
}

TEST_CASE("a plugin can include the headers beside it, and its errors name its file") {
  const ScratchFolder folder;
  const fs::path file = folder.path() / "lesson.cc";
  write_file(file, "#include \"value.h\"\nextern \"C\" int value() { return kValue; }\n");
  write_file(folder.path() / "value.h", "constinit const int kValue = 7;\n");
  void* plugin = ::dlopen(shared_toolchain().plugin(file).finish().file.c_str(), RTLD_NOW);
  REQUIRE(plugin != nullptr);
  CHECK(reinterpret_cast<int (*)()>(::dlsym(plugin, "value"))() == 7);

  write_file(folder.path() / "value.h", "");
  const results::Finding error = only_error(shared_toolchain().plugin(file).finish());
  CHECK(error.file == file);
  CHECK(error.line == 2);
}

TEST_CASE("a missing or broken nvcc is reported with what to install") {
  const ScratchFolder folder;
  const fs::path nvcc = folder.path() / "bin/nvcc";
  const testing::ScopedVariable chosen("GRADER_NVCC", nvcc);
  CHECK_THROWS_WITH(find_toolkit(folder.path()), has_text("no nvcc at") && has_text("cuda-nvcc"));
  write_file(nvcc, "#!/bin/sh\necho 'error: unsupported GNU version' >&2\nexit 1\n");
  fs::permissions(nvcc, fs::perms::owner_all);
  CHECK_THROWS_WITH(find_toolkit(folder.path()),
                    has_text("unsupported GNU version") && has_text("cuda-nvcc"));
}

TEST_CASE("a script that starts nvcc is seen through, and asked only once") {
  const fs::path nvcc = shared_toolchain().toolkit().nvcc;
  const ScratchFolder folder;
  const fs::path script = folder.path() / "nvcc";
  write_file(script, "#!/bin/sh\necho >>\"$0.calls\"\nexec '" + nvcc.string() + "' \"$@\"\n");
  fs::permissions(script, fs::perms::owner_all);
  const testing::ScopedVariable chosen("GRADER_NVCC", script);
  CHECK(find_toolkit(folder.path()).nvcc == nvcc);
  CHECK(find_toolkit(folder.path()).nvcc == nvcc);
  CHECK(support::read_file(folder.path() / "nvcc.calls") == "\n");
}

TEST_CASE("the cache survives damage, and drops the results unused for longest") {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  const Compiled compiled{.file = folder.path() / "output"};
  write_file(compiled.file, std::string(100'000, 'x'));
  write_file(cache.store("damaged", compiled).file, "");
  CHECK_FALSE(cache.find("damaged"));
  CHECK(fs::file_size(cache.store("damaged", compiled).file) == 100'000);

  for (const char* key : {"used", "unused"}) {
    fs::last_write_time(cache.store(key, compiled).file.parent_path(),
                        fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  CHECK(cache.find("used"));
  cache.trim(0, std::chrono::hours(2));
  cache.trim(250'000, std::chrono::seconds(0));
  CHECK(cache.find("used"));
  CHECK_FALSE(cache.find("unused"));
}

}  // namespace
}  // namespace warpschool::toolchain
