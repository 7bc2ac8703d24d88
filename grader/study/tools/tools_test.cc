#include <algorithm>

#include "course/course.h"
#include "execution/gpu/card.h"
#include "report/json.h"
#include "report/sweep_printer.h"
#include "results/tuning.h"
#include "study/tools/listing.h"
#include "study/tools/tune.h"
#include "study/tools/tuning_cases.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scoped.h"
#include "testing/shell.h"

namespace warpschool::tools {
namespace {

using testing::has_text;

// A copy of the test course, whose exercise is still unfilled.
class TestCourse {
 public:
  TestCourse() {
    fs::copy(testing::source_dir() / "grader/testing/fixtures/tuned_course", folder_.path(),
             fs::copy_options::recursive);
    write("exercises/01-add/kernel.cu", "// Not ______ here.\nint a = ______;\n");
  }

  testing::ShellResult run(const std::string& arguments) const {
    return testing::run_shell("grader " + arguments, folder_.path());
  }
  void write(const fs::path& file, const std::string& text) const {
    support::write_file(folder_.path() / file, text);
  }
  std::string read(const fs::path& file) const { return support::read_file(folder_.path() / file); }

 private:
  support::ScratchFolder folder_;
};

TEST_CASE("a load shape is the width that carries most bytes, for each large input") {
  results::Launch launch{.grid = {10, 1, 1}, .block = {64, 1, 1}};
  launch.counters[results::Counter::kGlobalLoads16] = 60;
  launch.counters[results::Counter::kGlobalLoads2] = 100;
  const results::LoadShape shape =
      load_shape(launch, {{{"sum", "float", 4, 1, 0, sessions::BufferRole::kInOut}},
                          {{"x", "half", 2, 9000}},
                          {{"out", "half", 2, 9000, 0, sessions::BufferRole::kOutput}}});
  CHECK(shape.bytes == 16);
  CHECK(shape.elements == 8);
  CHECK(shape.per_input == 3);
}

TEST_CASE("a listing puts PTX and SASS under the innermost line of the user's file") {
  const toolchain::Source source{"k.cu", "first\n  second\n"};
  const toolchain::Compiled compiled{.ptx = R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry _Z1kILi4EEvPf(.param .u64 _Z1kILi4EEvPf_param_0) {
  .reg .b64 %rd<2>; .reg .f32 %f<5>; .reg .pred %p<2>;
  .loc 1 1 0
  ld.param.u64 	%rd1, [_Z1kILi4EEvPf_param_0];
AGAIN:
  .loc 1 2 0
  .loc 2 9 0, function_name $name, inlined_at 1 2 0
  ld.global.nc.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1];  // ld.global.v2.f32
  { st.global.f32 [%rd1], %f1; st.global.f32 [%rd1+4],
    %f2; }
  @!%p1 bra AGAIN;
}
.file 1 "/s/k.cu"
.file 2 "/toolkit/h.h"
)",
                                     .kernels = {{.symbol = "_Z1kILi4EEvPf", .registers = 12}},
                                     .own_files = {{"/s/k.cu", "k.cu"}}};
  std::vector<results::KernelListing> kernels = list_kernels(source, compiled);
  REQUIRE(kernels.size() == 1);
  const results::KernelListing& kernel = kernels.front();
  CHECK(kernel.name == "k<4>");
  CHECK(kernel.registers == 12);
  CHECK(kernel.accesses ==
        std::vector<results::AccessCount>{{"global", false, 16, 1}, {"global", true, 4, 2}});
  REQUIRE(kernel.ptx.size() == 2);
  CHECK(kernel.ptx[0].instructions.at(0).text == "ld.param.u64 %rd1, [param_0];");
  CHECK(kernel.ptx[1].source == "second");
  const std::vector<results::ListedInstruction>& body = kernel.ptx[1].instructions;
  REQUIRE(body.size() == 5);
  CHECK(body[0].is_label());
  CHECK(body[1].note == "loads 16 bytes (4 wide), global, read-only path");
  CHECK(body[2].text == "st.global.f32 [%rd1], %f1;");
  CHECK(body[3].text == "st.global.f32 [%rd1+4], %f2;");
  CHECK(body[3].note.empty());
  CHECK(body[4].text == "@!%p1 bra AGAIN;");
  CHECK(body[4].note == "only threads whose predicate is false jump");

