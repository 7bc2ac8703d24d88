#include "report/json.h"
#include "results/sweep.h"
#include "support/text.h"
#include "testing/browser.h"
#include "testing/catch.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using testing::observe;
using testing::ScratchCourse;

constexpr const char* kKernel = "exercises/01-fill/kernel.cu";

std::string lines_of(const std::vector<std::string>& lines) { return support::join(lines, "\n"); }

}  // namespace

TEST_CASE("a report draws the masked tail, the overrun, sectors and banks") {
  const ScratchCourse course({"01-fill"});
  course.edit(kKernel, "______", "blockIdx.x * blockDim.x + threadIdx.x");
  results::Sweep sweep{.lesson = "01-fill", .kernels = {"yours"}, .gpu = "Test card"};
  for (const uint64_t n : {1024, 2048}) {
    sweep.rows.push_back({.elements = n, .bytes = 4, .rates = {results::Rate{.gb_per_s = 5}}});
  }
  course.write(".grader/bench/01-fill.json", report::sweep_to_json(sweep));
  REQUIRE(course.run("grader report 01 --backend sim --output clean.html").exit_code == 0);
  course.edit(kKernel, "if (offset < n)", "");
  REQUIRE(course.run("grader report 01 --backend sim --output overrun.html").exit_code == 0);
  course.edit(kKernel, "out[offset] = value;",
              "__shared__ float tile[1024];\ntile[threadIdx.x * 4] = value;\n__syncthreads();\n"
              "if (offset < n) out[offset] = tile[(255 - threadIdx.x) * 4];");
  REQUIRE(course.run("grader report 01 --backend sim --practice --output banks.html").exit_code ==
          0);

  CHECK(
      lines_of(observe(course.root(), R"js(
    let page = await open("clean.html", 360);
    const seen = [overflow(page), ...texts(page, ".dial b, .caption, #L12 .chip")];
    seen.push(page.querySelectorAll(".block")[1].querySelector(".cell:nth-child(16)").title);
    seen.push(texts(page, ".pair").find((pair) => pair.includes("st.global")).includes("out[offset]"));
    seen.push(texts(page, ".chart text")[0]);
    page.querySelectorAll(".block")[1].querySelector(".warp").click();
    seen.push(...texts(page, ".request .caption"));

    page = await open("overrun.html", 360);
    seen.push(overflow(page), texts(page, ".caption")[1], ...texts(page, "#L12 + .finding b"));

    page = await open("banks.html", 360);
    press(page, "store to shared");
    return [...seen, overflow(page), ...texts(page, ".request .caption")];)js")) ==
      "0\n3\n313 store requests, 3.99 sectors each\n"
      "256 of 256 threads take part.\n"
      "16 of 256 threads take part, 240 masked.\n"
      "4 sectors of 32 bytes for the 128 bytes asked: 100% of what moves is used.\n"
      "thread 15: out[9999]\ntrue\n01-fill on Test card\n"
      "2 sectors of 32 bytes for the 64 bytes asked: 100% of what moves is used.\n"
      "0\n256 of 256 threads take part, 240 outside the array.\n"
      "store past the end of out (10000 floats)\n"
      "0\n4 passes. Each of the 32 banks serves one word a pass, and the busiest is asked for 4.");
}

TEST_CASE("a student's text stays text in a report, which needs no other file") {
  const ScratchCourse course({"01-fill"});
  const std::string markup = "</script></pre><img src=x id=injected>";
  course.edit(kKernel, "______", "0 /* " + markup + " */; if (blockIdx.x + threadIdx.x == 0) puts");
  course.edit(kKernel, "puts", "printf(\"" + markup + std::string(200, 'x') + "\")");
  course.write(kKernel, "#include <cstdio>\n" + course.read(kKernel));
  course.run("grader report 01 --backend sim --practice --output printed.html");
  course.write("exercises/01-fill/answers.toml",
               "student = '" + markup + "'\n[q1]\nanswer = '" + markup + "'\n");
  course.run("grader report 01 --backend sim --output answered.html");
  CHECK(lines_of(observe(course.root(), R"js(
    const seen = [];
    for (const [name, places] of [["printed", ".source .line, .output"], ["answered", ".summary, .rubric"]]) {
      const page = await open(`${name}.html`, 360);
      seen.push([page.querySelectorAll("#injected, [src], link:not([rel=icon])").length, overflow(page),
                 texts(page, places).filter((text) => text.includes("<img src=x")).length]);
    }
    return seen;)js")) == "0,0,2\n0,0,2");
}

}  // namespace warpschool::cli