  add_sass(kernels, R"(.text._Z1kILi4EEvPf:
	//## File "/toolkit/h.h", line 9 inlined at "/s/k.cu", line 2
	//## File "/s/k.cu", line 2 inlined at "/s/k.cu", line 1
	//## File "/s/k.cu", line 1
        /*00d0*/               @P0 LDG.E.128.CONSTANT R8, [R8.64] ;
        /*00e0*/                   NOP;
.text.other:
        /*0000*/                   EXIT ;
)",
           source, compiled);
  REQUIRE(kernel.sass.size() == 1);
  CHECK(kernel.sass[0].line == 2);
  REQUIRE(kernel.sass[0].instructions.size() == 1);
  CHECK(kernel.sass[0].instructions[0].text == "@P0 LDG.E.128.CONSTANT R8, [R8.64];");
  CHECK_THAT(kernel.sass[0].instructions[0].note, has_text("loads 16 bytes"));

  add_sass(kernels, "\t\tFunction : _Z1kILi4EEvPf\n  /*0000*/  EXIT ;  /* 0x79 */\n  /* 0x0f */\n",
           source, compiled);
  CHECK(kernel.sass.at(0).instructions.at(0).text == "EXIT;");
}

TEST_CASE("a sweep survives JSON, and prints as a table, CSV and a chart") {
  const results::Rate rate{{0.5, 0.4, 0.625, 40}, 800, 0.8, 0.1};
  const results::Sweep sweep = results::sweep_from_json(report::sweep_to_json(
      {.lesson = "02-add",
       .kernels = {"yours", "solution"},
       .gpu = "A <card>",
       .peak_gb_per_s = 1000,
       .peak_fp32_tflops = 20,
       .rows = {{4096, "n = 4096", 4e8, 5e7, true, true, {rate, rate}},
                {8192, "n = 8192", 4e8, 5e7, false, true, {std::nullopt, rate}}}}));
  const std::string table = report::sweep_text(sweep);
  CHECK_THAT(table, has_text("2^12      500.0  400.0  625.0    800       800  launch-bound\n"));
  CHECK_THAT(table, has_text("2^13          -      -      -      -       800  fits the L2\n"));
  const std::string csv = report::sweep_csv(sweep);
  CHECK(std::ranges::count(csv, '\n') == 4);
  CHECK_THAT(csv, has_text(",solution,8192,\"n = 8192\",400000000,50000000,0.5,0.4,0.625,800,"));
  const std::string chart = report::sweep_svg(sweep);
  CHECK_THAT(chart, has_text("02-add on A &lt;card>"));
  CHECK_THAT(chart, has_text("ridge: 20 flop/byte"));
  CHECK_THAT(chart, !has_text("nan") && !has_text("inf"));
  CHECK_THROWS_WITH(results::sweep_from_json("{\"schema\": 1}"), has_text("damaged"));
}

TEST_CASE("ptx lists a lesson or a file, and says what stops it") {
  const TestCourse course;
  const testing::ShellResult listed = course.run("ptx 01 --solution --kernel 256");
  CHECK(listed.exit_code == 0);
  CHECK_THAT(listed.out, has_text("== add<256, 4>: PTX\n") && !has_text("add<512"));
  CHECK_THAT(listed.out, has_text("   8 | const int start = blockIdx.x * 1024;\n"));
  CHECK_THAT(listed.out, has_text("// blockIdx.x: which block (CTA) this is"));
  CHECK_THAT(listed.out, has_text("2 x 16 B"));
  CHECK_THAT(course.run("ptx 01 --solution --kernel sub").err, has_text("there are: add<"));

  const testing::ShellResult unfilled = course.run("ptx 01");
  CHECK(unfilled.exit_code == 2);
  CHECK_THAT(unfilled.err, has_text("exercises/01-add/kernel.cu:2 still has a blank"));
  CHECK_THAT(course.run("ptx absent.cu").err, has_text("there is no file absent.cu"));
  course.write("wrong.cu", "__global__ void k() {\n  nothing = 1;\n}\n");
  const testing::ShellResult wrong = course.run("ptx wrong.cu");
  CHECK(wrong.exit_code == 1);
  CHECK_THAT(wrong.out, has_text("wrong.cu:2"));
}

TEST_CASE("ptx tells Hopper's copies apart, in a lesson that names its architecture") {
  const testing::ShellResult listed =
      testing::run_shell("grader ptx 22 --solution", testing::source_dir());
  CHECK_THAT(listed.out, has_text("TMA starts a copy to shared memory") &&
                             has_text("TMA starts a copy from shared to global memory") &&
                             has_text("tests whether a phase has ended") &&
                             !has_text("from global to shared"));
}

TEST_CASE("ptx compiles a file for 90 with all of Hopper's instructions") {
  const TestCourse course;
  course.write("k.cu", R"(__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); })");
  CHECK_THAT(course.run("ptx k.cu --arch 90").out, has_text("lets wgmma use registers"));
}

TEST_CASE("without a GPU, bench and tune count and give no times") {
  const TestCourse course;
  const testing::ShellResult counted = course.run("bench 01 --backend sim --csv");
  CHECK(counted.exit_code == 0);
  CHECK_THAT(counted.out,
             has_text("\"n = 16384, num_warps = 8\",1,196608,196608,196608,16384,0.0833333,1\n"));
  CHECK_THAT(counted.err, has_text("This is the solution, because"));

  const testing::ShellResult tuned = course.run("tune 01 --backend sim --solution");
  CHECK(tuned.exit_code == 1);
  for (const char* row : {" 1  8 x 4-wide", " 8  1 x 4-wide", "16  1 x 2-wide", "32  1 x scalar",
                          " 3  FAILS", "50%  blocks", "with num_warps = 3"}) {
    CHECK_THAT(tuned.out, has_text(row));
  }
  CHECK_THAT(tuned.out, !has_text("GB/s"));
  CHECK_THAT(course.run("tune 01 --param num_warps=3").err,
             has_text("is timed with n = 67108864, and has no `num_warps`"));
}

TEST_CASE("tune keeps the solution's loads from a student who has yet to predict them") {
  const TestCourse course;
  const std::string unfilled = course.run("tune 01 --backend sim").out;
  CHECK_THAT(unfilled, has_text(" 1  ?") && has_text("50%  blocks") &&
                           has_text("Try to predict them first") && !has_text("-wide") &&
                           !has_text("scalar"));
}

TEST_CASE("tune describes the blocks of the timed size, where a size decides what a block holds") {
  const course::Course course(testing::source_dir());
  const course::Lesson clusters = course.lesson("21-clusters");
  const TuningCases timed = tuning_cases(clusters, {{"rows", 2048}, {"cols", 32768}});
  REQUIRE(timed.like_timed);
  CHECK(results::find_param(*timed.like_timed, "cols") == 32768);
  CHECK(results::find_param(*timed.like_timed, "rows") == 2);

  const TuningCases huge = tuning_cases(clusters, {{"rows", 1}, {"cols", 1e8}});
  CHECK_FALSE(huge.like_timed);
  CHECK_THAT(huge.notice, has_text("too large to simulate"));
  CHECK_FALSE(tuning_cases(course.lesson("10-num-warps"), {{"n", 1e6}}).like_timed);
}

TEST_CASE("bench leaves out a baseline whose library the toolkit lacks") {
  const TestCourse course;
  course.write("lessons/01-add/baseline.cu", "#include <absent_library.h>\n");
  const testing::ScopedVariable driver("LD_LIBRARY_PATH", support::installed_path("mock-gpu"));
  const testing::ScopedVariable card("CUDA_VISIBLE_DEVICES", "busy");  // It stops after compiling.
  const testing::ShellResult result = course.run("bench 01");
  CHECK_THAT(result.out + result.err, has_text("The library baseline is left out") &&
                                          has_text("absent_library.h") && has_text("is busy"));
}

TEST_CASE("on a GPU, bench saves a sweep and tune caches its search") {
  const gpu::CardSearch search = gpu::find_card();
  if (!search.card) SKIP_TEST(search.why_not);
  const TestCourse course;
  REQUIRE(course.run("bench 01").exit_code == 0);
  const results::Sweep sweep = results::sweep_from_json(course.read(".grader/bench/01-add.json"));
  CHECK(sweep.rows.front().elements == 4096);
  CHECK(sweep.rows.front().fits_l2);
  CHECK(sweep.rows.size() == 13);
  CHECK_FALSE(sweep.rows.back().launch_bound);
  CHECK_THAT(course.read(".grader/bench/01-add.svg"), has_text("Roofline"));
  CHECK_THAT(course.read(".grader/runs.json"), has_text(search.card->name));

  const auto tune = [&](const std::string& arguments) {
    return results::tuning_from_json(course.run("tune 01 --json --param " + arguments).out);
  };
  const results::Tuning first = tune("n=65536 --fresh");
  CHECK_FALSE(first.from_cache);
  CHECK(first.best);
  CHECK_FALSE(first.trials.back().rate);
  CHECK(tune("n=65536").from_cache);
  CHECK_FALSE(tune("n=65537").from_cache);
}

}  // namespace
}  // namespace warpschool::tools
